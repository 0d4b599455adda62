# The target rdkafka. On Debian the library is built once for each user, which takes half a minute.
# Its folder does not follow XDG_CACHE_HOME, which the tests point at an empty one.
set(HEADRACE_LIBRDKAFKA_PREFIX "" CACHE PATH "A static librdkafka of your own, built as build-librdkafka.sh builds it")
set(prefix ${HEADRACE_LIBRDKAFKA_PREFIX})
if(NOT prefix)
  set(script ${CMAKE_CURRENT_LIST_DIR}/build-librdkafka.sh)
  set(changes ${CMAKE_CURRENT_LIST_DIR}/librdkafka.patch)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script} ${changes})
  file(MD5 ${script} of_script)
  file(MD5 ${changes} of_changes)
  string(MD5 version ${of_script}${of_changes})
  set(prefix $ENV{HOME}/.cache/headrace-dev/librdkafka-${version})
  if(HEADRACE_SANITIZE MATCHES thread)
    # ThreadSanitizer knows nothing of C11's threads.
    set(flags --disable-c11threads --CFLAGS=-fsanitize=thread --LDFLAGS=-fsanitize=thread)
    string(APPEND prefix -thread)
  endif()
  execute_process(COMMAND ${script} ${prefix} ${flags} COMMAND_ERROR_IS_FATAL ANY)
endif()

headrace_static_library(rdkafka_needs ssl crypto z zstd)
add_library(rdkafka INTERFACE)
target_include_directories(rdkafka SYSTEM INTERFACE ${prefix}/include)
target_link_libraries(rdkafka INTERFACE ${prefix}/lib/librdkafka.a rdkafka_needs ${CMAKE_DL_LIBS})
