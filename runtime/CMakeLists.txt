headrace_layer(runtime USES headrace_base utf8proc xxhash regex_engines digests)
# DECIMAL needs integers of more than 128 bits, which Clang 19 allows unasked only on x86.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(headrace_runtime PUBLIC "SHELL:-Xclang -fexperimental-max-bitint-width=1024")
endif()
