#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <future>

#include "runtime/checkpoint/commit.h"
#include "runtime/checkpoint/job_folder.h"
#include "runtime/checkpoint/state_log.h"

namespace headrace::rt {

/// Stores one checkpoint at a time on a thread of its own, and then commits the output that belongs to it.
class CheckpointWriter {
 public:
  /// With `log`, the pages that have been restored are in that log of this folder.
  CheckpointWriter(JobFolder folder, uint32_t retained, std::optional<stored::LogExtent> log,
                   stored::Region lastRegion);
  ~CheckpointWriter() { abandon().IgnoreError(); }

  bool isBusy() const;
  bool hasFailed() const { return failed_; }
  /// Waits for the one that is under way.
  absl::Status await();
  /// The same, but it may leave that one's output to the next, which can then hold no state.
  absl::Status abandon();

  /// These two need the last one to have been awaited.
  Freezer makeFreezer() const;
  void start(stored::Checkpoint checkpoint, Freezer pages, Commit commit);

 private:
  absl::Status write(stored::Checkpoint& checkpoint, Freezer& pages);

  JobFolder folder_;
  uint32_t retained_;
  bool hasLog_;
  LogGrowth log_;
  Commit commit_;
  std::atomic<bool> abandoned_ = false;
  std::atomic<bool> failed_ = false;
  std::future<absl::Status> outcome_;
};

/// Writes a checkpoint again without its transactions, once they have been committed.
absl::Status noteCommitted(const JobFolder& folder, stored::Checkpoint& checkpoint);

}  // namespace headrace::rt
