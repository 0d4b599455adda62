add_executable(headrace-methods main.cpp)
target_link_libraries(headrace-methods PRIVATE headrace_frontend)
set_target_properties(headrace-methods PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/derived)

# A list that has not changed keeps its time, so that the API and its users are not compiled again.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/headrace)
foreach(part methods functions)
  set(header ${PROJECT_BINARY_DIR}/include/headrace/${part}.inc)
  add_custom_command(OUTPUT ${header}
    COMMAND headrace-methods ${part} > ${part}.inc
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${part}.inc ${header}
    DEPENDS headrace-methods
    COMMENT "Deriving the Table API's ${part}")
  list(APPEND generated ${header})
endforeach()
add_custom_target(headrace_api_headers DEPENDS ${generated})
