// Reads a large file once for each use, where it feeds both inputs of a batch join.
//
//   %0 = scan @lines (id, price)              %0 = scan @lines (id, price)
//   %1 = aggregate %0 final (max(price))  ->  %1 = aggregate %0 final (max(price))
//   %2 = join %0, %1 final inner              %2 = scan @lines (id, price)
//                                             %3 = join %2, %1 final inner
//
// With one scan, both inputs come at once and the join has to hold them both. Reading again costs less, and
// each scan then gets filters and columns of its own.

#include <algorithm>
#include <set>
#include <unordered_map>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

constexpr double kMostHeldRows = 10'000;

using Scans = std::set<const Node*>;

Scans scansOnBothSides(const Plan& plan, const PassContext& context) {
  std::unordered_map<const Node*, Scans> below;
  Scans found;
  for (const Node* node : nodesInOrder(plan)) {
    const auto* join = node->as<Join>();
    Scans& own = below[node];
    if (node->as<Scan>() != nullptr) own.insert(node);
    for (const NodePtr& input : node->inputs) {
      for (const Node* scan : below[input.get()]) {
        if (!own.insert(scan).second && join != nullptr && join->emit == Join::Emit::Final)
          found.insert(scan);
      }
    }
  }
  std::erase_if(found, [&](const Node* scan) {
    const std::optional<TableSize> size = context.measure(*scan->as<Scan>()->table);
    return !size || !size->canReread || size->rows <= kMostHeldRows;
  });
  return found;
}

/// A copy of a chain of filters and projections over one of the scans. Null for any other node.
NodePtr copyOfChain(const Node& node, const Scans& scans) {
  if (scans.contains(&node)) return makeNode(node.op, {}, node.location);
  if ((node.as<Filter>() == nullptr && node.as<Project>() == nullptr) || !isPure(node)) return nullptr;
  const NodePtr input = copyOfChain(node.input(), scans);
  return input ? makeNode(node.op, {input}, node.location) : nullptr;
}

}  // namespace

Plan rereadFiles(const Plan& plan, const PassContext& context) {
  const Scans scans = context.measure ? scansOnBothSides(plan, context) : Scans();
  if (scans.empty()) return plan;
  return PlanRewriter::run(plan, [&](const NodePtr& node, PlanRewriter& rewrite) {
    std::vector<NodePtr> inputs;
    for (const NodePtr& input : node->inputs) {
      const NodePtr copy = copyOfChain(*input, scans);
      inputs.push_back(copy ? copy : rewrite(input));
    }
    return withInputs(node, std::move(inputs));
  });
}

}  // namespace headrace::ir
