// Runs a job as a sequence of waves. A few waves are under way at once, and any worker takes any piece of
// work that is ready, under three rules which make the result independent of timing and threads:
//   - a block's rows flow on only when every block before it is known to have ended on a record;
//   - each owner of a stateful stage takes the waves in order;
//   - waves reach the sinks in order, and so do their errors.
// A checkpoint lets the waves that are under way end, so it needs to hold none of their rows.
#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "base/io.h"
#include "runtime/doorbell.h"
#include "runtime/exec/job.h"
#include "runtime/exec/job_checkpoints.h"
#include "runtime/exec/job_output.h"
#include "runtime/exec/job_time.h"
#include "runtime/exec/memory_watch.h"
#include "runtime/exec/stage_runner.h"
#include "runtime/exec/unfinished_record.h"

namespace headrace::rt {
namespace {

constexpr size_t kWavesPerWorker = 3;
// How long a job without input goes without looking at its sinks, its clocks and whether it should stop.
constexpr std::chrono::milliseconds kPatience{20};
constexpr std::chrono::milliseconds kPatienceAtDoorbell{100};

class Scheduler {
 public:
  Scheduler(const JobSpec& spec, const JobCode& code, Endpoints& endpoints, const RunOptions& options,
            JobControl& control)
      : spec_(spec),
        endpoints_(endpoints),
        options_(options),
        control_(control),
        bounded_(endsByItself(spec, endpoints)),
        graph_(spec),
        agenda_(spec, graph_),
        runner_(spec, code, endpoints, graph_, options),
        output_(spec, endpoints, options, control, bounded_),
        time_(spec, endpoints, graph_, options),
        checkpoints_({spec, options, endpoints, agenda_, runner_, time_, output_, unfinished_}),
        memory_(options.memoryBudget),
        turns_(spec.stages.size()) {
    for (uint32_t source = 0; source < spec.sources.size(); ++source) {
      rings_.push_back(endpoints.sources[source]->ringWhenReady(doorbell_));
    }
    for (uint32_t stage = 0; stage < turns_.size(); ++stage)
      turns_[stage].served.resize(runner_.owners(stage));
  }

