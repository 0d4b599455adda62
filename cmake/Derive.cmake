# What is derived from the runtime's declarations, in the folder derived/ of the build:
#   headrace_derived  catalog.inc for ir, intrinsics.h for codegen, reference.inc for tools, and stubs.cpp
#   headrace_stubs    stubs.cpp as a library, for the constant folder
#   headrace_bitcode  stubs.cpp as stubs.bc, from which generated code inlines
set(derived ${PROJECT_BINARY_DIR}/derived)
file(MAKE_DIRECTORY ${derived})
set(language_flags -std=c++20 -DNDEBUG -I${PROJECT_SOURCE_DIR})

# The tool picks out the headers that declare something, so a header's first declaration needs no new glob.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/base/*.h ${PROJECT_SOURCE_DIR}/runtime/*.h ${PROJECT_SOURCE_DIR}/connectors/*.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE header_paths)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
  OUTPUT_VARIABLE resource_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

set(outputs ${derived}/catalog.inc ${derived}/intrinsics.h ${derived}/reference.inc ${derived}/stubs.cpp)
add_custom_command(OUTPUT ${outputs}
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0  # Clang leaves its memory to the exit
    $<TARGET_FILE:headrace-derive> ${derived} ${headers}
    -- ${CMAKE_CXX_COMPILER} ${language_flags} -resource-dir=${resource_folder}
  DEPENDS headrace-derive ${header_paths}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Deriving the function catalog and the stubs"
  VERBATIM)
add_custom_target(headrace_derived DEPENDS ${outputs})

add_library(headrace_stubs STATIC ${derived}/stubs.cpp)
target_link_libraries(headrace_stubs PUBLIC headrace_connectors)
add_dependencies(headrace_stubs headrace_derived)

# With these thresholds a stub holds every inline function that it calls, but for cold and noinline ones.
# Loops stay as they are written: they are tuned when a job is compiled, for its processor.
add_custom_command(OUTPUT ${derived}/stubs.bc
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER} ${language_flags} -DHEADRACE_BITCODE
    -O2 -fno-exceptions -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -ffp-contract=off -fPIC
    -mllvm -inline-threshold=100000 -mllvm -inline-cold-callsite-threshold=100000 -mllvm -inlinecold-threshold=0
    -emit-llvm -MD -MF ${derived}/stubs.d -c ${derived}/stubs.cpp -o ${derived}/stubs.bc
  DEPENDS ${derived}/stubs.cpp
  DEPFILE ${derived}/stubs.d
  COMMENT "Compiling the stubs to bitcode"
  VERBATIM)
add_custom_target(headrace_bitcode DEPENDS ${derived}/stubs.bc)
add_dependencies(headrace_bitcode headrace_derived)

# Linker options that keep and export every symbol that generated code may need.
add_custom_command(OUTPUT ${derived}/exports.rsp ${derived}/exports.map
  COMMAND ${CMAKE_COMMAND} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm -DBITCODE=${derived}/stubs.bc
    -DOUTPUT=${derived}/exports.rsp -DVERSION_SCRIPT=${derived}/exports.map
    -P ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
  DEPENDS ${derived}/stubs.bc ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
  VERBATIM)
add_custom_target(headrace_exports DEPENDS ${derived}/exports.rsp)
add_dependencies(headrace_exports headrace_bitcode)
