#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io.h"

// Output that vanishes with its owner unless it has been committed.
namespace headrace::connectors {

/// A name that no other process picks, and that sorts after those from earlier calls.
std::string uniqueName();

/// A folder, made together with whatever is missing above it.
class StagedFolder {
 public:
  StagedFolder() = default;
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  absl::Status make(const std::string& path);
  /// Makes the folder and the names in it survive a crash.
  absl::Status sync() const;
  void keep() { made_.clear(); }

  std::string child(std::string_view name) const { return prefix_ + std::string(name); }

 private:
  std::string prefix_;
  std::vector<std::string> made_;  // outermost first
};

/// A file that is written under a hidden name, which sources skip.
class StagedFile {
 public:
  StagedFile() = default;
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// With a `mark`, removeStagedFiles can find it.
  absl::Status create(const StagedFolder& folder, std::string_view mark = {});
  /// In its place: goes on with a file that has been committed, of which `bytes` count.
  absl::Status resume(const std::string& path, uint64_t bytes);
  absl::Status append(std::string_view bytes);
  /// Writes what is held back, and gives up the descriptor until it is needed again.
  absl::Status setAside();
  /// Puts all that was appended on the disk.
  absl::Status sync();
  /// Lets the file outlast this, with its first `bytes`.
  void keep(uint64_t bytes) { kept_ = bytes; }

  const std::string& path() const { return path_; }
  uint64_t size() const { return written_ + buffer_.size(); }

 private:
  absl::Status reopen();
  absl::Status drain();
  absl::Status write(std::string_view bytes);

  std::string path_;
  Descriptor descriptor_;
  std::string buffer_;
  // How far the file has been written, handed to the disk, and kept.
  uint64_t written_ = 0;
  uint64_t handedOver_ = 0;
  std::optional<uint64_t> kept_;
};

/// Removes what an earlier process of a job has staged in a folder, and `levels` of folders below it.
absl::Status removeStagedFiles(const std::string& folder, int levels, std::string_view mark);

}  // namespace headrace::connectors
