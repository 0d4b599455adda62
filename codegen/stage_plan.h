#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/plan.h"
#include "runtime/job_spec.h"

namespace headrace::codegen {

/// An optimized plan cut into stages. Each starts at a Scan, Values, join or any other reader's Exchange, and
/// runs up to the next exchanges and sinks.
class StagePlan {
 public:
  struct Stage {
    const ir::Node* root;
    std::vector<const ir::Node*> nodes;  // after the root, each after its input
  };

  explicit StagePlan(ir::Plan plan);

  const ir::Plan& plan() const { return plan_; }
  const std::vector<Stage>& stages() const { return stages_; }
  /// The Scan or Values behind each of the job's sources. Its sinks are the plan's.
  const std::vector<const ir::Node*>& sources() const { return sources_; }
  /// The LookupJoin behind each of its lookups.
  const std::vector<const ir::Node*>& lookups() const { return lookups_; }
  /// Once for each time that a node has this one as an input.
  const std::vector<const ir::Node*>& readers(const ir::Node& node) const { return readers_.at(&node); }
  /// Of a Sink or an Exchange.
  uint32_t channel(const ir::Node& node) const { return channels_.at(&node); }

  /// The job's tables, with their options as the script has them, and its stages. Generating the code
  /// fills in the rest. The state of a `restorable` plan gets its meaning.
  rt::JobSpec describe(bool restorable = false) const;
  /// For `explain --emit stages`.
  std::string toString() const;

 private:
  void collect(const ir::Node& node, std::vector<const ir::Node*>& nodes) const;

  ir::Plan plan_;
  std::vector<Stage> stages_;
  std::vector<const ir::Node*> sources_;
  std::vector<const ir::Node*> lookups_;
  std::unordered_map<const ir::Node*, std::vector<const ir::Node*>> readers_;
  std::unordered_map<const ir::Node*, uint32_t> channels_;
};

}  // namespace headrace::codegen
