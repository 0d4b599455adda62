#include "tools/host/checkpoints.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>
#include <thread>

#include "connectors/filesystem/staging.h"
#include "tools/host/open_job.h"
#include "tools/host/stored_jobs.h"

namespace headrace::host {
namespace {

std::string idOf(const rt::stored::Checkpoint& checkpoint) {
  return fmt::format("{}-{}", checkpoint.jobId, checkpoint.number);
}

std::string absolute(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

std::string newSavepointName() {
  return "savepoint" + connectors::uniqueName().substr(std::size("part") - 1);
}

absl::Status checkKeyGroups(const rt::JobSpec& job, const rt::Recovery& recovery) {
  const uint32_t stored = recovery.checkpoint.keyGroups;
  const int64_t wanted = connectors::integerOption(job.settings, "pipeline.max-parallelism").value_or(-1);
  if (wanted < 0 || wanted == stored || recovery.checkpoint.states.empty()) return absl::OkStatus();
  return faultAt(
      recovery.folder.checkpointPath(recovery.checkpoint.number),
      fmt::format("this checkpoint has {} key groups, so 'pipeline.max-parallelism' cannot become {}", stored,
                  wanted));
}

}  // namespace

/// Of the statements that have the same settings.
class Checkpoints::Assignment {
 public:
  Assignment(const CheckpointSettings& settings, Folder& folder, std::vector<const rt::JobSpec*> statements,
             bool all)
      : settings_(settings),
        path_(settings.folder),
        folder_(folder),
        statements_(std::move(statements)),
        all_(all) {}

  absl::StatusOr<std::vector<std::shared_ptr<JobSlot>>> make() {
    HEADRACE_TRY(readOwn());
    HEADRACE_TRY(readChosen());
    const absl::StatusOr<Matches> own = matchJobs(statements_, own_),
                                  chosen = matchJobs(statements_, chosen_);
    HEADRACE_TRY(own.status());
    HEADRACE_TRY(chosen.status());
    std::vector<std::shared_ptr<JobSlot>> slots;
    for (size_t index = 0; index < statements_.size(); ++index) {
      absl::StatusOr<std::shared_ptr<JobSlot>> slot =
          slotFor(*statements_[index], take(own_, (*own)[index]), take(chosen_, (*chosen)[index]));
      if (!slot.ok()) return slot.status();
      slots.push_back(*std::move(slot));
    }
    HEADRACE_TRY(checkUnclaimed(chosen_, *chosen));
    HEADRACE_TRY(checkUnclaimed(own_, *own));
    for (const auto& [number, job] : all_&& settings_.mayDropState ? own_ : StoredJobs()) {
      const std::string aside = job.folder.path() + ".dropped-" + newSavepointName();
      if (std::rename(job.folder.path().c_str(), aside.c_str()) != 0)
        return systemFault(aside, "make the folder");
      say(fmt::format("headrace: note: no statement is the job in {}; it has been moved to {}",
                      job.folder.path(), aside));
    }
    for (const std::shared_ptr<JobSlot>& slot : slots) folder_.taken[slot->number] = {slot, slot->finished};
    return slots;
  }

 private:
  using Found = StoredJobs::node_type;

  static Found take(StoredJobs& jobs, std::optional<uint64_t> number) {
    return number ? jobs.extract(*number) : Found();
  }

  void leaveOutTaken(StoredJobs& jobs) {
    for (const auto& [number, job] : jobs) lastNumber_ = std::max(lastNumber_, number);
    for (const auto& [number, taken] : folder_.taken) {
      lastNumber_ = std::max(lastNumber_, number);
      if (*taken.finished || !taken.running.expired()) jobs.erase(number);
    }
  }

  absl::Status readOwn() {
    if (path_.empty()) return absl::OkStatus();
    if (!(lock_ = folder_.lock.lock())) {
      absl::StatusOr<Descriptor> locked = lockFolder(path_);
      if (!locked.ok()) return locked.status();
      folder_.lock = lock_ = std::make_shared<Descriptor>(*std::move(locked));
    }
    absl::StatusOr<StoredJobs> jobs = readJobs(path_);
    if (!jobs.ok()) return jobs.status();
    leaveOutTaken(own_ = *std::move(jobs));
    return absl::OkStatus();
  }

