# The target rdkafka. On Debian the library is built once for each user, which takes half a minute.
set(dev_cache $ENV{HOME}/.cache/headrace-dev)
if(DEFINED ENV{HEADRACE_DEV_CACHE})
  set(dev_cache $ENV{HEADRACE_DEV_CACHE})
endif()
set(HEADRACE_LIBRDKAFKA ${dev_cache}/librdkafka-2.8 CACHE PATH
  "Where a static librdkafka 2.6.1 or later is installed, configured with --disable-gssapi --disable-curl --disable-lz4-ext")
if(NOT EXISTS ${HEADRACE_LIBRDKAFKA}/lib/librdkafka.a)
  message(STATUS "Building librdkafka into ${HEADRACE_LIBRDKAFKA}")
  execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/build-librdkafka.sh ${HEADRACE_LIBRDKAFKA} COMMAND_ERROR_IS_FATAL ANY)
endif()

headrace_static_library(rdkafka_needs ssl crypto z zstd)
add_library(rdkafka INTERFACE)
target_include_directories(rdkafka SYSTEM INTERFACE ${HEADRACE_LIBRDKAFKA}/include)
target_link_libraries(rdkafka INTERFACE ${HEADRACE_LIBRDKAFKA}/lib/librdkafka.a rdkafka_needs ${CMAKE_DL_LIBS})
