#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "connectors/filesystem/listing.h"
#include "connectors/registry.h"

namespace headrace::connectors {

/// How far one file has been read, and enough of it to notice that it is no longer that file.
struct FileProgress {
  struct Sample {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint64_t hash = 0;

    HEADRACE_STORED(offset, size, hash)
  };

  /// For each block that has been loaded, in any order.
  void sample(const rt::Block& block);

  std::string name;  // below the table's path
  uint64_t size = 0;
  int64_t modifiedAt = 0;
  /// Where its next range starts, unless the last has been claimed.
  std::optional<uint64_t> next = 0;
  /// The first and the last that has been read.
  Sample head = {};
  Sample tail = {};

  HEADRACE_STORED(name, size, modifiedAt, next, head, tail)
};

using FilesToRead = std::vector<std::pair<InputFile, FileProgress>>;

/// The files that the job began with, in their order and as far as it has come. `listed` is what is there
/// now.
absl::StatusOr<FilesToRead> resumeFiles(const rt::TableSpec& table, const std::string& root,
                                        std::vector<InputFile> listed, const Continuity& continuity);
std::string positionOf(std::vector<FileProgress> files);

}  // namespace headrace::connectors
