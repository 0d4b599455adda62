#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "codegen/llvm/compile.h"

namespace headrace::codegen {

/// Optimizes a module and emits it, on up to so many threads. Each object holds some of its functions.
std::vector<std::string> buildObjects(Module& module, const Target& target, size_t threads);

}  // namespace headrace::codegen
