add_executable(bench-rows EXCLUDE_FROM_ALL rows.cpp)
target_link_libraries(bench-rows PRIVATE Headrace::Headrace)
