# Everything that the runtime uses is linked statically: a compiled job needs only glibc.
find_package(Threads REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

# Debian's archives of C++ libraries cannot go into a shared library, so libheadrace takes the .so files.
function(headrace_cxx_library target)
  list(TRANSFORM ARGN REPLACE "\\.a$" ".so" OUTPUT_VARIABLE shared)
  add_library(${target} INTERFACE)
  target_link_libraries(${target} INTERFACE
    "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,${shared},${ARGN}>" Threads::Threads)
endfunction()

function(headrace_static_library target)
  add_library(${target} INTERFACE)
  foreach(name ${ARGN})
    find_library(STATIC_${name} lib${name}.a REQUIRED)
    list(APPEND archives ${STATIC_${name}})
  endforeach()
  target_link_libraries(${target} INTERFACE ${archives})
endfunction()

# Abseil's own CMake package names only its shared libraries. lld needs no order among archives.
find_library(STATIC_absl_base libabsl_base.a REQUIRED)
cmake_path(GET STATIC_absl_base PARENT_PATH absl_folder)
file(GLOB absl_archives ${absl_folder}/libabsl_*.a)
list(FILTER absl_archives EXCLUDE REGEX "flags|test|mock|leak_check")
headrace_cxx_library(absl ${absl_archives})

headrace_static_library(utf8proc utf8proc)
headrace_static_library(xxhash xxhash)
headrace_static_library(digests crypto)
headrace_static_library(regex_engines pcre2-8)
find_library(STATIC_re2 libre2.a REQUIRED)
headrace_cxx_library(re2 ${STATIC_re2})
target_link_libraries(regex_engines INTERFACE re2)
