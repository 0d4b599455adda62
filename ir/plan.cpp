#include "ir/plan.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "ir/keys.h"
#include "ir/nodes/rules.h"

namespace headrace::ir {
namespace {

void addInOrder(const Node& node, absl::flat_hash_set<const Node*>& seen, std::vector<const Node*>& order) {
  if (!seen.insert(&node).second) return;
  for (const NodePtr& input : node.inputs) addInOrder(*input, seen, order);
  order.push_back(&node);
}

}  // namespace

NodePtr makeNode(Operator op, std::vector<NodePtr> inputs, const Location& location) {
  Node node{.op = std::move(op), .inputs = std::move(inputs), .location = location};
  for (const NodePtr& input : node.inputs) node.depth = std::max(node.depth, input->depth + 1);
  if (node.depth > kMaxPlanDepth) {
    throw Diagnostic(location, fmt::format("this query is more than {} operators deep", kMaxPlanDepth));
  }
  const OperatorRules& rules = rulesOf(node.op);
  HEADRACE_CHECK(rules.takes(node.inputs.size()));
  rules.derive(node);
  node.times.resize(node.schema.size());
  node.keys = deriveKeys(node);
  return std::make_shared<const Node>(std::move(node));
}

std::vector<const Node*> nodesInOrder(const Plan& plan) {
  absl::flat_hash_set<const Node*> seen;
  std::vector<const Node*> order;
  for (const NodePtr& sink : plan.sinks) addInOrder(*sink, seen, order);
  return order;
}

}  // namespace headrace::ir
