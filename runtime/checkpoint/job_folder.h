#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/checkpoint/format.h"

namespace headrace::rt {

/// One job's files: "checkpoint-N" for each that is complete, and the "state-N" logs that they refer to.
class JobFolder {
 public:
  explicit JobFolder(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  std::string checkpointPath(uint64_t number) const;
  std::string logPath(uint64_t number) const;

  /// The complete ones, oldest first.
  absl::StatusOr<std::vector<uint64_t>> checkpoints() const;
  absl::StatusOr<stored::Checkpoint> read(uint64_t number) const;
  /// The report for a checkpoint one of whose files is damaged, with what the user can do.
  absl::Status damaged(uint64_t number, const std::string& file, std::string_view cause) const;

  /// Makes the folder, removes what an interrupted checkpoint has left, and syncs what is complete.
  absl::Status open() const;
  /// It appears whole or not at all, and is on the disk when this returns. `lastStep` is called when all is
  /// ready for that.
  absl::Status write(const stored::Checkpoint& checkpoint, absl::FunctionRef<void()> lastStep) const;
  /// Removes all but the newest `count`, and the logs that only they needed.
  absl::Status keepNewest(size_t count) const;
  /// Copies one checkpoint to a new folder.
  absl::Status copy(const stored::Checkpoint& checkpoint, const JobFolder& to) const;

 private:
  std::string path_;
};

/// The numbers N of the names "<prefix>N" in a folder, ascending. None if there is no such folder.
absl::StatusOr<std::vector<uint64_t>> numberedNames(const std::string& folder, std::string_view prefix);

std::string encodeCheckpoint(const stored::Checkpoint& checkpoint);
/// A status holds only the cause, and is absl::DataLossError for damage.
absl::StatusOr<stored::Checkpoint> decodeCheckpoint(std::string_view bytes);

}  // namespace headrace::rt
