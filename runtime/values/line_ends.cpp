#include "runtime/values/line_ends.h"

namespace headrace::rt {

uint64_t countLineEnds(std::string_view bytes, char before) {
  if (bytes.empty()) return 0;
  const auto endsLine = [](char previous, char byte) {
    return (byte == '\r') | ((byte == '\n') & (previous != '\r'));
  };
  // A sum that fits in a byte is taken a whole vector at a time, which std::count's is not.
  constexpr size_t kStretch = 128;
  uint64_t count = endsLine(before, bytes.front());
  for (; bytes.size() > kStretch; bytes.remove_prefix(kStretch)) {
    uint8_t inStretch = 0;
    for (size_t i = 0; i < kStretch; ++i) inStretch += endsLine(bytes[i], bytes[i + 1]);
    count += inStretch;
  }
  for (size_t i = 1; i < bytes.size(); ++i) count += endsLine(bytes[i - 1], bytes[i]);
  return count;
}

}  // namespace headrace::rt
