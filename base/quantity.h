#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// A whole number and a unit, as Flink's options spell them. Anything else gives nothing.
namespace headrace {

/// '500 ms', '2min', '1 d'
std::optional<int64_t> parseMillis(std::string_view text);
/// '512 kb', '1g'
std::optional<int64_t> parseBytes(std::string_view text);

}  // namespace headrace
