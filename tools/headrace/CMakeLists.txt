# libheadrace holds the command too, for packages that ship no second copy of the compiler.
add_library(headrace_command_line OBJECT command_line.cpp)
target_include_directories(headrace_command_line PUBLIC ${PROJECT_SOURCE_DIR}/frontend/table/include)
target_link_libraries(headrace_command_line PUBLIC headrace_driver)
target_compile_definitions(headrace_command_line PRIVATE HEADRACE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)  # nearly all of it is CLI11
headrace_embed(headrace_command_line headraceRunner ${PROJECT_BINARY_DIR}/derived/headrace-runner)
add_dependencies(headrace_command_line headrace-runner)

add_executable(headrace main.cpp)
target_link_libraries(headrace PRIVATE headrace_command_line)
headrace_loads_jobs(headrace)
install(TARGETS headrace)
