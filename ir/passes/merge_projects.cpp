// Makes one projection of two, and drops a projection that changes nothing.
//
//   %1 = project %0 (a = x + 1, y)
//   %2 = project %1 (b = a * 2, y, z = y)  ->  %1 = project %0 (b = (x + 1) * 2, y, z = y)
//
// Two stay apart when a computed value is read twice, so no work is repeated and nothing grows. One that
// renames is not dropped, since its names may be the user's. Nothing is merged into an aggregate's results:
// Flink emits a change whenever those change, even if a projection then hides the difference.

#include <algorithm>
#include <utility>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

bool canMerge(const Project& outer, const Project& inner) {
  std::vector<int> reads(inner.values.size());
  for (const ExprPtr& value : outer.values) {
    if (!canSubstitute(*value, inner.values)) return false;
    forEachRead(*value, [&](int column) { ++reads[column]; });
  }
  for (size_t i = 0; i < reads.size(); ++i) {
    if (reads[i] > 1 && !isFree(*inner.values[i])) return false;
  }
  return true;
}

NodePtr merged(const Node& outer) {
  Project project = *outer.as<Project>();
  ExprRewriter substitute = substituting(outer.input().as<Project>()->values);
  for (ExprPtr& value : project.values) value = substitute(value);
  return makeNode(std::move(project), outer.input().inputs, outer.location);
}

bool isIdentity(const Node& node) {
  int next = 0;
  return node.schema == node.input().schema &&
         std::ranges::all_of(node.as<Project>()->values, [&](const ExprPtr& value) {
           return value->kind == ExprKind::Column && value->index == next++;
         });
}

}  // namespace

Plan mergeProjects(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(plan, [](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    if (node->as<Project>() == nullptr) return node;
    while (node->input().as<Project>() != nullptr && !rewrite.isShared(node->inputs.front()) &&
           canMerge(*node->as<Project>(), *node->input().as<Project>())) {
      node = merged(*node);
    }
    return isIdentity(*node) ? node->inputs.front() : node;
  });
}

}  // namespace headrace::ir
