headrace_layer(runtime USES headrace_base utf8proc xxhash regex_engines digests)
# The check of a call through a pointer reads the bytes before the function, which generated code need not have.
set_source_files_properties(exec/stage_runner.cpp exec/lookup_cache.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=function)
# DECIMAL needs integers of more than 128 bits, which Clang 19 allows unasked only on x86.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(headrace_runtime PUBLIC "SHELL:-Xclang -fexperimental-max-bitint-width=1024")
endif()
