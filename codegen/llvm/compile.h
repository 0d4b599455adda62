#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "codegen/llvm/module.h"

namespace headrace::codegen {

enum class Effort : uint8_t {
  Low,   // no passes; every runtime function is a call
  High,  // runtime functions are inlined, and a short list of passes runs
};

struct Target {
  Effort effort;
  /// As LLVM names it. Empty for the processor that this runs on.
  std::string cpu;
};

/// Does to the module what the effort calls for.
void optimize(Module& module, const Target& target);

/// Each does that first. The object code is position-independent, and serves every host.
std::string buildObject(Module& module, const Target& target);
std::string buildAssembly(Module& module, const Target& target);

/// Everything that the object code of a module, not yet optimized, depends on.
std::string fingerprint(const Module& module, const Target& target);

}  // namespace headrace::codegen
