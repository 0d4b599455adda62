#pragma once

#include <absl/status/status.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "runtime/checkpoint/recovery.h"
#include "runtime/checkpoint/writer.h"
#include "runtime/exec/job_output.h"
#include "runtime/exec/job_time.h"
#include "runtime/exec/unfinished_record.h"

namespace headrace::rt {

/// Where a job keeps its checkpoints, and what it starts from.
struct Checkpointing {
  /// Nothing for a job that starts from a savepoint, and takes no checkpoints.
  std::optional<JobFolder> folder;
  uint32_t retained = 1;
  JobTables tables;
  std::optional<Recovery> recovery;
  /// The job's id and origin, and the number of the folder's newest checkpoint and whether that is the last.
  stored::Checkpoint head;
};

/// Takes a running job apart into a checkpoint, and puts it together from one. But for `isDue` and
/// `noteWave`, its methods need all waves to have ended, and no input to be in the middle of ending.
class JobCheckpoints {
 public:
  struct Job {
    const JobSpec& spec;
    const RunOptions& options;
    Endpoints& endpoints;
    Agenda& agenda;
    StageRunner& runner;
    JobTime& time;
    JobOutput& output;
    UnfinishedRecords& unfinished;
  };

  explicit JobCheckpoints(const Job& job);

  bool areTaken() const { return writer_.has_value(); }

  /// Restores what there is to restore, and stores where any new source starts.
  absl::Status begin();
  void noteWave() { hasNews_ = true; }
  bool isDue() const;
  /// Returns once the job may go on.
  absl::Status take(std::vector<uint32_t>& closed) { return take(Reason::Due, closed); }
  /// Returns once all is stored and committed.
  absl::Status takeLast(bool finished);

 private:
  using Clock = std::chrono::steady_clock;
  enum class Reason : uint8_t { Start, Due, Stop, Finish };

  absl::Status restore(const Recovery& recovery);
  absl::Status take(Reason reason, std::vector<uint32_t>& closed);
  void describeProgress(stored::Checkpoint& checkpoint, Freezer& pages) const;

  Job job_;
  Checkpointing* plan_;
  std::optional<CheckpointWriter> writer_;
  Clock::time_point takenAt_ = Clock::now();
  bool hasNews_ = false;
  bool wasStarted_ = false;
};

}  // namespace headrace::rt
