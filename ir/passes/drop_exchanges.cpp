// Drops an exchange whose rows are with the owners of their keys already.
//
//   %2 = top %1 changes 3 by (k) order (x)         %2 = top %1 changes 3 by (k) order (x)
//   %3 = exchange %2 hash (k)                  ->  %3 = aggregate %2 changes by (k) (total = sum(x))
//   %4 = aggregate %3 changes by (k) (total = sum(x))
//
// The two operators then share a stage and its key groups. So both must answer each row at once: a stage has
// only one drain and one set of timers, and a join frees its key groups early.

#include <optional>
#include <vector>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

template <typename Op>
bool answersAtOnce(const Op* op) {
  return op != nullptr && op->emit == Op::Emit::Changes && !op->ttl && !op->merges;
}

/// Whether the node's stage has dealt its rows by just these of its columns.
bool isDealtBy(const Node& node, std::vector<int> columns) {
  if (node.as<Filter>() != nullptr) return isDealtBy(node.input(), std::move(columns));
  if (const auto* project = node.as<Project>()) {
    for (int& column : columns) {
      if (project->values[column]->kind != ExprKind::Column) return false;
      column = project->values[column]->index;
    }
    return isDealtBy(node.input(), std::move(columns));
  }
  if (answersAtOnce(node.as<TopN>())) return columns == node.as<TopN>()->keys;
  return answersAtOnce(node.as<Aggregate>()) && columns == countingFrom(0, node.as<Aggregate>()->keys.size());
}

}  // namespace

Plan dropExchanges(const Plan& plan, const PassContext& context) {
  if (context.restorable) return plan;
  return PlanRewriter::run(plan, [](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    if (!answersAtOnce(node->as<Aggregate>()) && !answersAtOnce(node->as<TopN>())) return node;
    const auto* exchange = node->input().as<Exchange>();
    return exchange != nullptr && isDealtBy(node->input().input(), exchange->keys)
               ? withInputs(node, node->input().inputs)
               : node;
  });
}

}  // namespace headrace::ir
