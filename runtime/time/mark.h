#pragma once

#include <cstdint>
#include <limits>

#include "runtime/job_spec.h"

namespace headrace::rt {

/// Watermarks are milliseconds since 1970, or one of these.
constexpr int64_t kNoWatermark = std::numeric_limits<int64_t>::min();
constexpr int64_t kEndOfTime = std::numeric_limits<int64_t>::max();

/// A clock's watermark has risen to `time`, after the rows up to and including `position`.
struct Mark {
  static constexpr uint32_t kAfterAllRows = std::numeric_limits<uint32_t>::max();

  int64_t time;
  uint32_t position;
  StageSpec::Clock clock;
};

}  // namespace headrace::rt
