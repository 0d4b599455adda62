#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/checkpoint/commit.h"
#include "runtime/exec/job.h"
#include "runtime/exec/stage_runner.h"
#include "runtime/time/notes.h"

namespace headrace::rt {

/// Hands finished waves to the sinks, and commits them and then the sources. Used by one thread at a time.
class JobOutput {
 public:
  JobOutput(const JobSpec& spec, Endpoints& endpoints, const RunOptions& options, JobControl& control,
            bool bounded);

  /// Adds the sinks whose readers have gone away to `closed`.
  absl::Status write(const Wave& wave, const StageRunner& runner, std::vector<uint32_t>& closed);
  /// Flushes and commits where that is due. `idle` says that no input is ready.
  absl::Status tend(bool idle, std::vector<uint32_t>& closed);
  absl::StatusOr<Commit> seal(bool last, std::vector<uint32_t>& closed);
  /// For a job without checkpoints.
  absl::Status commit(bool last, std::vector<uint32_t>& closed);
  void reportAtEnd();

  /// Any thread may ask this.
  bool isFull() const { return full_; }
  bool hasRead() const { return hasRead_; }
  bool hasLostAllReaders() const;

 private:
  using Clock = std::chrono::steady_clock;

  /// What a source's decoder passed over or remarked on.
  struct Remarks {
    uint64_t ignored = 0;
    bool remarked = false;
  };

  template <typename Action>
  absl::Status forEachOpenSink(std::vector<uint32_t>& closed, Action action);
  void report(const Wave& wave);
  void note(const std::string& text) const;

  const JobSpec& spec_;
  Endpoints& endpoints_;
  const RunOptions& options_;
  JobControl& control_;
  bool bounded_;
  bool hasRead_ = false;
  std::atomic<bool> full_ = false;
  std::vector<bool> closed_;
  std::vector<Remarks> remarks_;
  LateRowNotes late_;
  Buffer merged_;
  Clock::time_point flushed_ = Clock::now();
  Clock::time_point committed_ = flushed_;
};

}  // namespace headrace::rt
