#pragma once

#include <absl/status/status.h>

#include <chrono>
#include <cstdint>
#include <optional>

#include "runtime/exec/stage_runner.h"

namespace headrace::rt {

/// Notices that the process has reached its budget of memory, while it can still stop in good order.
class MemoryWatch {
 public:
  /// By default the budget is what the machine or the cgroup has, less a margin.
  explicit MemoryWatch(std::optional<uint64_t> budget) : budget_(budget) {}

  /// Cheap enough for every wave.
  void look();
  bool isExceeded() const { return used_.has_value(); }
  /// Names the largest state. All waves must have ended.
  absl::Status report(const JobSpec& spec, StageRunner& runner) const;

 private:
  std::optional<uint64_t> budget_;
  std::optional<uint64_t> used_;
  std::chrono::steady_clock::time_point lookedAt_ = std::chrono::steady_clock::now();
};

}  // namespace headrace::rt
