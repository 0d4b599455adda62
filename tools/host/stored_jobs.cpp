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
    const std::string name = table.name + table.hint;
    const int use = ++uses[name];
    all.push_back(
        {.name = use == 1 ? name : fmt::format("{}#{}", name, use), .place = connectors::placeOf(table)});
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

absl::StatusOr<Matches> matchJobs(std::span<const rt::JobSpec* const> statements, const StoredJobs& stored) {
  Matches matches(statements.size());
  for (const bool exactly : {true, false}) {
    for (const auto& [number, job] : stored) {
      if (std::ranges::count(matches, number) != 0) continue;
      const auto fits = [&](size_t index) {
        const auto isStored = [&](const rt::stored::Table& sink) {
          return std::ranges::count(job.checkpoint->sinks, sink.name, &rt::stored::Table::name) != 0;
        };
        return !matches[index] && (exactly ? job.checkpoint->fingerprint == statements[index]->fingerprint
                                           : std::ranges::any_of(named(statements[index]->sinks), isStored));
      };
      std::vector<size_t> candidates;
      for (size_t index = 0; index < statements.size(); ++index) {
        if (fits(index)) candidates.push_back(index);
      }
      if (!exactly && candidates.size() > 1 && job.checkpoint->started) {
        return faultAt(
            job.folder.checkpointPath(job.checkpoint->number),
            fmt::format("the job that wrote table '{}' has been edited, and {} statements could now be that "
                        "job\nKeep its INSERTs in one statement, and add others only after it has run once.",
                        job.checkpoint->sinks.front().name, candidates.size()));
      }
      if (!candidates.empty()) matches[candidates.front()] = number;
    }
  }
  return matches;
}

}  // namespace headrace::host
