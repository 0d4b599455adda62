#include "connectors/filesystem/file_commit.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <set>

#include "connectors/position.h"

namespace headrace::connectors {
namespace {

absl::Status rename(const std::string& from, const std::string& to, bool replaces) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), replaces ? 0 : RENAME_NOREPLACE) == 0)
    return absl::OkStatus();
  if (errno != ENOENT) return systemFault(to, "create the file");
  if (::access(to.c_str(), F_OK) == 0) return absl::OkStatus();
  return faultAt(from, fmt::format("this file holds rows that are to be committed, and it is gone\nIf it was "
                                   "committed and then moved away, make an empty file {}",
                                   to));
}

}  // namespace

absl::Status FileCommit::apply(const std::string& root) const {
  std::set<std::filesystem::path> folders;
  const auto changing = [&](const std::string& name) {
    folders.insert(std::filesystem::path(root + name).parent_path());
    return root + name;
  };
  for (const auto& [from, to, replaces] : renames) HEADRACE_TRY(rename(root + from, changing(to), replaces));
  for (const std::string& name : removals) {
    std::error_code error;
    std::filesystem::remove_all(changing(name), error);
    if (error) return systemFault(root + name, "overwrite", error.value());
  }
  for (const std::string& name : markers) {
    if (!Descriptor(::open(changing(name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)))
      return systemFault(root + name, "create the file");
  }
  for (const std::filesystem::path& folder : folders) HEADRACE_TRY(syncPath(folder));
  return absl::OkStatus();
}

std::string FileCommit::describe() const {
  return renames.empty() && removals.empty() && markers.empty() ? "" : rt::encode(*this);
}

absl::Status commitPending(const rt::TableSpec& table, const std::string& root,
                           const Continuity& continuity) {
  for (const std::string& pending : continuity.pending) {
    FileCommit commit;
    HEADRACE_TRY(readStored(table, pending, commit));
    HEADRACE_TRY(commit.apply(root));
  }
  return absl::OkStatus();
}

}  // namespace headrace::connectors
