#pragma once

#include <absl/status/status.h>

#include <string>
#include <vector>

#include "connectors/registry.h"

namespace headrace::connectors {

/// What makes a transaction's files visible. Doing it again changes nothing.
struct FileCommit {
  struct Rename {
    std::string from;
    std::string to;
    bool replaces = false;

    HEADRACE_STORED(from, to, replaces)
  };

  /// `root` ends with a slash, and the names are below it.
  absl::Status apply(const std::string& root) const;
  /// Empty if there is nothing to do.
  std::string describe() const;

  std::vector<Rename> renames;
  std::vector<std::string> removals;
  std::vector<std::string> markers;

  HEADRACE_STORED(renames, removals, markers)
};

/// Commits what a checkpoint left pending.
absl::Status commitPending(const rt::TableSpec& table, const std::string& root, const Continuity& continuity);

}  // namespace headrace::connectors
