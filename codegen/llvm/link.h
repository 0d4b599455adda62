#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <string>

namespace headrace::codegen {

/// Links object files into a shared object, with the lld that is built into this program. What they need
/// from the runtime stays undefined, for the program that loads it to supply.
absl::StatusOr<std::string> linkSharedObject(std::span<const std::string> objects);

}  // namespace headrace::codegen
