#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <string>

#include "runtime/checkpoint/format.h"
#include "runtime/state/page_tracker.h"

// The file that holds a job's pages. Each checkpoint adds the lines of 512 bytes that have changed since the
// one before, and a restore plays them in order. See docs/checkpoint-format.md.
namespace headrace::rt {

struct LogGrowth {
  stored::LogExtent extent;
  /// Of the log's lines: those that are part of the state, and those that this checkpoint has replaced.
  uint64_t liveBytes = 0;
  uint64_t replacedBytes = 0;
};

/// Adds the pages after `extent`, and syncs the file. It gives absl::CancelledError once `abandoned` is set.
absl::StatusOr<LogGrowth> appendToLog(const std::string& path, stored::LogExtent extent, Freezer& pages,
                                      const std::atomic<bool>& abandoned);

/// Gives absl::DataLossError, with just the cause, unless every byte is as it was written.
absl::Status replayLog(const std::string& path, const stored::LogExtent& extent, const Thawer& memory);

}  // namespace headrace::rt
