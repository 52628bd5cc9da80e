find_package(nlohmann_json REQUIRED GLOBAL)
find_package(pugixml REQUIRED GLOBAL)
find_package(simdjson REQUIRED GLOBAL)

# The Markdown reader uses cmark-gfm's internal headers and hooks five of its internal calls
# (markdown/cmark/parser/hooks.cpp), which takes the static archives of a version that it has been tested with.
pkg_check_modules(cmark REQUIRED libcmark-gfm)
if(NOT cmark_VERSION MATCHES "^0\\.29\\.0\\.gfm\\.(6|13)$")
  message(FATAL_ERROR "markproof needs cmark-gfm 0.29.0.gfm.6 or 0.29.0.gfm.13, and found ${cmark_VERSION}")
endif()
find_library(CMARK_ARCHIVE libcmark-gfm.a HINTS ${cmark_LIBDIR} REQUIRED)
find_library(CMARK_EXTENSIONS_ARCHIVE libcmark-gfm-extensions.a HINTS ${cmark_LIBDIR} REQUIRED)

markproof_layer(STATIC)
# The folders of the Markdown codec are one unit, so that the small calls between them are inlined.
file(GLOB_RECURSE markdown_sources markdown/*.cpp)
set_source_files_properties(${markdown_sources} PROPERTIES UNITY_GROUP codec_markdown)
target_link_libraries(markproof_codec PUBLIC
  ${CMARK_EXTENSIONS_ARCHIVE} ${CMARK_ARCHIVE} markproof::base nlohmann_json::nlohmann_json pugixml::pugixml
  simdjson::simdjson)
target_include_directories(markproof_codec SYSTEM PUBLIC $<BUILD_INTERFACE:${cmark_INCLUDEDIR}>)
foreach(call cmark_parse_reference_inline cmark_map_lookup cmark_utf8proc_is_punctuation
        houdini_unescape_html_f _scan_at)
  # --undefined brings in the hook even for a program that uses only the stock library.
  target_link_options(markproof_codec INTERFACE "LINKER:--wrap=${call},--undefined=__wrap_${call}")
endforeach()

# Shipped jobs, spaces and shims are looked up relative to the binary, here as after an install.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/markproof)
foreach(folder adapters corpus jobs schema)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/markproof/${folder} SYMBOLIC)
endforeach()
