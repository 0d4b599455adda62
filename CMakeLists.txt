cmake_minimum_required(VERSION 3.25)
include(cmake/ChooseCompiler.cmake)
project(Headrace VERSION 0.1.0 LANGUAGES C CXX ASM)

option(HEADRACE_BUILD_TESTS "Build the unit tests and the tools that only tests use" ON)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

foreach(folder base runtime connectors ir frontend codegen tools)
  add_subdirectory(${folder})
endforeach()
if(HEADRACE_BUILD_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples)
  enable_testing()
  add_subdirectory(test)
endif()
