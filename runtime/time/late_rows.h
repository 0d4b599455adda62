#pragma once

#include <array>
#include <cstdint>

namespace headrace::rt {

/// The rows that came to one operator behind its watermark.
struct LateRows {
  enum class Effect : uint8_t { Dropped, MissedWindows, MissedPartners };

  struct Tally {
    uint64_t count = 0;
    /// How much further behind the watermark would have had to be for them all, in milliseconds.
    int64_t lateness = 0;
  };

  std::array<Tally, 3> byEffect;
  uint32_t site = 0;
};

}  // namespace headrace::rt
