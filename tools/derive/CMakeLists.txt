find_library(CLANG_CPP clang-cpp HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)

add_executable(headrace-derive main.cpp read.cpp write.cpp)
target_include_directories(headrace-derive SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(headrace-derive PRIVATE headrace_base ${CLANG_CPP} LLVM)
# Its time goes by inside Clang's library, and much of the build waits for it.
target_compile_options(headrace-derive PRIVATE -O0 -fno-sanitize=all)

include(${PROJECT_SOURCE_DIR}/cmake/Derive.cmake)
