#pragma once

#include <absl/status/status.h>
#include <sys/types.h>

#include <string>
#include <string_view>

namespace headrace::driver {

/// Writes a file so that nobody sees half of it, and a running executable can be replaced.
absl::Status replaceFile(const std::string& path, std::string_view bytes, mode_t mode);

}  // namespace headrace::driver
