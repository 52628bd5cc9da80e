# What `cmake --install` puts in place, and the two Debian packages that CPack makes of it.
include(CMakePackageConfigHelpers)
set(source ${PROJECT_SOURCE_DIR})
add_subdirectory(portable)

# The program looks for its data in ../share/markproof, so these two places are not settings.
set(data share/markproof)
install(TARGETS markproof_cli RUNTIME DESTINATION bin COMPONENT program)
install(DIRECTORY ${source}/adapters DESTINATION ${data} COMPONENT program
        PATTERN node_modules EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${source}/corpus DESTINATION ${data} COMPONENT program)
file(GLOB jobs CONFIGURE_DEPENDS ${source}/jobs/*.toml)
file(GLOB schemas CONFIGURE_DEPENDS ${source}/schema/*.json ${source}/schema/*.fbs)
install(FILES ${jobs} DESTINATION ${data}/jobs COMPONENT program)
install(DIRECTORY ${source}/jobs/spaces DESTINATION ${data}/jobs COMPONENT program)
install(FILES ${schemas} DESTINATION ${data}/schema COMPONENT program)
install(FILES github-workflow.yml DESTINATION ${data} COMPONENT program)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME markproof
        COMPONENT program)

set(docs ${CMAKE_INSTALL_DATADIR}/doc)
install(DIRECTORY ${source}/docs DESTINATION ${docs}/markproof COMPONENT program)
install(FILES ${source}/README.md DESTINATION ${docs}/markproof COMPONENT program OPTIONAL)
install(FILES ${source}/LICENSE DESTINATION ${docs}/markproof RENAME copyright COMPONENT program)
install(FILES ${source}/LICENSE DESTINATION ${docs}/libmarkproof-dev RENAME copyright COMPONENT library)
# These are compiled into the program, and their licences ask that the notices go with it.
foreach(package libcmark-gfm-dev libcli11-dev libflatbuffers-dev nlohmann-json3-dev cppzmq-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${docs}/markproof RENAME copyright.${package}
          COMPONENT program OPTIONAL)
endforeach()

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/markproof)
set_target_properties(markproof_base PROPERTIES EXPORT_NAME base)
set_target_properties(markproof_codec PROPERTIES EXPORT_NAME codec)
target_compile_features(markproof_codec INTERFACE $<INSTALL_INTERFACE:cxx_std_23>)
install(TARGETS markproof_base markproof_codec EXPORT markproof ARCHIVE COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/markproof)
install(DIRECTORY ${source}/base ${source}/codec DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/markproof COMPONENT library
        FILES_MATCHING PATTERN *.hpp PATTERN http EXCLUDE)
install(EXPORT markproof NAMESPACE markproof:: FILE markproof-targets.cmake DESTINATION ${config} COMPONENT library)
write_basic_package_version_file(markproof-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES markproof-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/markproof-config-version.cmake DESTINATION ${config}
        COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL program library)
set(CPACK_PACKAGE_CONTACT "the markproof authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME markproof)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The markproof program, with its jobs, spaces and adapters.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "nodejs (>= 18), python3, git")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libmarkproof-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "markproof's Markdown and Confluence codecs, as a static C++ library.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS libcmark-gfm-dev libcmark-gfm-extensions-dev libfmt-dev
       libpugixml-dev libsimdjson-dev libutf8proc-dev libxxhash-dev nlohmann-json3-dev pkg-config)
include(CPack)
