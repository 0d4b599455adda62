#include "connectors/filesystem/lines.h"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/io.h"
#include "runtime/block.h"

namespace headrace::connectors {

uint64_t countLineFeeds(std::string_view bytes) {
  // A sum that fits in a byte is taken a whole vector at a time, which std::count's is not.
  constexpr size_t kStretch = 128;
  uint64_t count = 0;
  for (; bytes.size() >= kStretch; bytes.remove_prefix(kStretch)) {
    uint8_t inStretch = 0;
    for (size_t i = 0; i < kStretch; ++i) inStretch += bytes[i] == '\n';
    count += inStretch;
  }
  return count + std::ranges::count(bytes, '\n');
}

void TextPlace::advance(std::string_view bytes) {
  if (const uint64_t lineFeeds = countLineFeeds(bytes)) {
    line += lineFeeds;
    column = 1;
    bytes.remove_prefix(bytes.rfind('\n') + 1);
  }
  column += std::ranges::count_if(bytes, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string TextPlace::in(std::string_view file) const { return fmt::format("{}:{}:{}", file, line, column); }

std::optional<size_t> findOverlongLine(std::string_view lines) {
  for (size_t begin = 0; lines.size() - begin > rt::kMaxRecordBytes;) {
    const size_t end = std::min(lines.find('\n', begin), lines.size());
    if (end - begin > rt::kMaxRecordBytes) return begin;
    begin = end + 1;
  }
  return std::nullopt;
}

absl::Status overlongLine(std::string_view file, uint64_t line, std::string_view sample) {
  const bool hasReturns = sample.substr(0, sample.find('\n')).find('\r') != std::string_view::npos;
  return faultAt(TextPlace{line}.in(file),
                 fmt::format("this line is longer than the limit of {} MiB{}", rt::kMaxRecordBytes >> 20,
                             hasReturns ? "; it holds carriage returns, but only a line feed ends a line: "
                                          "convert CR line ends with tr '\\r' '\\n'"
                                        : ""));
}

}  // namespace headrace::connectors