  absl::Status readChosen() {
    const auto beganThere = [&](const auto& entry) {
      return entry.second.checkpoint.ok() &&
             entry.second.checkpoint->origins.contains(absolute(settings_.startFrom));
    };
    if (!settings_.startFrom.empty()) {
      absl::StatusOr<StoredJobs> jobs = readChosenJobs(settings_.startFrom);
      // A savepoint may be removed once the job has checkpoints of its own.
      if (!jobs.ok() && !(absl::IsNotFound(jobs.status()) && std::ranges::any_of(own_, beganThere)))
        return jobs.status();
      leaveOutTaken(chosen_ = std::move(jobs).value_or(StoredJobs()));
    }
    for (const auto& [number, job] : chosen_) HEADRACE_TRY(job.checkpoint.status());
    for (auto& [number, job] : own_) {
      if (job.checkpoint.ok()) continue;
      const auto standIn = chosen_.find(number);
      if (standIn == chosen_.end() || !absl::IsDataLoss(job.checkpoint.status()))
        return job.checkpoint.status();
      job.checkpoint = standIn->second.checkpoint;
      job.checkpoint->origins.clear();
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::shared_ptr<JobSlot>> slotFor(const rt::JobSpec& statement, Found own, Found chosen) {
    auto slot = std::make_shared<JobSlot>();
    slot->lock = lock_;
    const bool keepsNumber = chosen && !own_.contains(chosen.key()) && !numbers_.contains(chosen.key());
    slot->number = own ? own.key() : keepsNumber ? chosen.key() : ++lastNumber_;
    numbers_.insert(slot->number);
    rt::Checkpointing& plan = slot->plan;
    plan.tables = tablesOf(statement);
    plan.retained = settings_.retained;
    if (!path_.empty()) plan.folder = jobFolder(path_, slot->number);

    rt::stored::Checkpoint& head = plan.head;
    if (own) {
      const rt::stored::Checkpoint& newest = *own.mapped().checkpoint;
      head = {.jobId = newest.jobId, .number = own.mapped().newest, .origins = newest.origins};
    } else {
      // Until its first checkpoint, a job from a savepoint must find again what it has staged.
      const std::string seed =
          chosen ? idOf(*chosen.mapped().checkpoint) + absolute(path_) : connectors::uniqueName();
      head.jobId = fmt::format("{:016x}", XXH3_64bits(seed.data(), seed.size()));
    }
    const auto isChosen = [&](const auto& origin) {
      return origin.second == idOf(*chosen.mapped().checkpoint);
    };
    const bool named = chosen && std::ranges::none_of(head.origins, isChosen);
    if (named) head.origins[absolute(settings_.startFrom)] = idOf(*chosen.mapped().checkpoint);
    Found& from = named ? chosen : own;
    if (!from) return slot;
    absl::StatusOr<rt::Recovery> recovery =
        rt::Recovery::plan(from.mapped().folder, *std::move(from.mapped().checkpoint), statement, plan.tables,
                           {named, settings_.mayDropState, readRunSettings(statement.settings).zone});
    if (!recovery.ok()) return recovery.status();
    HEADRACE_TRY(checkKeyGroups(statement, *recovery));
    plan.recovery = *std::move(recovery);
    return slot;
  }

  /// A program's later statements are unknown, so there it is enough that one of its jobs is in the folder.
  absl::Status checkUnclaimed(const StoredJobs& unclaimed, const Matches& matches) const {
    const bool isOurs =
        !folder_.taken.empty() || std::ranges::any_of(matches, &std::optional<uint64_t>::has_value);
    for (const auto& [number, job] : unclaimed) {
      const rt::stored::Checkpoint& checkpoint = *job.checkpoint;
      const bool hasPending =
          std::ranges::any_of(checkpoint.sinks, [](const auto& sink) { return !sink.pending.empty(); });
      if (settings_.mayDropState || !checkpoint.started ||
          (isOurs && (!all_ || (checkpoint.finished && !hasPending))))
        continue;
      return faultAt(
          job.folder.checkpointPath(checkpoint.number),
          fmt::format("this checkpoint belongs to another job, which writes table '{}'\nGive this job a "
                      "folder of its own. To drop that job's state, set '{}' = 'true'.",
                      checkpoint.sinks.front().name, rt::kDropStateSetting));
    }
    return absl::OkStatus();
  }

  const CheckpointSettings& settings_;
  std::string path_;
  Folder& folder_;
  std::vector<const rt::JobSpec*> statements_;
  bool all_;
  std::shared_ptr<Descriptor> lock_;
  StoredJobs own_;
  StoredJobs chosen_;
  std::set<uint64_t> numbers_;
  uint64_t lastNumber_ = 0;
};

bool Checkpoints::hasStoppingJob() {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, folder] : folders_) {
    for (const auto& [number, taken] : folder.taken) {
      if (const std::shared_ptr<JobSlot> slot = taken.running.lock(); slot && slot->stopping) return true;
    }
  }
  return false;
}

absl::StatusOr<std::vector<std::shared_ptr<JobSlot>>> Checkpoints::assign(std::span<const rt::JobSpec> jobs,
                                                                          bool all) {
  while (hasStoppingJob()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  const std::lock_guard lock(mutex_);
  std::vector<CheckpointSettings> settings;
  for (const rt::JobSpec& job : jobs) settings.push_back(readRunSettings(job.settings).checkpoints);
  std::vector<std::shared_ptr<JobSlot>> slots(jobs.size());
  const auto needsSlot = [&](size_t index) {
    return !slots[index] && settings[index].areUsed() && !jobs[index].fingerprint.empty();
  };
  for (size_t first = 0; first < jobs.size(); ++first) {
    if (!needsSlot(first)) continue;
    std::vector<const rt::JobSpec*> alike;
    bool allOfFolder = all;
    for (size_t index = 0; index < jobs.size(); ++index) {
      if (needsSlot(index) && settings[index] == settings[first]) {
        alike.push_back(&jobs[index]);
      } else if (needsSlot(index) && settings[index].folder == settings[first].folder) {
        allOfFolder = false;
      }
    }
    const std::string& path = settings[first].folder;
    const auto made = Assignment(settings[first], folders_[absolute(path + "/")], alike, allOfFolder).make();
    if (!made.ok()) return made.status();
    for (size_t index = 0; index < alike.size(); ++index) slots[alike[index] - jobs.data()] = (*made)[index];
  }
  return slots;
}

absl::Status Checkpoints::announceSavepoint(const CheckpointSettings& settings) {
  const std::lock_guard lock(mutex_);
  std::string path = settings.folder;
  if (path.empty()) return absl::OkStatus();
  if (!settings.savepointsFolder.empty()) {
    const absl::StatusOr<StoredJobs> jobs = readJobs(path);
    if (!jobs.ok()) return jobs.status();
    const std::string name = newSavepointName();
    connectors::StagedFolder draft;
    HEADRACE_TRY(draft.make(std::filesystem::path(settings.savepointsFolder) / ("." + name)));
    for (const auto& [number, job] : *jobs) {
      HEADRACE_TRY(job.checkpoint.status());
      HEADRACE_TRY(job.folder.copy(*job.checkpoint, jobFolder(draft.child(""), number)));
    }
    HEADRACE_TRY(draft.sync());
    path = std::filesystem::path(settings.savepointsFolder) / name;
    if (std::rename(draft.child("").c_str(), path.c_str()) != 0) return systemFault(path, "make the folder");
    HEADRACE_TRY(syncPath(settings.savepointsFolder));
  }
  say(fmt::format("headrace: note: stopped with a savepoint in {}", path));
  return absl::OkStatus();
}

}  // namespace headrace::host
