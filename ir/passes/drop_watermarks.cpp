// Removes each Watermark that no operator after it waits for, so that filters reach the scan and the time
// need not be read.
//
//   %1 = watermark %0 for ts as (ts)
//   %2 = filter %1 (price > 100)      ->  %1 = filter %0 (price > 100)

#include <unordered_set>

#include "ir/nodes/rules.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {

Plan dropWatermarks(const Plan& plan, const PassContext& /*context*/) {
  std::unordered_set<const Node*> awaited;
  const std::vector<const Node*> order = nodesInOrder(plan);
  for (size_t index = order.size(); index-- > 0;) {
    const Node& node = *order[index];
    // A join of windows is known to wait for them only once its keys have been found.
    const bool waits =
        clockOf(node) == Clock::Event || (node.as<Windows>() != nullptr && node.as<Windows>()->time);
    if (!waits && !awaited.contains(&node)) continue;
    for (const NodePtr& input : node.inputs) awaited.insert(input.get());
  }
  return PlanRewriter::run(plan, [&](const NodePtr& node, PlanRewriter& rewrite) {
    const bool unused = node->as<Watermark>() != nullptr && !awaited.contains(node.get());
    return unused ? rewrite(node->inputs.front()) : rewrite.descend(node);
  });
}

}  // namespace headrace::ir
