find_package(GTest REQUIRED CONFIG)
add_subdirectory(unit)
headrace_unit_tests(api Headrace::Headrace)
add_library(faults MODULE checkpoints/faults.cpp)
if(HEADRACE_PYTHON)
  add_subdirectory(python)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(LIT lit.py HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit REQUIRED)
add_test(NAME lit COMMAND Python3::Interpreter ${LIT} -sv ${CMAKE_CURRENT_SOURCE_DIR}
  -Dbuild=${PROJECT_BINARY_DIR} -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR})
