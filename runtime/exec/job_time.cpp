#include "runtime/exec/job_time.h"

#include <algorithm>
#include <utility>

namespace headrace::rt {
namespace {

using JobClock = StageSpec::Clock;

constexpr int64_t kMillisBetweenTicks = 10;
constexpr int64_t kMillisBetweenLooks = 500;
// An input that never catches up must not starve the others.
constexpr uint32_t kMostTurnsPassed = 1024;
constexpr uint64_t kTimersPerClosingWave = 16'384;
constexpr int64_t kLongestStride = int64_t{1} << 50;

}  // namespace

JobTime::JobTime(const JobSpec& spec, Endpoints& endpoints, const StageGraph& graph,
                 const RunOptions& options)
    : spec_(spec),
      endpoints_(endpoints),
      graph_(graph),
      options_(options),
      usesProcessingTime_(std::ranges::count(spec.stages, JobClock::Processing, &StageSpec::clock) != 0),
      inputs_(spec.sources.size()),
      pacer_(spec.sources.size()),
      waiting_(options.note) {
  for (uint32_t source = 0; source < inputs_.size(); ++source) {
    const uint32_t stage = graph.stageOfSource(source);
    const bool batch = options.session.queryTime.has_value();  // in which no row is late
    if (batch || !spec.stages[stage].hasWatermark || !graph.needsMarks(stage)) continue;
    const auto [interval, idleTimeout] = options.watermarkRules(spec.sources[source]);
    inputs_[source].watermark.emplace(interval.count(), idleTimeout.count());
    learnSplits(source);
  }
}

int64_t JobTime::now() { return now_ = std::max(now_, options_.session.clock()); }

std::optional<int64_t> JobTime::processingTime() {
  return usesProcessingTime_ ? std::optional(now()) : std::nullopt;
}

void JobTime::learnSplits(uint32_t source) {
  const std::span<const uint32_t> known = endpoints_.sources[source]->splits();
  inputs_[source].watermark->learnSplits(known, now());
  pacer_.learnSplits(source, known);
}

bool JobTime::passesTurn(const std::deque<uint32_t>& live) {
  Input& input = inputs_[live.front()];
  const auto lags = [&](uint32_t other) { return !inputs_[other].dry && pacer_.lags(other, live.front()); };
  const bool passes =
      input.watermark && input.turnsPassed < kMostTurnsPassed && std::ranges::any_of(live, lags);
  input.turnsPassed = passes ? input.turnsPassed + 1 : 0;
  return passes;
}

void JobTime::beforeClaim(uint32_t source) {
  if (const std::optional<uint32_t> split = pacer_.laggingSplit(source))
    endpoints_.sources[source]->prefer(*split);
}

bool JobTime::afterClaim(uint32_t source, Source::Poll poll, const Block& block) {
  Input& input = inputs_[source];
  input.dry = poll != Source::Poll::Ready;
  input.live = input.live || poll == Source::Poll::NothingYet;
  if (input.watermark) learnSplits(source);
  if (input.watermark && poll == Source::Poll::Ready) {
    input.watermark->claimed(block.split, now_);
    pacer_.claimed(source, block.split, block.last);
    input.hasNews = true;
  }
  if (poll != Source::Poll::NothingYet || !graph_.needsMarks(graph_.stageOfSource(source))) return false;
  lookForLaggards();
  const bool timed = usesProcessingTime_ || (input.watermark && input.watermark->hasIdleTimeout());
  if (!std::exchange(input.hasNews, false) && !(timed && now() - kMillisBetweenTicks >= input.tickedAt))
    return false;
  input.tickedAt = now_;
  return true;
}

void JobTime::lookForLaggards() {
  if (now() - kMillisBetweenLooks < lookedAt_) return;
  lookedAt_ = now_;
  std::vector<WaitingNotes::Table> tables;
  for (uint32_t source = 0; source < inputs_.size(); ++source) {
    if (const auto& watermark = inputs_[source].watermark)
      tables.push_back(
          {spec_.sources[source], *endpoints_.sources[source], *watermark, inputs_[source].live});
  }
  waiting_.look(tables, now_);
}

void JobTime::mark(Wave& wave) {
  if (!graph_.needsMarks(wave.origin)) return;
  const uint32_t source = spec_.stages[wave.origin].source;
  Step& step = wave.steps[wave.origin];
  const bool failed = wave.decoded.fault || !step.shares.front().failure.ok();
  if (std::optional<TableWatermark>& watermark = inputs_[source].watermark) {
    if (wave.kind == Wave::Kind::Block) {
      watermark->read(wave.block.split, wave.rises.marks(), wave.block.last && !failed, step.marks);
      pacer_.read(source, wave.block.split, watermark->of(wave.block.split));
    } else {
      watermark->ranDry(inputs_[source].tickedAt, step.marks);
    }
    step.idle = watermark->isIdle();
  }
  if (wave.now && !failed) step.marks.push_back({*wave.now - 1, Mark::kAfterAllRows, JobClock::Processing});
}

void JobTime::describe(stored::Checkpoint& checkpoint) const {
  checkpoint.processingTime = now_;
  checkpoint.pace = pacer_.freeze();
  for (size_t source = 0; source < inputs_.size(); ++source) {
    checkpoint.sources[source].turnsPassed = inputs_[source].turnsPassed;
    if (inputs_[source].watermark) inputs_[source].watermark->describe(checkpoint.sources[source]);
  }
}

void JobTime::restore(const Recovery& recovery) {
  now_ = std::max(now_, recovery.checkpoint.processingTime);
  bool sameSources = recovery.checkpoint.sources.size() == inputs_.size();
  for (size_t index = 0; index < inputs_.size(); ++index) {
    sameSources = sameSources && recovery.sources[index] == index;
    const stored::Source* source = recovery.source(index);
    if (source == nullptr || !inputs_[index].watermark) continue;
    inputs_[index].turnsPassed = source->turnsPassed;
    inputs_[index].hasNews = true;
    inputs_[index].watermark->restore(*source);
  }
  if (sameSources) pacer_.restore(recovery.checkpoint.pace);
}

std::vector<Mark> JobTime::restoredMarks(uint32_t source) const {
  const std::optional<TableWatermark>& watermark = inputs_[source].watermark;
  if (!watermark || watermark->emitted() == 0) return {};
  return {{watermark->emitted(), Mark::kAfterAllRows, JobClock::Event}};
}

std::vector<Mark> JobTime::nextClosingMarks(uint32_t stage, const StageRunner& runner) {
  auto& [reached, stride, firedBefore] = closing_;
  const uint64_t fired = runner.timersFired() - std::exchange(firedBefore, runner.timersFired());
  stride = fired < kTimersPerClosingWave ? std::min(2 * stride, kLongestStride) : (stride + 1) / 2;
  std::vector<Mark> marks;
  for (const JobClock clock : {JobClock::Event, JobClock::Processing}) {
    int64_t& time = reached[static_cast<size_t>(clock)];
    if (time == kEndOfTime) continue;
    const int64_t next = runner.firstTimerAfter(time, clock, stage);
    time = next > kEndOfTime - stride ? kEndOfTime : next + stride;
    marks.push_back({time, Mark::kAfterAllRows, clock});
  }
  if (marks.empty()) closing_ = {.firedBefore = runner.timersFired()};
  return marks;
}

}  // namespace headrace::rt
