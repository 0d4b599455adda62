# One library per folder, from every source file below it. USES is all that the folder may link.
function(headrace_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(headrace_${name} STATIC ${sources})
  target_link_libraries(headrace_${name} PUBLIC ${LAYER_USES})
endfunction()

# One GoogleTest program from every *_test.cpp in a folder of test/unit.
function(headrace_unit_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}-tests ${sources})
    target_link_libraries(${folder}-tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
    target_compile_options(${folder}-tests PRIVATE -O0)
    add_test(NAME ${folder} COMMAND ${folder}-tests)
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
  endif()
endfunction()
