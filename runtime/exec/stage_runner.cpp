#include "runtime/exec/stage_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/state/sort_items.h"

namespace headrace::rt {
namespace {

constexpr size_t kSliceEntries = 8192;
constexpr uint32_t kScratchSparseness = 8;  // small enough to stay in cache all the same

/// A split stays if its filters fail, so that it is a row that fails the job, or none.
void pruneSplits(Source& source, StageFunction prune, const Session& session) {
  Frame frame;
  frame.context.session = session;
  source.prune([&](const Block& block) {
    frame.block = &block;
    frame.satisfied = false;
    frame.fault.reset();
    frame.context.beginInputRow();
    prune(&frame);
    return frame.satisfied;
  });
}

}  // namespace

absl::Status recordError(const Source& source, const Block& block, const RecordFault& fault) {
  return absl::InvalidArgumentError(
      fmt::format("{}: error: {}", source.locate(block, fault.offset), fault.message));
}

absl::Status failureOf(const JobSpec& spec, const Frame& frame) {
  const ErrorSite& site = spec.sites[frame.fault->site];
  std::string report = fmt::format("{}: error: {}\n{}", site.place.empty() ? "headrace" : site.place,
                                   frame.context.error(), site.excerpt);
  report.pop_back();
  return absl::InvalidArgumentError(report);
}

StageRunner::StageRunner(const JobSpec& spec, const JobCode& code, const Endpoints& endpoints,
                         const StageGraph& graph, const RunOptions& options)
    : spec_(spec),
      endpoints_(endpoints),
      graph_(graph),
      cutoffs_(spec.channels),
      lookups_(spec, code, endpoints, options) {
  for (const auto& sink : endpoints.sinks) encoders_.push_back(sink->encoder());
  stages_.reserve(spec.stages.size());
  for (size_t index = 0; index < spec.stages.size(); ++index) {
    const StageSpec& described = spec.stages[index];
    Stage& stage =
        stages_.emplace_back(described, pool_, options.keyGroups, options.parallelism, options.savesState());
    stage.run = reinterpret_cast<StageFunction>(code(fmt::format("stage{}", index)));
    if (described.drains != StageSpec::Drain::Nothing)
      stage.drain = reinterpret_cast<StageFunction>(code(fmt::format("drain{}", index)));
    if (described.prunes) {
      const auto prune = reinterpret_cast<StageFunction>(code(fmt::format("prune{}", index)));
      pruneSplits(*endpoints.sources[described.source], prune, options.session);
    }
    if (described.fires) stage.fire = reinterpret_cast<StageFunction>(code(fmt::format("fire{}", index)));
    if (graph.needsMarks(index)) stage.watermark.emplace(graph.feeders(index).size());
  }
}

uint32_t StageRunner::sideFreedBy(Agenda::Ending ending) const {
  return spec_.stages[ending.stage].inputs.size() - 1 - ending.input;
}

std::vector<Slice> StageRunner::beginEnding(Agenda::Ending ending) {
  const StageSpec& stage = spec_.stages[ending.stage];
  // After a restore, an input ends a second time.
  if (stage.drains == StageSpec::Drain::Nothing || stages_[ending.stage].ended[ending.input]) return {};
  const uint32_t side = sideFreedBy(ending);
  std::vector<Slice> slices;
  for (uint32_t number = 0; KeyGroup & group : stages_[ending.stage].groups[side]) {
    if (stage.drains == StageSpec::Drain::SortedItems) sortItems(group);
    for (size_t begin = 0; begin < group.arrivals.size(); begin += kSliceEntries) {
      slices.push_back({side, number, begin, std::min(begin + kSliceEntries, group.arrivals.size())});
    }
    ++number;
  }
  // An aggregate without keys has a row even for no input.
  if (slices.empty() && stage.input == StageSpec::Input::Single) slices.push_back({side, 0, 0, 0});
  return slices;
}

void StageRunner::finishEnding(Agenda::Ending ending) {
  Stage& stage = stages_[ending.stage];
  stage.ended[ending.input] = true;
  if (!spec_.stages[ending.stage].clock) stage.freeSide(sideFreedBy(ending));
}

void StageRunner::reset(Wave& wave) const {
  wave.steps.resize(stages_.size());
  for (const uint32_t stage : graph_.reach(wave.origin)) {
    Step& step = wave.steps[stage];
    step.routing = Progress::Waiting;
    step.marks.clear();
    step.idle = false;
    step.unfinished = owners(stage);
    step.inputs.resize(owners(stage));
    for (Records<InputRow>& rows : step.inputs) rows.clear();
    step.shares.resize(owners(stage));
    for (Share& share : step.shares) {
      share = {.outputs = std::move(share.outputs)};
      share.outputs.resize(spec_.stages[stage].outputs.size());
      for (Batch& batch : share.outputs) batch.clear();
    }
  }
}

void StageRunner::runOrigin(Worker& worker, Wave& wave) {
  Frame& frame = worker.frame;
  Stage& stage = stages_[wave.origin];
  Share& share = wave.steps[wave.origin].shares.front();
  begin(wave.origin, wave, frame, share);
  if (wave.kind == Wave::Kind::Drain) {
    frame.drained = wave.drained;
    call(stage.drain, wave.origin, frame);
    return end(frame, share);
  }
  const uint32_t source = spec_.stages[wave.origin].source;
  worker.decoders.resize(endpoints_.sources.size());
  std::unique_ptr<Decoder>& decoder = worker.decoders[source];
  if (!decoder) decoder = endpoints_.sources[source]->makeDecoder();
  std::fill_n(wave.block.bytes.reserve(0), kSlack, 0);
  decoder->outcome = {};
  decoder->begin(wave.block);
  frame.block = &wave.block;
  frame.decoder = decoder.get();
  frame.rises = &wave.rises;
  wave.rises.clear();
  call(stage.run, wave.origin, frame);
  end(frame, share);
  decoder->end();
  wave.decoded = std::move(decoder->outcome);
}

std::vector<const Batch*> StageRunner::batchesFor(const Wave& wave, uint32_t channel) const {
  std::vector<const Batch*> batches;
  for (const auto [stage, port] : graph_.senders(wave.origin, channel)) {
    for (const Share& share : wave.steps[stage].shares) {
      if (!share.outputs[port].rows().empty()) batches.push_back(&share.outputs[port]);
    }
  }
  return batches;
}

void StageRunner::routeTo(uint32_t stage, Wave& wave) {
  if (stages_[stage].watermark) combineMarks(stage, wave);
  const std::vector<uint32_t>& channels = spec_.stages[stage].inputs;
  std::vector<const Batch*> senders = batchesFor(wave, channels.front());
  const size_t ofFirst = senders.size();
  if (channels.size() > 1) std::ranges::copy(batchesFor(wave, channels.back()), std::back_inserter(senders));
  route(senders, ofFirst, stages_[stage].groups[0].size(), wave.steps[stage].inputs, wave.steps[stage].marks);
}

void StageRunner::combineMarks(uint32_t stage, Wave& wave) {
  const std::vector<uint32_t>&feeders = graph_.feeders(stage), &reach = graph_.reach(wave.origin);
  std::vector<StageWatermark::News> news;
  for (uint32_t sender = 0; sender < feeders.size(); ++sender) {
    const uint32_t feeder = feeders[sender];
    if (!std::ranges::binary_search(reach, feeder) || (graph_.makesMarks(feeder) && feeder != wave.origin))
      continue;
    const Step& step = wave.steps[feeder];
    std::span<const Mark> marks = step.marks;
    // What follows a failure would close windows that lack rows.
    for (const Share& share : step.shares) {
      if (!share.failure.ok())
        marks = {marks.begin(), std::ranges::lower_bound(marks, share.failedPosition, {}, &Mark::position)};
    }
    news.push_back({sender, marks, spec_.stages[feeder].holdsBack, step.idle});
  }
  stages_[stage].watermark->combine(news, wave.kind == Wave::Kind::Closing, wave.steps[stage].marks);
  wave.steps[stage].idle = stages_[stage].watermark->isIdle();
}

void StageRunner::runShare(Worker& worker, Wave& wave, uint32_t stage, uint32_t owner) {
  Frame& frame = worker.frame;
  Step& step = wave.steps[stage];
  Share& share = step.shares[owner];
  begin(stage, wave, frame, share);
  frame.rows = step.inputs[owner].all();
  if (spec_.stages[stage].clock) {
    runBetweenMarks(stage, step, stages_[stage].times[owner], frame, share);
  } else {
    call(stages_[stage].run, stage, frame);
  }
  end(frame, share);
}

void StageRunner::runBetweenMarks(uint32_t stage, const Step& step, OwnTime& time, Frame& frame,
                                  Share& share) const {
  std::span<const InputRow> rest = frame.rows;
  const auto runBefore = [&](uint32_t position) {
    frame.rows = {rest.begin(), std::ranges::upper_bound(rest, position, {}, &InputRow::position)};
    rest = rest.subspan(frame.rows.size());
    if (!frame.rows.empty() && !frame.fault) call(stages_[stage].run, stage, frame);
  };
  const auto beginFiring = [&](int64_t due) {
    for (Batch& batch : share.outputs) batch.beginFiring(due);
  };
  frame.timers = &time.timers;
  frame.watermark = time.watermark;
  for (const Mark& mark : step.marks) {
    // After a restore, the marks may have to catch up.
    if (mark.clock != spec_.stages[stage].clock || mark.time <= time.watermark) continue;
    runBefore(mark.position);
    frame.watermark = time.watermark = mark.time;
    frame.duePosition = mark.position;
    while (const std::optional<TimerQueue::Due> due =
               frame.fault ? std::nullopt : time.timers.takeDue(mark.time)) {
      frame.due = *due;
      time.fired += due->timers.size();
      beginFiring(due->time);
      call(stages_[stage].fire, stage, frame);
      beginFiring(kNoWatermark);
    }
  }
  runBefore(Mark::kAfterAllRows);
}

uint64_t StageRunner::timersFired() const {
  uint64_t fired = 0;
  for (const Stage& stage : stages_) {
    for (const OwnTime& time : stage.times) fired += time.fired;
  }
  return fired;
}

int64_t StageRunner::firstTimerAfter(int64_t time, StageSpec::Clock clock, uint32_t origin) const {
  int64_t first = kEndOfTime;
  for (const uint32_t stage : graph_.reach(origin)) {
    if (spec_.stages[stage].clock != clock) continue;
    for (const OwnTime& own : stages_[stage].times)
      first = std::min(first, own.timers.firstAfter(time).value_or(first));
  }
  return first;
}

void StageRunner::begin(uint32_t stage, const Wave& wave, Frame& frame, Share& share) {
  while (frame.scratch.size() < spec_.stages[stage].scratchTables)
    frame.scratch.emplace_back(pool_, 1, kScratchSparseness);
  for (const int side : {0, 1}) {
    frame.groups[side] = stages_[stage].groups[side];
    frame.ended[side] = stages_[stage].ended[side];
  }
  frame.time.reset();
  lookups_.beginRun(frame);
  frame.outputs = share.outputs.data();
  frame.cutoffs = cutoffs_.data();
  frame.encoders = encoders_.data();
  frame.fault.reset();
  frame.satisfied = false;
  frame.late = {};
  frame.context.processingTime = wave.now;
}

void StageRunner::call(StageFunction function, uint32_t stage, Frame& frame) const {
  for (KeyGroup& group : std::span(frame.scratch).first(spec_.stages[stage].scratchTables)) clear(group);
  frame.terms.clear();
  function(&frame);
}

void StageRunner::end(Frame& frame, Share& share) const {
  frame.context.arena.trim();
  share.late = frame.late;
  share.satisfied = frame.satisfied;
  if (frame.fault) {
    share.failure = failureOf(spec_, frame);
    share.failedPosition = frame.fault->position;
  }
}

}  // namespace headrace::rt
