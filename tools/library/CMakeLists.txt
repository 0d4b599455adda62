include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(headrace_library SHARED engine.cpp)
add_library(Headrace::Headrace ALIAS headrace_library)
set_target_properties(headrace_library PROPERTIES
  OUTPUT_NAME headrace EXPORT_NAME Headrace LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(header_folders ${PROJECT_SOURCE_DIR}/frontend/table/include ${PROJECT_BINARY_DIR}/include)
target_include_directories(headrace_library PUBLIC "$<BUILD_INTERFACE:${header_folders}>")
target_compile_features(headrace_library PUBLIC cxx_std_20)
target_link_libraries(headrace_library PRIVATE headrace_table headrace_command_line)
headrace_loads_jobs(headrace_library)
# Calls within the library are bound now and its relocations packed, so that little is left to do on loading.
# Jobs and their exit handler may outlast a dlclose, so it is never unloaded.
target_link_options(headrace_library PRIVATE -Wl,--version-script=${PROJECT_BINARY_DIR}/derived/exports.map
  -Wl,--undefined-version -Wl,-Bsymbolic-functions -Wl,-z,pack-relative-relocs -Wl,-z,nodelete)
if(NOT HEADRACE_SANITIZE)  # whose runtime is in the program
  target_link_options(headrace_library PRIVATE -Wl,--no-undefined)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Headrace)
install(TARGETS headrace_library EXPORT Headrace INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
list(TRANSFORM header_folders APPEND /headrace)
install(DIRECTORY ${header_folders} TYPE INCLUDE)
install(EXPORT Headrace NAMESPACE Headrace:: FILE HeadraceConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(HeadraceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/HeadraceConfigVersion.cmake DESTINATION ${package_folder})
