#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace headrace {

/// The candidate that `word` is most likely a misspelling of, if any is close enough.
std::optional<std::string> closestName(std::string_view word, std::span<const std::string> candidates);

/// "; did you mean 'x'?", or nothing when no candidate is close.
std::string didYouMean(std::string_view word, std::span<const std::string> candidates);

}  // namespace headrace
