# Everything that the runtime uses is linked statically: a compiled job needs only glibc.
find_package(Threads REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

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
add_library(absl INTERFACE)
target_link_libraries(absl INTERFACE ${absl_archives} Threads::Threads)

headrace_static_library(utf8proc utf8proc)
headrace_static_library(xxhash xxhash)
headrace_static_library(digests crypto)
headrace_static_library(regex_engines pcre2-8)

# RE2's archive has thread-local data that only a program can hold, so a shared library needs libre2.so.
find_library(STATIC_re2 libre2.a REQUIRED)
target_link_libraries(regex_engines INTERFACE $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${STATIC_re2},re2>)
