#pragma once

#include <string_view>

namespace llvm {
class Module;
}

namespace headrace::codegen {

/// The stubs of all the runtime's functions, compiled when Headrace was built.
std::string_view runtimeBitcode();

/// Replaces calls to the runtime by the functions' bodies, within a budget that bounds compile time. The
/// calls that remain go to the same functions in the program that loads the code.
void inlineRuntime(llvm::Module& module);

}  // namespace headrace::codegen
