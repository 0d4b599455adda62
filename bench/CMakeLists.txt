add_executable(bench-rows EXCLUDE_FROM_ALL rows.cpp)
target_link_libraries(bench-rows PRIVATE Headrace::Headrace)
add_executable(bench-collect EXCLUDE_FROM_ALL collect.cpp)
target_link_libraries(bench-collect PRIVATE Headrace::Headrace)
