# One library per folder, from every source file below it but in the subfolders EXCEPT. USES is all that the
# folder may link.
function(headrace_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "USES;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(folder ${LAYER_EXCEPT})
    list(FILTER sources EXCLUDE REGEX ^${folder}/)
  endforeach()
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

# Puts a built file into a target, between the symbols NAME and NAMEEnd.
function(headrace_embed target name file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.S)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
.section .rodata
.balign 16
.globl ${name}, ${name}End
${name}: .incbin "${file}"
${name}End:
.section .note.GNU-stack, "", %progbits
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
endfunction()

# Makes a program or a library that loads generated code. That code finds the stubs by name, and with them
# whatever an inlined stub calls.
function(headrace_loads_jobs target)
  set(exports ${PROJECT_BINARY_DIR}/derived/exports.rsp)
  target_link_libraries(${target} PRIVATE headrace_stubs)
  target_link_options(${target} PRIVATE -Wl,@${exports} -Wl,--as-needed
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie;-static-libstdc++;-static-libgcc>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  add_dependencies(${target} headrace_exports)
endfunction()
