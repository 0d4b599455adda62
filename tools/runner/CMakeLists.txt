# Not a command of its own: `headrace compile` holds a copy, and appends a job to it.
add_executable(headrace-runner main.cpp)
set_target_properties(headrace-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/derived)
target_link_libraries(headrace-runner PRIVATE headrace_host headrace_package ${CMAKE_DL_LIBS})
target_link_options(headrace-runner PRIVATE -Wl,--strip-all)
headrace_loads_jobs(headrace-runner)
