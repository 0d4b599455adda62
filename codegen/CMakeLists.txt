# LLVM's own CMake targets would bring in Z3, Polly and every back end. The linker takes what it needs from
# the archives instead.
file(GLOB llvm_archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)
find_library(LLD_ELF liblldELF.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(LLD_COMMON liblldCommon.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
headrace_static_library(compression z zstd)

headrace_layer(codegen USES headrace_ir)
target_include_directories(headrace_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(headrace_codegen PRIVATE ${LLD_ELF} ${LLD_COMMON} ${llvm_archives} compression xxhash ${CMAKE_DL_LIBS})
add_dependencies(headrace_codegen headrace_derived)
# What runs in these files is LLVM's code, so optimising them would only slow the build.
file(GLOB llvm_sources llvm/*.cpp)
set_source_files_properties(${llvm_sources} PROPERTIES COMPILE_OPTIONS -O1)

# lld registers all of LLVM's back ends, for link-time optimisation. Left in, they double our size.
set(foreign_targets ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM foreign_targets ${LLVM_NATIVE_ARCH})
foreach(target ${foreign_targets})
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    string(APPEND skipped "extern \"C\" void LLVMInitialize${target}${part}() {}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT foreign_targets.inc CONTENT "${skipped}")

headrace_embed(headrace_codegen headraceRuntimeBitcode ${PROJECT_BINARY_DIR}/derived/stubs.bc)
add_dependencies(headrace_codegen headrace_bitcode)
