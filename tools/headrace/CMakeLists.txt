add_executable(headrace main.cpp)
target_link_libraries(headrace PRIVATE headrace_driver)
target_compile_definitions(headrace PRIVATE HEADRACE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)  # nearly all of it is CLI11
headrace_loads_jobs(headrace)
headrace_embed(headrace headraceRunner ${PROJECT_BINARY_DIR}/derived/headrace-runner)
add_dependencies(headrace headrace-runner)
install(TARGETS headrace)
