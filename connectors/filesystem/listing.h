#pragma once

#include <absl/status/statusor.h>
#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/io.h"

// From a table's path to the files that it stands for.
namespace headrace::connectors {

constexpr std::string_view kStandardStream = "-";

struct InputFile {
  std::string path;
  uint64_t size;  // when it was listed; what it gains later is not read
  ino_t inode;
  int64_t modifiedAt = 0;  // in milliseconds since 1970
  /// Of the partition that it lies in. Each ends in rt::kSlack; NULL is empty.
  std::vector<std::string> folderValues = {};
};

/// The file at `path`, or the files below that folder in the order of their names. Empty files are left
/// out, and so is whatever has a name that begins with '.' or '_'.
absl::StatusOr<std::vector<InputFile>> listFiles(const std::string& path, const struct stat& info);
/// In order. Those that begin with '.' or '_' are left out, unless they begin with one of `shown`.
absl::StatusOr<std::vector<std::string>> visibleNames(const std::string& folder,
                                                      const std::vector<std::string>& shown = {});

/// Says that a path does not exist, and what may have been meant.
absl::Status missingPath(const std::string& path, std::string_view table);

absl::Status readExactly(const InputFile& file, int descriptor, uint64_t offset, char* out, size_t size);

/// These two take kStandardStream for standard input. Opening never waits, not even for a FIFO's writer.
Descriptor openInput(const std::string& path);
std::string shownName(const std::string& path);

}  // namespace headrace::connectors
