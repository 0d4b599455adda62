#include "runtime/exec/stage_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/state/ordered_map.h"

namespace headrace::rt {
namespace {

constexpr size_t kSliceEntries = 8192;
constexpr uint32_t kStateSparseness = 2;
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

StageRunner::StageRunner(const JobSpec& spec, const JobCode& code, const Endpoints& endpoints,
                         const StageGraph& graph, const RunOptions& options)
    : spec_(spec), endpoints_(endpoints), graph_(graph), stages_(spec.stages.size()) {
  for (const auto& sink : endpoints.sinks) encoders_.push_back(sink->encoder());
  for (size_t index = 0; index < stages_.size(); ++index) {
    const StageSpec& described = spec.stages[index];
    Stage& stage = stages_[index];
    stage.run = reinterpret_cast<StageFunction>(code(fmt::format("stage{}", index)));
    if (described.drains != StageSpec::Drain::Nothing)
      stage.drain = reinterpret_cast<StageFunction>(code(fmt::format("drain{}", index)));
    if (described.prunes) {
      const auto prune = reinterpret_cast<StageFunction>(code(fmt::format("prune{}", index)));
      pruneSplits(*endpoints.sources[described.source], prune, options.session);
    }
    const uint32_t groups = described.input == StageSpec::Input::Hash ? options.keyGroups : 1;
    stage.owners = std::min(options.parallelism, groups);
    for (size_t side = 0; side < described.inputs.size(); ++side)
      stage.groups[side].assign(groups, KeyGroup(pool_, described.stateTables, kStateSparseness));
  }
}

uint32_t StageRunner::sideFreedBy(Agenda::Ending ending) const {
  return spec_.stages[ending.stage].inputs.size() - 1 - ending.input;
}

std::vector<Slice> StageRunner::beginEnding(Agenda::Ending ending) {
  const StageSpec& stage = spec_.stages[ending.stage];
  if (stage.drains == StageSpec::Drain::Nothing) return {};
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
  for (KeyGroup& group : stage.groups[sideFreedBy(ending)]) {
    group.heap.giveBack();
    group = KeyGroup(pool_, group.tables.size(), kStateSparseness);
  }
}

void StageRunner::reset(Wave& wave) const {
  wave.steps.resize(stages_.size());
  for (const uint32_t stage : graph_.reach(wave.origin)) {
    Step& step = wave.steps[stage];
    step.routing = Progress::Waiting;
    step.unfinished = owners(stage);
    step.inputs.resize(owners(stage));
    for (std::vector<InputRow>& rows : step.inputs) rows.clear();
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
  if (wave.drained) {
    frame.drained = *wave.drained;
    call(stage.drain, wave.origin, frame, share);
    return;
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
  call(stage.run, wave.origin, frame, share);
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

void StageRunner::routeTo(uint32_t stage, Wave& wave) const {
  const std::vector<uint32_t>& channels = spec_.stages[stage].inputs;
  std::vector<const Batch*> senders = batchesFor(wave, channels.front());
  const size_t ofFirst = senders.size();
  if (channels.size() > 1) std::ranges::copy(batchesFor(wave, channels.back()), std::back_inserter(senders));
  route(senders, ofFirst, stages_[stage].groups[0].size(), wave.steps[stage].inputs);
}

void StageRunner::runShare(Worker& worker, Wave& wave, uint32_t stage, uint32_t owner) {
  worker.frame.rows = wave.steps[stage].inputs[owner];

  call(stages_[stage].run, stage, worker.frame, wave.steps[stage].shares[owner]);
}

void StageRunner::call(StageFunction function, uint32_t stage, Frame& frame, Share& share) {
  const uint32_t scratchTables = spec_.stages[stage].scratchTables;
  while (frame.scratch.size() < scratchTables) frame.scratch.emplace_back(pool_, 1, kScratchSparseness);
  for (KeyGroup& group : std::span(frame.scratch).first(scratchTables)) clear(group);
  for (const int side : {0, 1}) {
    frame.groups[side] = stages_[stage].groups[side];
    frame.ended[side] = stages_[stage].ended[side];
  }
  frame.terms.clear();
  frame.outputs = share.outputs.data();
  frame.encoders = encoders_.data();
  frame.fault.reset();
  frame.satisfied = false;

  function(&frame);

  frame.context.arena.trim();
  share.satisfied = frame.satisfied;
  if (frame.fault) {
    const ErrorSite& site = spec_.sites[frame.fault->site];
    std::string report = fmt::format("{}: error: {}\n{}", site.place.empty() ? "headrace" : site.place,
                                     frame.context.error(), site.excerpt);
    report.pop_back();
    share.failure = absl::InvalidArgumentError(report);
    share.failedPosition = frame.fault->position;
  }
}

}  // namespace headrace::rt