  absl::Status run() {
    HEADRACE_TRY(runner_.loadLookups());
    HEADRACE_TRY(checkpoints_.begin());
    if (options_.checkpointing != nullptr) memory_.look();
    for (uint32_t source = 0; source < spec_.sources.size(); ++source) {
      if (std::vector<Mark> marks = time_.restoredMarks(source); !marks.empty())
        sendMarks(Wave::Kind::Resume, graph_.stageOfSource(source), std::move(marks));
    }
    {
      std::vector<std::jthread> others;
      for (uint32_t number = 1; number < options_.parallelism; ++number) {
        others.emplace_back([this, number] { work(number); });
      }
      work(0);
    }
    return result_->ok() ? conclude() : *result_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Turns {
    uint64_t issued = 0;
    uint64_t routed = 0;
    std::vector<uint64_t> served;  // by owner
  };

  absl::Status conclude() {
    std::vector<uint32_t> closed;
    const bool unfinished = stopped_ && bounded_;
    if (!unfinished || options_.savesState()) {
      HEADRACE_TRY(checkpoints_.areTaken() ? checkpoints_.takeLast(!stopped_) : output_.commit(true, closed));
      output_.reportAtEnd();
    }
    if (stopped_ && memory_.isExceeded()) return memory_.report(spec_, runner_);
    return unfinished ? absl::AbortedError("interrupted") : absl::OkStatus();
  }

  void work(uint32_t number) {
    Worker worker{.number = number};
    worker.frame.context.session = options_.session;
    Lock lock(mutex_);
    try {
      // Older waves come first, which keeps their rows in cache. Another worker's share comes last,
      // because its state is in that worker's cache.
      while (!result_) {
        if (control_.stop && bounded_ && !options_.savesState()) end(absl::AbortedError("interrupted"));
        const bool worked = result_ || retire(lock) || advance(lock, worker, false) ||
                            startWave(lock, worker) || advance(lock, worker, true);
        if (!worked) changed_.wait(lock);
      }
    } catch (const std::bad_alloc&) {
      if (!lock) lock.lock();
      end(absl::ResourceExhaustedError("out of memory"));
    }
  }

  // Runs slow work outside the lock. The caller then records that it is done, before it lets the lock go.
  template <typename Action>
  void unlocked(Lock& lock, Action action) {
    lock.unlock();
    changed_.notify_all();
    action();
    lock.lock();
  }

  void end(absl::Status status) {
    if (!result_) result_ = std::move(status);
    changed_.notify_all();
  }

  bool startWave(Lock& lock, Worker& worker) {
    if (claiming_ || waves_.size() >= kWavesPerWorker * options_.parallelism) return false;
    const bool stops = control_.stop || memory_.isExceeded();
    if (stops && !options_.savesState()) return endAfterWaves(/*stopped=*/true);
    const bool reading = !agenda_.sources().empty();
    if (const std::optional<uint32_t> stage = agenda_.nextClosing()) return closeTime(*stage);
    if (const std::optional<Agenda::Ending> ending = agenda_.nextEnding())
      return endInput(lock, worker, *ending);
    if (stops || !reading) return endAfterWaves(/*stopped=*/reading);
    return checkpoints_.isDue() ? takeCheckpoint() : startBlock(lock, worker);
  }

  bool endAfterWaves(bool stopped) {
    if (!waves_.empty()) return false;
    stopped_ = stopped;
    return end(absl::OkStatus()), true;
  }

  // The other workers have nothing to do meanwhile, so it keeps the lock.
  bool takeCheckpoint() {
    if (!waves_.empty()) return false;
    std::vector<uint32_t> closed;
    if (const absl::Status taken = checkpoints_.take(closed); !taken.ok()) end(taken);
    for (const uint32_t sink : closed) graph_.closeSink(sink);
    return true;
  }

  bool startBlock(Lock& lock, Worker& worker) {
    const std::deque<uint32_t>& live = agenda_.sources();
    // Waiting for input is for when all that was read has come out.
    const bool idle = dryPolls_ >= live.size();
    if (idle && !waves_.empty()) return false;
    if (idle && std::ranges::all_of(live, [&](uint32_t source) { return rings_[source]; }))
      return awaitDoorbell(lock), true;
    if (!time_.canChoose()) return false;
    if (time_.passesTurn(live)) return agenda_.tookTurn(false), true;
    const uint32_t source = live.front();
    time_.beforeClaim(source);
    const auto patience =
        std::chrono::milliseconds(idle ? std::max<int64_t>(kPatience.count() / live.size(), 1) : 0);
    std::unique_ptr<Wave> claimed = takeSpareWave();
    absl::StatusOr<Source::Poll> poll;
    std::vector<uint32_t> closed;
    claiming_ = true;
    unlocked(lock, [&] {
      const absl::Status tended = idle ? output_.tend(true, closed) : absl::OkStatus();
      poll = tended.ok() ? endpoints_.sources[source]->claim(claimed->block, patience) : tended;
    });
    claiming_ = false;
    for (const uint32_t sink : closed) graph_.closeSink(sink);
    if (!poll.ok()) return end(poll.status()), true;

    agenda_.tookTurn(*poll == Source::Poll::Ended);
    dryPolls_ = *poll == Source::Poll::NothingYet ? dryPolls_ + 1 : 0;
    const uint32_t origin = graph_.stageOfSource(source);
    if (time_.afterClaim(source, *poll, claimed->block))
      return finishOrigin(launch(std::move(claimed), Wave::Kind::Tick, origin)), true;
    if (*poll != Source::Poll::Ready) return spareWaves_.push_back(std::move(claimed)), true;

    Wave& wave = launch(std::move(claimed), Wave::Kind::Block, origin);
    unlocked(lock, [&] {
      const absl::Status loaded = endpoints_.sources[source]->load(wave.block);
      if (loaded.ok()) return runner_.runOrigin(worker, wave);
      originShare(wave).failure = loaded;
      wave.mended = true;
    });
    finishOrigin(wave);
    return true;
  }

  void awaitDoorbell(Lock& lock) {
    std::vector<uint32_t> closed;
    claiming_ = true;
    lock.unlock();  // wakes nobody, since there is nothing else to do
    const absl::Status tended = output_.tend(true, closed);
    if (tended.ok()) doorbell_->await(kPatienceAtDoorbell);
    lock.lock();
    claiming_ = false;
    dryPolls_ = 0;
    for (const uint32_t sink : closed) graph_.closeSink(sink);
    if (!tended.ok()) end(tended);
  }

  bool closeTime(uint32_t stage) {
    if (!waves_.empty()) return false;
    std::vector<Mark> marks = time_.nextClosingMarks(stage, runner_);
    if (marks.empty()) return agenda_.close(), true;
    return sendMarks(Wave::Kind::Closing, stage, std::move(marks)), true;
  }

  void sendMarks(Wave::Kind kind, uint32_t stage, std::vector<Mark> marks) {
    Wave& wave = launch(takeSpareWave(), kind, stage);
    wave.steps[stage].marks = std::move(marks);
    finishOrigin(wave);
  }

  // A stage's state is drained, and then freed, while no other wave is under way.
  bool endInput(Lock& lock, Worker& worker, Agenda::Ending ending) {
    const StageSpec& stage = spec_.stages[ending.stage];
    if (stage.drains == StageSpec::Drain::Nothing && stage.inputs.size() == 1)
      return agenda_.end(ending), true;
    if (slices_ && nextSlice_ < slices_->size() && graph_.wanted(ending.stage)) {
      Wave& wave = launch(takeSpareWave(), Wave::Kind::Drain, ending.stage);
      wave.drained = (*slices_)[nextSlice_++];
      unlocked(lock, [&] { runner_.runOrigin(worker, wave); });
      return finishOrigin(wave), true;
    }
    if (!waves_.empty()) return false;
    if (slices_ || !graph_.wanted(ending.stage)) {
      slices_.reset();
      runner_.finishEnding(ending);
      return agenda_.end(ending), true;
    }
    claiming_ = true;
    unlocked(lock, [&] { slices_ = runner_.beginEnding(ending); });
    claiming_ = false;
    nextSlice_ = 0;
    return true;
  }

  std::unique_ptr<Wave> takeSpareWave() {
    if (spareWaves_.empty()) return std::make_unique<Wave>();
    std::unique_ptr<Wave> wave = std::move(spareWaves_.back());
    spareWaves_.pop_back();
    return wave;
  }

  Wave& launch(std::unique_ptr<Wave> wave, Wave::Kind kind, uint32_t origin) {
    wave->phase = Wave::Phase::Starting;
    wave->origin = origin;
    wave->kind = kind;
    wave->now = time_.processingTime();
    wave->decoded = {};
    wave->mended = false;
    runner_.reset(*wave);
    checkpoints_.noteWave();
    for (const uint32_t stage : downstream(*wave)) wave->steps[stage].turn = turns_[stage].issued++;
    return *waves_.emplace_back(std::move(wave));
  }

  std::span<const uint32_t> downstream(const Wave& wave) const {
    return std::span(graph_.reach(wave.origin)).subspan(1);
  }
  static Share& originShare(Wave& wave) { return wave.steps[wave.origin].shares.front(); }
  uint32_t sourceOf(const Wave& wave) const { return spec_.stages[wave.origin].source; }
  UnfinishedRecords::key_type splitOf(const Wave& wave) const { return {sourceOf(wave), wave.block.split}; }

  void finishOrigin(Wave& finished) {
    finished.phase = Wave::Phase::Guessed;
    for (const auto& wave : waves_) {
      if (wave->phase == Wave::Phase::Guessed) confirm(*wave);
      if (wave->phase != Wave::Phase::Flowing) break;
    }
  }

  void confirm(Wave& wave) {
    if (wave.kind == Wave::Kind::Block) {
      const auto unfinished = unfinished_.find(splitOf(wave));
      if (unfinished != unfinished_.end() && !wave.mended) {
        wave.phase = Wave::Phase::Misguessed;
        return;
      }
      if (unfinished != unfinished_.end() && unfinished->second.empty()) unfinished_.erase(unfinished);
      if (wave.decoded.leftover != 0) unfinished_[splitOf(wave)].keep(wave.block, wave.decoded.leftover);
    }
    if (wave.kind == Wave::Kind::Block || wave.kind == Wave::Kind::Tick) time_.mark(wave);
    wave.steps[wave.origin].unfinished = 0;
    wave.phase = Wave::Phase::Flowing;
  }

  bool advance(Lock& lock, Worker& worker, bool anyOwner) {
    for (const auto& held : waves_) {
      Wave& wave = *held;
      if (wave.phase == Wave::Phase::Misguessed) return mend(lock, worker, wave), true;
      if (wave.phase != Wave::Phase::Flowing) break;
      for (const uint32_t stage : downstream(wave)) {
        if (wave.steps[stage].unfinished != 0 && advanceStep(lock, worker, wave, stage, anyOwner))
          return true;
      }
    }
    return false;
  }

  void mend(Lock& lock, Worker& worker, Wave& wave) {
    wave.phase = Wave::Phase::Starting;
    wave.mended = true;
    UnfinishedRecord& unfinished = unfinished_.at(splitOf(wave));
    unlocked(lock, [&] {
      unfinished.prependTo(wave.block);
      runner_.reset(wave);
      runner_.runOrigin(worker, wave);
    });
    finishOrigin(wave);
  }

  bool advanceStep(Lock& lock, Worker& worker, Wave& wave, uint32_t stage, bool anyOwner) {
    Step& step = wave.steps[stage];
    if (step.routing == Progress::Waiting) {
      const auto busy = [&](StageGraph::Sender sender) { return wave.steps[sender.stage].unfinished != 0; };
      for (const uint32_t channel : spec_.stages[stage].inputs) {
        if (std::ranges::any_of(graph_.senders(wave.origin, channel), busy)) return false;
      }
      if (graph_.needsMarks(stage) && turns_[stage].routed != step.turn) return false;
      step.routing = Progress::Running;
      unlocked(lock, [&] { runner_.routeTo(stage, wave); });
      step.routing = Progress::Done;
      ++turns_[stage].routed;
      return true;
    }
    if (step.routing != Progress::Done) return false;
    const bool stateless = spec_.stages[stage].input == StageSpec::Input::Merge;
    for (uint32_t owner = 0; owner < step.shares.size(); ++owner) {
      Share& share = step.shares[owner];
      uint64_t& served = turns_[stage].served[owner];
      if (share.progress != Progress::Waiting || (!stateless && served != step.turn)) continue;
      if (!step.inputs[owner].empty() || (spec_.stages[stage].clock && !step.marks.empty())) {
        if (!anyOwner && step.shares.size() > 1 && owner != worker.number) continue;
        share.progress = Progress::Running;
        unlocked(lock, [&] { runner_.runShare(worker, wave, stage, owner); });
      }
      share.progress = Progress::Done;
      ++served;
      --step.unfinished;
      return true;
    }
    return false;
  }

  bool retire(Lock& lock) {
    if (retiring_ || waves_.empty()) return false;
    Wave& wave = *waves_.front();
    const auto busy = [&](uint32_t stage) { return wave.steps[stage].unfinished != 0; };
    if (wave.phase != Wave::Phase::Flowing || std::ranges::any_of(downstream(wave), busy)) return false;

    absl::Status status;
    std::vector<uint32_t> closed;
    retiring_ = true;
    unlocked(lock, [&] { status = output_.write(wave, runner_, closed); });
    for (const uint32_t stage : graph_.reach(wave.origin)) {
      if (std::ranges::any_of(wave.steps[stage].shares, &Share::satisfied)) graph_.satisfy(stage);
    }
    if (status.ok()) status = firstFailure(wave);
    if (status.ok()) unlocked(lock, [&] { status = output_.tend(false, closed); });
    retiring_ = false;
    memory_.look();
    for (const uint32_t sink : closed) graph_.closeSink(sink);
    spareWaves_.push_back(std::move(waves_.front()));
    waves_.pop_front();
    if (!status.ok()) end(status);
    return true;
  }

  // A later stage can only have failed on a row that came before an earlier stage's failure. A stage that
  // is no longer wanted has failed on a row that the job did not need.
  absl::Status firstFailure(const Wave& wave) const {
    const std::vector<uint32_t>& reach = graph_.reach(wave.origin);
    for (size_t index = reach.size(); index-- > 0;) {
      const Share* first = nullptr;
      for (const Share& share : wave.steps[reach[index]].shares) {
        if (!share.failure.ok() && (first == nullptr || share.failedPosition < first->failedPosition))
          first = &share;
      }
      if (first != nullptr && graph_.wanted(reach[index])) return first->failure;
    }
    if (!wave.decoded.fault || !graph_.wanted(wave.origin)) return absl::OkStatus();
    return recordError(*endpoints_.sources[sourceOf(wave)], wave.block, *wave.decoded.fault);
  }

  const JobSpec& spec_;
  Endpoints& endpoints_;
  const RunOptions& options_;
  JobControl& control_;
  const bool bounded_;
  StageGraph graph_;
  Agenda agenda_;
  StageRunner runner_;
  JobOutput output_;
  JobTime time_;
  UnfinishedRecords unfinished_;
  JobCheckpoints checkpoints_;
  MemoryWatch memory_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<absl::Status> result_;
  std::deque<std::unique_ptr<Wave>> waves_;  // under way, oldest first
  std::vector<std::unique_ptr<Wave>> spareWaves_;
  size_t dryPolls_ = 0;  // in a row
  const std::shared_ptr<Doorbell> doorbell_ = std::make_shared<Doorbell>();
  std::vector<bool> rings_;  // by source
  bool claiming_ = false;
  bool retiring_ = false;
  bool stopped_ = false;
  std::vector<Turns> turns_;                  // by stage
  std::optional<std::vector<Slice>> slices_;  // of the input that is ending
  size_t nextSlice_ = 0;
};

}  // namespace

bool endsByItself(const JobSpec& spec, const Endpoints& endpoints) {
  std::vector<bool> endless(spec.channels);
  for (const StageSpec& stage : spec.stages) {
    const bool goesOn =
        stage.input == StageSpec::Input::Source
            ? !endpoints.sources[stage.source]->bounded()
            : std::ranges::any_of(stage.inputs, [&](uint32_t channel) -> bool { return endless[channel]; });
    for (const uint32_t channel : stage.outputs)
      endless[channel] = endless[channel] || (goesOn && !stage.limits);
  }
  return std::count(endless.begin(), endless.begin() + spec.sinks.size(), true) == 0;
}

absl::Status runJob(const JobSpec& spec, const JobCode& code, Endpoints& endpoints, const RunOptions& options,
                    JobControl& control) {
  return Scheduler(spec, code, endpoints, options, control).run();
}

}  // namespace headrace::rt
