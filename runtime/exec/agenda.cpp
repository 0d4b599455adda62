#include "runtime/exec/agenda.h"

#include <algorithm>

namespace headrace::rt {

Agenda::Agenda(const JobSpec& spec, const StageGraph& graph)
    : spec_(spec), graph_(graph), openSenders_(spec.channels), receivers_(spec.channels) {
  for (const uint32_t source : spec.readFirst) later_.push_back({source});
  later_.emplace_back();
  for (uint32_t index = 0; index < spec.stages.size(); ++index) {
    const StageSpec& stage = spec.stages[index];
    if (stage.input == StageSpec::Input::Source && std::ranges::count(spec.readFirst, stage.source) == 0) {
      later_.back().push_back(stage.source);
    }
    for (const uint32_t channel : stage.outputs) ++openSenders_[channel];
    for (uint32_t input = 0; input < stage.inputs.size(); ++input)
      receivers_[stage.inputs[input]] = Ending{index, input};
    openInputs_.push_back(stage.inputs.size());
  }
}

const std::deque<uint32_t>& Agenda::sources() {
  for (;;) {
    while (!live_.empty() && !graph_.wanted(graph_.stageOfSource(live_.front()))) tookTurn(true);
    if (!live_.empty() || later_.empty()) return live_;
    live_ = std::move(later_.front());
    later_.pop_front();
  }
}

void Agenda::tookTurn(bool ended) {
  const uint32_t source = live_.front();
  live_.pop_front();
  ended ? finish(graph_.stageOfSource(source)) : live_.push_back(source);
}

std::optional<uint32_t> Agenda::turnOf(uint32_t source) const {
  const auto waits = [&](const std::deque<uint32_t>& later) {
    return std::ranges::count(later, source) != 0;
  };
  const auto turn = std::ranges::find(live_, source);
  if (turn == live_.end() && std::ranges::none_of(later_, waits)) return std::nullopt;
  return turn - live_.begin();
}

void Agenda::resume(const std::vector<std::optional<uint32_t>>& turns) {
  for (std::deque<uint32_t>& sources : later_) {
    std::ranges::sort(sources, {}, [&](uint32_t source) { return std::pair(turns[source], source); });
    for (; !sources.empty() && !turns[sources.front()]; sources.pop_front())
      finish(graph_.stageOfSource(sources.front()));
  }
}

std::optional<uint32_t> Agenda::nextClosing() {
  return closings_.empty() ? std::nullopt : std::optional(closings_.front());
}

void Agenda::close() { closings_.pop_front(); }

std::optional<Agenda::Ending> Agenda::nextEnding() {
  return endings_.empty() ? std::nullopt : std::optional(endings_.front());
}

void Agenda::end(Ending ending) {
  endings_.pop_front();
  if (--openInputs_[ending.stage] == 0) finish(ending.stage);
}

void Agenda::finish(uint32_t stage) {
  if (graph_.makesMarks(stage)) closings_.push_back(stage);
  for (const uint32_t channel : spec_.stages[stage].outputs) {
    if (--openSenders_[channel] == 0 && receivers_[channel]) endings_.push_back(*receivers_[channel]);
  }
}

}  // namespace headrace::rt
