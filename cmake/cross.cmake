# Cross-compiles with Debian's compiler for MARKPROOF_TRIPLET, against the libraries under CMAKE_SYSROOT.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MARKPROOF_TRIPLET)
set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${MARKPROOF_TRIPLET})
set(CMAKE_LIBRARY_ARCHITECTURE ${MARKPROOF_TRIPLET})
set(CMAKE_C_COMPILER ${MARKPROOF_TRIPLET}-gcc)
set(CMAKE_CXX_COMPILER ${MARKPROOF_TRIPLET}-g++)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(libraries ${CMAKE_SYSROOT}/usr/lib/${MARKPROOF_TRIPLET})
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
# The compiler has a glibc of its own. Link with the one that will be bundled.
add_link_options(-B${libraries} -L${libraries} LINKER:-rpath-link,${libraries})
