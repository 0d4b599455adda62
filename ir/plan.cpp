#include "ir/plan.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace headrace::ir {
namespace {

void derive(Node& node) {
  if (const auto* scan = node.as<Scan>()) {
    node.schema = scan->columns;
    return;
  }
  if (const auto* values = node.as<Values>()) {
    node.schema = values->columns;
    return;
  }
  const Node& input = node.input();
  node.changes = input.changes;
  if (const auto* project = node.as<Project>()) {
    for (size_t i = 0; i < project->values.size(); ++i)
      node.schema.push_back({project->names[i], project->values[i]->type});
  } else if (const auto* aggregate = node.as<Aggregate>()) {
    for (const int key : aggregate->keys)
      node.schema.push_back({aggregate->names[node.schema.size()], input.schema[key].type});
    for (const ExprPtr& result : aggregate->results)
      node.schema.push_back({aggregate->names[node.schema.size()], result->type});
    node.changes = {aggregate->emit == Aggregate::Emit::Changes && !aggregate->results.empty(),
                    input.changes.retracts()};
  } else {
    node.schema = input.schema;
    for (const NodePtr& other : node.inputs) {
      node.changes = {node.changes.updates || other->changes.updates,
                      node.changes.deletes || other->changes.deletes};
      for (size_t i = 0; i < node.schema.size(); ++i) {
        const std::optional<Type> merged = mergeTypes(node.schema[i].type, other->schema[i].type);
        HEADRACE_CHECK(merged);
        node.schema[i].type = *merged;
      }
    }
  }
  if (node.as<Limit>() && node.changes.retracts())
    notSupportedYet(node.location, "LIMIT over rows that change");
}

void addInOrder(const Node& node, absl::flat_hash_set<const Node*>& seen, std::vector<const Node*>& order) {
  if (!seen.insert(&node).second) return;
  for (const NodePtr& input : node.inputs) addInOrder(*input, seen, order);
  order.push_back(&node);
}

}  // namespace

Schema accumulatorSchema(const std::vector<Accumulator>& accumulators, const Schema& input) {
  Schema schema;
  for (const Accumulator& accumulator : accumulators) {
    const bool counts = accumulator.kind == Accumulator::Kind::Count;
    schema.push_back(
        {fmt::format("${}", schema.size()),
         counts ? Type::bigint().notNull() : input[*accumulator.argument].type.withNullable(true)});
  }
  return schema;
}

NodePtr makeNode(Operator op, std::vector<NodePtr> inputs, const Location& location) {
  Node node{.op = std::move(op), .inputs = std::move(inputs), .location = location};
  for (const NodePtr& input : node.inputs) node.depth = std::max(node.depth, input->depth + 1);
  if (node.depth > kMaxPlanDepth) {
    throw Diagnostic(location, fmt::format("this query is more than {} operators deep", kMaxPlanDepth));
  }
  derive(node);
  return std::make_shared<const Node>(std::move(node));
}

std::vector<const Node*> nodesInOrder(const Plan& plan) {
  absl::flat_hash_set<const Node*> seen;
  std::vector<const Node*> order;
  for (const NodePtr& sink : plan.sinks) addInOrder(*sink, seen, order);
  return order;
}

}  // namespace headrace::ir
