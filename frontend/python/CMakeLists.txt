execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The folder python/ of the build is the package, ready to import: the module, and links to the sources.
set(root ${PROJECT_BINARY_DIR}/python)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  headrace/*.py headrace/*.pyi headrace/py.typed)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${root}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${root}/${source} SYMBOLIC)
endforeach()

nanobind_add_module(_native NB_SUPPRESS_WARNINGS native/module.cpp native/values.cpp)
target_link_libraries(_native PRIVATE Headrace::Headrace)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${root}/headrace INSTALL_RPATH $ORIGIN)

set(stubs ${root}/headrace/table/_methods.pyi ${root}/headrace/table/_functions.pyi)
add_custom_command(OUTPUT ${stubs}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${root}
    ${Python_EXECUTABLE} -P ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py ${root}/headrace/table
  DEPENDS _native write_stubs.py headrace/table/_signatures.py
  COMMENT "Writing the Python stubs"
  VERBATIM)
add_custom_target(python ALL DEPENDS ${stubs})

# What a wheel holds beside the sources.
install(TARGETS _native headrace_library
  LIBRARY DESTINATION headrace COMPONENT python EXCLUDE_FROM_ALL NAMELINK_SKIP)
install(FILES ${stubs} DESTINATION headrace/table COMPONENT python EXCLUDE_FROM_ALL)
