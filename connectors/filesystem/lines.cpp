#include "connectors/filesystem/lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/io.h"
#include "runtime/block.h"
#include "runtime/values/line_ends.h"

namespace headrace::connectors {

void TextPlace::advance(std::string_view bytes) {
  if (bytes.empty()) return;
  line += rt::countLineEnds(bytes, std::exchange(lastByte, bytes.back()));
  if (const size_t end = bytes.find_last_of("\r\n"); end != std::string_view::npos) {
    column = 1;
    bytes.remove_prefix(end + 1);
  }
  column += std::ranges::count_if(bytes, [](char byte) { return (byte & 0xC0) != 0x80; });
}

void TextPlace::advanceTo(std::string_view bytes, size_t offset) {
  const bool withinLineEnd = offset > 0 && offset < bytes.size() && bytes.substr(offset - 1, 2) == "\r\n";
  advance(bytes.substr(0, offset - withinLineEnd));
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
