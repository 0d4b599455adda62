#include "runtime/exec/stage_graph.h"

#include <algorithm>

namespace headrace::rt {

StageGraph::StageGraph(const JobSpec& spec)
    : spec_(spec),
      reach_(spec.stages.size()),
      sourceStages_(spec.sources.size()),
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
