#include "runtime/exec/stage_runner.h"

#include <fmt/core.h>

#include <algorithm>

namespace headrace::rt {
namespace {

constexpr uint32_t kStateSparseness = 2;
constexpr uint32_t kScratchSparseness = 8;  // small enough to stay in cache all the same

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
    if (described.drains) stage.drain = reinterpret_cast<StageFunction>(code(fmt::format("drain{}", index)));
    const uint32_t groups = described.input == StageSpec::Input::Hash ? options.keyGroups : 1;
    stage.owners = std::min(options.parallelism, groups);
    stage.groups.assign(groups, KeyGroup(pool_, described.stateTables, kStateSparseness));
  }
}

std::vector<uint32_t> StageRunner::groupsToDrain(uint32_t stage) const {
  // An aggregate without keys has a row even for no input.
  if (spec_.stages[stage].input == StageSpec::Input::Single) return {0};
  std::vector<uint32_t> filled;
  for (uint32_t group = 0; group < stages_[stage].groups.size(); ++group) {
    if (!stages_[stage].groups[group].arrivals.empty()) filled.push_back(group);
  }
  return filled;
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
  if (wave.drainedGroup) {
    frame.groups = std::span(stage.groups).subspan(*wave.drainedGroup, 1);
    call(stage.drain, wave.origin, frame, share);
    return;
  }
  const uint32_t source = spec_.stages[wave.origin].from;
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
  route(batchesFor(wave, spec_.stages[stage].from), stages_[stage].groups.size(), wave.steps[stage].inputs);
}

void StageRunner::runShare(Worker& worker, Wave& wave, uint32_t stage, uint32_t owner) {
  worker.frame.rows = wave.steps[stage].inputs[owner];
  worker.frame.groups = stages_[stage].groups;
  call(stages_[stage].run, stage, worker.frame, wave.steps[stage].shares[owner]);
}

void StageRunner::call(StageFunction function, uint32_t stage, Frame& frame, Share& share) {
  const uint32_t scratchTables = spec_.stages[stage].scratchTables;
  while (frame.scratch.size() < scratchTables) frame.scratch.emplace_back(pool_, 1, kScratchSparseness);
  for (KeyGroup& group : std::span(frame.scratch).first(scratchTables)) clear(group);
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
