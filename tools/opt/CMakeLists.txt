if(HEADRACE_BUILD_TESTS)
  add_executable(headrace-opt main.cpp)
  target_link_libraries(headrace-opt PRIVATE headrace_fold)
endif()
