#include "base/suggest.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace headrace {
namespace {

constexpr size_t kLongestWord = 256;

// Edits that turn one into the other, where swapping two neighbours is one edit.
size_t editDistance(std::string_view left, std::string_view right) {
  std::vector<size_t> older(right.size() + 1), previous(right.size() + 1), current(right.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (size_t i = 1; i <= left.size(); ++i) {
    current[0] = i;
    for (size_t j = 1; j <= right.size(); ++j) {
      const size_t replaced = previous[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1);
      current[j] = std::min({replaced, previous[j] + 1, current[j - 1] + 1});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(current);
  }
  return previous.back();
}

}  // namespace

std::optional<std::string> closestName(std::string_view word, std::span<const std::string> candidates) {
  if (word.size() > kLongestWord) return std::nullopt;
  const std::string wanted = absl::AsciiStrToLower(std::string(word));
  std::optional<std::string> best;
  size_t fewest = std::min<size_t>((word.size() + 1) / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > kLongestWord) continue;
    const size_t distance = editDistance(wanted, absl::AsciiStrToLower(candidate));
    if (distance < fewest) {
      fewest = distance;
      best = candidate;
    }
  }
  return best;
}

std::string didYouMean(std::string_view word, std::span<const std::string> candidates) {
  const std::optional<std::string> name = closestName(word, candidates);
  return name ? "; did you mean '" + *name + "'?" : "";
}

}  // namespace headrace
