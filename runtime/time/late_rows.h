#pragma once

#include <cstdint>

namespace headrace::rt {

/// The rows that one operator has dropped.
struct LateRows {
  uint64_t count = 0;
  /// How much further behind the watermark would have had to be to keep them all, in milliseconds.
  int64_t lateness = 0;
  uint32_t site = 0;
};

}  // namespace headrace::rt
