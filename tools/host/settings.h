#pragma once

#include <optional>
#include <string>

namespace headrace::host {

/// Says what is wrong with a value of SET or -D, if anything is. Any unknown key is allowed, since
/// `${key}` can read it, unless it is a near miss of a known one.
std::optional<std::string> checkSetting(const std::string& key, const std::string& value);

}  // namespace headrace::host
