find_package(nlohmann_json REQUIRED GLOBAL)
find_package(pugixml REQUIRED GLOBAL)
find_package(simdjson REQUIRED GLOBAL)

# The Markdown reader uses cmark-gfm's internal headers and hooks three of its internal calls
# (markdown/cmark/parser/parser.hpp), which takes the static archives of exactly this version.
pkg_check_modules(cmark REQUIRED libcmark-gfm=0.29.0.gfm.6)
find_library(CMARK_ARCHIVE libcmark-gfm.a REQUIRED)
find_library(CMARK_EXTENSIONS_ARCHIVE libcmark-gfm-extensions.a REQUIRED)

markproof_layer(STATIC)
# The folders of the Markdown codec are one unit, so that the small calls between them are inlined.
file(GLOB_RECURSE markdown_sources markdown/*.cpp)
set_source_files_properties(${markdown_sources} PROPERTIES UNITY_GROUP codec_markdown)
target_link_libraries(markproof_codec PUBLIC
  ${CMARK_EXTENSIONS_ARCHIVE} ${CMARK_ARCHIVE} markproof::base nlohmann_json::nlohmann_json pugixml::pugixml
  simdjson::simdjson)
foreach(call cmark_parse_reference_inline cmark_map_lookup _scan_html_tag)
  # --undefined brings in the hook even for a program that uses only the stock library.
  target_link_options(markproof_codec INTERFACE "LINKER:--wrap=${call},--undefined=__wrap_${call}")
endforeach()

# Shipped jobs, spaces and shims are looked up relative to the binary, here as after an install.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/markproof)
foreach(folder adapters corpus jobs schema)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/markproof/${folder} SYMBOLIC)
endforeach()
