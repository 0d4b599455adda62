#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/io.h"
#include "runtime/exec/job_checkpoints.h"
#include "tools/host/settings.h"

namespace headrace::host {

/// One job's part of a checkpoint folder. While it lives, no other process can use that folder.
struct JobSlot {
  rt::Checkpointing plan;
  /// Its folder is "job-N".
  uint64_t number = 0;
  std::shared_ptr<Descriptor> lock;
  /// It has been told to stop, and the next job may well be the same one.
  std::atomic<bool> stopping = false;
  std::shared_ptr<std::atomic<bool>> finished = std::make_shared<std::atomic<bool>>(false);
};

/// Tells which of the stored jobs each statement of one script or program is. Any thread may use it.
class Checkpoints {
 public:
  /// A slot for each of these prepared jobs, or null for one that has nothing to do with checkpoints. They
  /// are `all` of a script's, or else the next of a program's.
  absl::StatusOr<std::vector<std::shared_ptr<JobSlot>>> assign(std::span<const rt::JobSpec> jobs, bool all);

  /// For when jobs have been stopped: says where their state is, and copies it to any folder for savepoints.
  absl::Status announceSavepoint(const CheckpointSettings& settings);

 private:
  struct Taken {
    std::weak_ptr<JobSlot> running;
    std::shared_ptr<std::atomic<bool>> finished;
  };
  struct Folder {
    std::weak_ptr<Descriptor> lock;
    /// The stored jobs that have been assigned. One that was stopped may be again.
    std::map<uint64_t, Taken> taken;
  };
  class Assignment;

  bool hasStoppingJob();

  std::mutex mutex_;
  std::map<std::string, Folder> folders_;
};

}  // namespace headrace::host
