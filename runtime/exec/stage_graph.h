#pragma once

#include <cstdint>
#include <vector>

#include "runtime/job_spec.h"

namespace headrace::rt {

/// How a job's stages and sinks are connected, and which of them still want rows.
class StageGraph {
 public:
  struct Sender {
    uint32_t stage;
    uint32_t port;
  };

  explicit StageGraph(const JobSpec& spec);

  /// A stage, then every stage that its rows can reach, in order.
  const std::vector<uint32_t>& reach(uint32_t origin) const { return reach_[origin]; }
  /// Those among `reach(origin)` that write to a channel.
  std::vector<Sender> senders(uint32_t origin, uint32_t channel) const;
  uint32_t stageOfSource(uint32_t source) const { return sourceStages_[source]; }

  /// The stages that write to any of a stage's inputs.
  const std::vector<uint32_t>& feeders(uint32_t stage) const { return feeders_[stage]; }
  /// Whether it has a clock, or its rows can reach a stage that has.
  bool needsMarks(uint32_t stage) const { return needsMarks_[stage]; }
  /// Whether it sends marks of its own. One that drains has rows to send after its inputs' last mark.
  bool makesMarks(uint32_t stage) const;

  /// False once nothing that the stage could emit would reach a sink, as after a LIMIT.
  bool wanted(uint32_t stage) const { return wanted_[stage]; }
  bool sinkOpen(uint32_t sink) const { return channelWanted_[sink]; }
  void satisfy(uint32_t stage);
  void closeSink(uint32_t sink);

 private:
  void spreadDemand();

  const JobSpec& spec_;
  std::vector<std::vector<uint32_t>> reach_;
  std::vector<uint32_t> sourceStages_;
  std::vector<std::vector<uint32_t>> feeders_;
  std::vector<bool> needsMarks_;
  std::vector<bool> wanted_;
  std::vector<bool> channelWanted_;
};

}  // namespace headrace::rt
