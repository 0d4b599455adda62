#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace headrace::connectors {

uint64_t countLineFeeds(std::string_view bytes);

/// A place in a text, found by passing over all that comes before it.
struct TextPlace {
  uint64_t line = 1;
  uint64_t column = 1;  // in characters

  void advance(std::string_view bytes);
  /// "data/a.csv:12:7"
  std::string in(std::string_view file) const;
};

/// Where the first line that is longer than rt::kMaxRecordBytes begins, finished or not.
std::optional<size_t> findOverlongLine(std::string_view lines);
/// `sample` is some of that line.
absl::Status overlongLine(std::string_view file, uint64_t line, std::string_view sample);

}  // namespace headrace::connectors
