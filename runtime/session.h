#pragma once

#include <cstdint>
#include <optional>

#include "runtime/values/time_zone.h"

namespace headrace::rt {

/// Gives the milliseconds since 1970-01-01 UTC. Any thread may call it.
using Clock = int64_t (*)();

int64_t systemClock();

/// What a job learns only when it starts. A function that reads the zone has Effects::Stable, and one that
/// reads the clock Effects::Volatile, so that an executable holds neither.
struct Session {
  /// 'table.local-time-zone'
  TimeZone zone;
  /// Everything that depends on the time of day reads this one, so that a test can replace it.
  Clock clock = systemClock;
  /// In batch mode: when the job began, which is what CURRENT_TIMESTAMP and its like give for every row.
  std::optional<int64_t> queryTime;
};

}  // namespace headrace::rt
