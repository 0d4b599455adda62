add_executable(interfaces-cpp ${PROJECT_SOURCE_DIR}/bench/interfaces/sensors.cpp)
target_link_libraries(interfaces-cpp PRIVATE Headrace::Headrace)

add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME python-programs
  COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/conformance/programs.py --known-failures expect)
set_tests_properties(python python-programs PROPERTIES TIMEOUT 300
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;HEADRACE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
