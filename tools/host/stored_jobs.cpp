#include "tools/host/stored_jobs.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>

#include "connectors/filesystem/staging.h"
#include "connectors/registry.h"

namespace headrace::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJobPrefix = "job-";

std::optional<uint64_t> numberIn(const fs::path& path, std::string_view prefix) {
  const std::string name = path.filename();
  uint64_t number = 0;
  const bool numbered = name.starts_with(prefix) && absl::SimpleAtoi(name.substr(prefix.size()), &number);
  return numbered ? std::optional(number) : std::nullopt;
}

std::vector<rt::stored::Table> named(const std::vector<rt::TableSpec>& tables) {
  std::vector<rt::stored::Table> all;
  std::map<std::string, int> uses;
  for (const rt::TableSpec& table : tables) {
    const int use = ++uses[table.name];
    all.push_back({.name = use == 1 ? table.name : fmt::format("{}#{}", table.name, use),
                   .place = connectors::placeOf(table)});
  }
  return all;
}

}  // namespace

rt::JobTables tablesOf(const rt::JobSpec& job) { return {named(job.sources), named(job.sinks)}; }

rt::JobFolder jobFolder(const std::string& folder, uint64_t number) {
  return rt::JobFolder(fs::path(folder) / fmt::format("{}{}", kJobPrefix, number));
}

absl::StatusOr<StoredJobs> readJobs(const std::string& folder) {
  const absl::StatusOr<std::vector<uint64_t>> numbers = rt::numberedNames(folder, kJobPrefix);
  if (!numbers.ok()) return numbers.status();
  StoredJobs jobs;
  for (const uint64_t number : *numbers) {
    const rt::JobFolder own = jobFolder(folder, number);
    const absl::StatusOr<std::vector<uint64_t>> complete = own.checkpoints();
    if (!complete.ok()) return complete.status();
    if (!complete->empty())
      jobs.emplace(number, StoredJob{own, complete->back(), own.read(complete->back())});
  }
  return jobs;
}

absl::StatusOr<StoredJobs> readChosenJobs(const std::string& path) {
  fs::path folder = (fs::path(path) / "").parent_path();
  const std::optional<uint64_t> checkpoint = numberIn(folder, "checkpoint-");
  if (checkpoint) folder = folder.parent_path();
  const std::optional<uint64_t> job = numberIn(folder, kJobPrefix);
  if (job) folder = folder.has_parent_path() ? folder.parent_path() : ".";
  absl::StatusOr<StoredJobs> jobs = readJobs(folder);
  if (!jobs.ok()) return jobs;
  std::error_code ignored;
  if (jobs->empty() || !fs::exists(path, ignored)) {
    return absl::NotFoundError(fmt::format("{}: error: {}", path,
                                           fs::exists(fs::path(path) / "_metadata", ignored)
                                               ? "Flink's own savepoints are not supported yet"
                                               : "there is no savepoint or checkpoint here"));
  }
  if (const auto chosen = job ? jobs->find(*job) : jobs->end(); checkpoint && chosen != jobs->end())
    chosen->second.checkpoint = chosen->second.folder.read(*checkpoint);
  return jobs;
}

absl::StatusOr<Descriptor> lockFolder(const std::string& folder) {
  connectors::StagedFolder made;
  HEADRACE_TRY(made.make(folder));
  HEADRACE_TRY(made.sync());
  made.keep();
  const std::string path = made.child("lock");
  Descriptor lock(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  return errno == EWOULDBLOCK ? faultAt(folder, "another process is using this checkpoint folder")
                              : systemFault(path, "lock it");
}

std::vector<std::optional<uint64_t>> matchJobs(std::span<const rt::JobSpec* const> statements,
                                               const StoredJobs& stored) {
  std::vector<std::optional<uint64_t>> matches(statements.size());
  for (const bool exactly : {true, false}) {
    for (size_t index = 0; index < statements.size(); ++index) {
      const auto isWritten = [&](const rt::stored::Table& sink) {
        return std::ranges::count(statements[index]->sinks, sink.name, &rt::TableSpec::name) != 0;
      };
      for (const auto& [number, job] : stored) {
        if (matches[index] || !job.checkpoint.ok() || std::ranges::count(matches, number) != 0) continue;
        if (exactly ? job.checkpoint->fingerprint == statements[index]->fingerprint
                    : std::ranges::any_of(job.checkpoint->sinks, isWritten)) {
          matches[index] = number;
        }
      }
    }
  }
  return matches;
}

}  // namespace headrace::host
