# What the portable build adds to the ordinary program. Only `./dev package` builds these.
add_executable(markproof_launcher EXCLUDE_FROM_ALL launcher.cpp)
target_link_options(markproof_launcher PRIVATE -static LINKER:--gc-sections)
add_library(markproof_startup MODULE EXCLUDE_FROM_ALL startup.cpp)
foreach(target markproof_launcher markproof_startup)
  target_compile_options(${target} PRIVATE ${MARKPROOF_WARNINGS})
endforeach()

install(TARGETS markproof_launcher markproof_startup DESTINATION lib/markproof COMPONENT portable EXCLUDE_FROM_ALL)
