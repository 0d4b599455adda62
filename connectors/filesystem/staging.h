#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/io.h"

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
  /// Keeps the folder, and makes it and the names in it survive a crash.
  absl::Status commit();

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

  absl::Status create(const StagedFolder& folder);
  absl::Status append(std::string_view bytes);
  /// Writes what is held back, and gives up the descriptor until it is needed again.
  absl::Status setAside();
  /// Puts all that was appended on the disk.
  absl::Status sync();
  /// Keeps what has been synced. The first commit gives the file the name `path`.
  absl::Status commit(const std::string& path, bool replace);

  bool empty() const { return written_ == 0 && buffer_.empty(); }

 private:
  absl::Status reopen();
  absl::Status drain();
  absl::Status write(std::string_view bytes);

  std::string path_;
  Descriptor descriptor_;
  bool hidden_ = true;
  std::string buffer_;
  // How far the file has been written, handed to the disk, and committed.
  uint64_t written_ = 0;
  uint64_t handedOver_ = 0;
  uint64_t committed_ = 0;
};

}  // namespace headrace::connectors
