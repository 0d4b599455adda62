# Also a project of its own, as any program that uses the installed library is:
#   cmake -S examples -B /tmp/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/examples
if(NOT TARGET Headrace::Headrace)
  cmake_minimum_required(VERSION 3.25)
  project(HeadraceExamples CXX)
  find_package(Headrace 0.1 REQUIRED)
endif()

foreach(example sensors csv_to_csv)
  add_executable(example-${example} ${example}.cpp)
  target_link_libraries(example-${example} PRIVATE Headrace::Headrace)
endforeach()
