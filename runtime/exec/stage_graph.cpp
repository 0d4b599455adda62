#include "runtime/exec/stage_graph.h"

#include <algorithm>

namespace headrace::rt {

StageGraph::StageGraph(const JobSpec& spec)
    : spec_(spec),
      reach_(spec.stages.size()),
      sourceStages_(spec.sources.size()),
      feeders_(spec.stages.size()),
      needsMarks_(spec.stages.size()),
      wanted_(spec.stages.size(), true),
      channelWanted_(spec.channels, true) {
  for (uint32_t origin = 0; origin < spec.stages.size(); ++origin) {
    if (spec.stages[origin].input == StageSpec::Input::Source)
      sourceStages_[spec.stages[origin].source] = origin;
    std::vector<bool> fed(spec.channels);
    for (uint32_t index = origin; index < spec.stages.size(); ++index) {
      const StageSpec& stage = spec.stages[index];
      if (index != origin &&
          std::ranges::none_of(stage.inputs, [&](uint32_t channel) -> bool { return fed[channel]; }))
        continue;
      reach_[origin].push_back(index);
      if (stage.clock) needsMarks_[origin] = true;
      const std::vector<uint32_t>& outputs = spec.stages[origin].outputs;
      if (std::ranges::find_first_of(stage.inputs, outputs) != stage.inputs.end())
        feeders_[index].push_back(origin);
      for (const uint32_t channel : stage.outputs) fed[channel] = true;
    }
  }
}

std::vector<StageGraph::Sender> StageGraph::senders(uint32_t origin, uint32_t channel) const {
  std::vector<Sender> found;
  for (const uint32_t stage : reach_[origin]) {
    const std::vector<uint32_t>& outputs = spec_.stages[stage].outputs;
    for (uint32_t port = 0; port < outputs.size(); ++port) {
      if (outputs[port] == channel) found.push_back({stage, port});
    }
  }
  return found;
}

bool StageGraph::makesMarks(uint32_t stage) const {
  const StageSpec& spec = spec_.stages[stage];
  return needsMarks(stage) &&
         (spec.input == StageSpec::Input::Source || spec.drains != StageSpec::Drain::Nothing);
}

void StageGraph::satisfy(uint32_t stage) {
  wanted_[stage] = false;
  spreadDemand();
}

void StageGraph::closeSink(uint32_t sink) {
  channelWanted_[sink] = false;
  spreadDemand();
}

void StageGraph::spreadDemand() {
  for (size_t index = spec_.stages.size(); index-- > 0;) {
    const StageSpec& stage = spec_.stages[index];
    if (std::ranges::none_of(stage.outputs,
                             [&](uint32_t channel) -> bool { return channelWanted_[channel]; })) {
      wanted_[index] = false;
    }
    for (const uint32_t channel : stage.inputs) channelWanted_[channel] = wanted_[index];
  }
}

}  // namespace headrace::rt
