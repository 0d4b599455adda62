#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace headrace::connectors {

/// A place in a text, found by passing over all that comes before it.
struct TextPlace {
  uint64_t line = 1;
  uint64_t column = 1;  // in characters
  char lastByte = 0;

  void advance(std::string_view bytes);
  /// To one of these bytes. The LF of a CR LF is taken for the CR.
  void advanceTo(std::string_view bytes, size_t offset);
  /// "data/a.csv:12:7"
  std::string in(std::string_view file) const;
};

/// Where the first line that is longer than rt::kMaxRecordBytes begins, finished or not.
std::optional<size_t> findOverlongLine(std::string_view lines);
/// `sample` is some of that line.
absl::Status overlongLine(std::string_view file, uint64_t line, std::string_view sample);

}  // namespace headrace::connectors
