#include "runtime/exec/job_checkpoints.h"

#include <algorithm>

#include "base/io.h"

namespace headrace::rt {

bool RunOptions::savesState() const {
  return checkpointing != nullptr && checkpointing->folder && !session.queryTime;
}

JobCheckpoints::JobCheckpoints(const Job& job) : job_(job), plan_(job.options.checkpointing) {
  if (plan_ == nullptr || !plan_->folder) return;
  const std::optional<Recovery>& recovery = plan_->recovery;
  const bool goesOn = recovery && !recovery->rules.named;
  writer_.emplace(*plan_->folder, plan_->retained,
                  goesOn ? std::optional(recovery->checkpoint.log) : std::nullopt,
                  recovery ? recovery->checkpoint.log.lastRegion : 0);
}

absl::Status JobCheckpoints::begin() {
  if (plan_ == nullptr) return absl::OkStatus();
  const std::optional<Recovery>& recovery = plan_->recovery;
  wasStarted_ = recovery && recovery->checkpoint.started;
  if (wasStarted_) HEADRACE_TRY(restore(*recovery));
  takenAt_ = Clock::now();
  const bool hasNewSource =
      !wasStarted_ || !std::ranges::all_of(recovery->sources, &std::optional<size_t>::has_value);
  // One from a savepoint should soon need that no more, even if no row comes.
  if (!writer_ || !(hasNewSource || recovery->rules.named)) return absl::OkStatus();
  std::vector<uint32_t> closed;
  HEADRACE_TRY(take(Reason::Start, closed));
  return hasNewSource ? writer_->await() : absl::OkStatus();
}

absl::Status JobCheckpoints::restore(const Recovery& recovery) {
  const stored::Checkpoint& checkpoint = recovery.checkpoint;
  Thawer memory;
  for (uint32_t stage = 0; stage < job_.spec.stages.size(); ++stage) {
    if (const stored::State* state = recovery.state(stage))
      job_.runner.state(stage).beginRestore(*state, memory);
  }
  const std::string log = recovery.folder.logPath(checkpoint.log.file);
  const absl::Status replayed = replayLog(log, checkpoint.log, memory);
  if (absl::IsDataLoss(replayed))
    return recovery.folder.damaged(checkpoint.number, log, std::string(replayed.message()));
  HEADRACE_TRY(replayed);
  for (uint32_t stage = 0; stage < job_.spec.stages.size(); ++stage) {
    if (const stored::State* state = recovery.state(stage)) job_.runner.state(stage).finishRestore(*state);
  }

  std::vector<std::optional<uint32_t>> turns(job_.spec.sources.size(), 0);
  for (uint32_t index = 0; index < turns.size(); ++index) {
    const stored::Source* source = recovery.source(index);
    if (source == nullptr) continue;
    turns[index] = source->turn;
    for (const auto& [split, record] : source->partialRecords)
      job_.unfinished[{index, split}].restore(record);
  }
  job_.agenda.resume(turns);
  job_.time.restore(recovery);
  return absl::OkStatus();
}

bool JobCheckpoints::isDue() const {
  if (!job_.options.savesState()) return false;
  if (writer_->hasFailed() || job_.output.isFull()) return true;
  return hasNews_ && Clock::now() - takenAt_ >= job_.options.commitInterval && !writer_->isBusy();
}

absl::Status JobCheckpoints::takeLast(bool finished) {
  if (finished) HEADRACE_TRY(writer_->abandon());
  std::vector<uint32_t> closed;
  HEADRACE_TRY(take(finished ? Reason::Finish : Reason::Stop, closed));
  return writer_->await();
}

absl::Status JobCheckpoints::take(Reason reason, std::vector<uint32_t>& closed) {
  HEADRACE_TRY(writer_->await());
  takenAt_ = Clock::now();
  hasNews_ = false;
  absl::StatusOr<Commit> commit =
      reason == Reason::Start ? Commit() : job_.output.seal(/*last=*/reason != Reason::Due, closed);
  if (!commit.ok()) return commit.status();
  // Nobody has seen the rows since the last checkpoint.
  if (job_.output.hasLostAllReaders()) return absl::OkStatus();

  ++plan_->head.number;
  plan_->head.finished = reason == Reason::Finish;
  stored::Checkpoint checkpoint = plan_->head;
  checkpoint.fingerprint = job_.spec.fingerprint;
  checkpoint.started = wasStarted_ || checkpoint.finished || job_.output.hasRead();
  checkpoint.keyGroups = job_.options.keyGroups;
  checkpoint.zone = zoneOffsets(TimeZone(job_.options.session.zone));  // a copy, since it caches
  checkpoint.sinks = plan_->tables.sinks;
  for (size_t index = 0; index < checkpoint.sinks.size(); ++index)
    checkpoint.sinks[index].position = job_.endpoints.sinks[index]->position();
  for (size_t index = 0; index < plan_->tables.sources.size(); ++index) {
    checkpoint.sources.emplace_back(plan_->tables.sources[index]).table.position =
        job_.endpoints.sources[index]->position();
  }
  Freezer pages = writer_->makeFreezer();
  pages.whole = pages.whole || checkpoint.finished;
  if (checkpoint.started && !checkpoint.finished) describeProgress(checkpoint, pages);
  writer_->start(std::move(checkpoint), std::move(pages), *std::move(commit));
  return absl::OkStatus();
}

void JobCheckpoints::describeProgress(stored::Checkpoint& checkpoint, Freezer& pages) const {
  for (uint32_t index = 0; index < checkpoint.sources.size(); ++index)
    checkpoint.sources[index].turn = job_.agenda.turnOf(index);
  for (const auto& [key, record] : job_.unfinished)
    checkpoint.sources[key.first].partialRecords[key.second] = record.freeze();
  job_.time.describe(checkpoint);
  for (uint32_t stage = 0; stage < job_.spec.stages.size(); ++stage) {
    if (job_.spec.stages[stage].state) checkpoint.states.push_back(job_.runner.state(stage).freeze(pages));
  }
}

}  // namespace headrace::rt
