#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/io.h"
#include "runtime/checkpoint/recovery.h"

// A folder of checkpoints, or a savepoint, has a folder "job-N" for each statement that has begun.
namespace headrace::host {

struct StoredJob {
  rt::JobFolder folder;
  uint64_t newest;
  absl::StatusOr<rt::stored::Checkpoint> checkpoint;
};
using StoredJobs = std::map<uint64_t, StoredJob>;

rt::JobFolder jobFolder(const std::string& folder, uint64_t number);
/// Each job's newest checkpoint.
absl::StatusOr<StoredJobs> readJobs(const std::string& folder);
/// The same for a path that the user has given, which may also be that of one job or of one checkpoint.
absl::StatusOr<StoredJobs> readChosenJobs(const std::string& path);

/// Makes the folder, and keeps all others from it until the descriptor is closed.
absl::StatusOr<Descriptor> lockFolder(const std::string& folder);

rt::JobTables tablesOf(const rt::JobSpec& job);

/// Which of these sound jobs each statement is: one that computes the same, or else one that writes one of
/// its tables.
using Matches = std::vector<std::optional<uint64_t>>;
absl::StatusOr<Matches> matchJobs(std::span<const rt::JobSpec* const> statements, const StoredJobs& stored);

}  // namespace headrace::host
