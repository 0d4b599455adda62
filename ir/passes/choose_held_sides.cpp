// Moves the smaller input of a batch join to the right, which is the side that is held in memory.
//
//   %2 = join %few, %many final left if (a = b)  ->  %2 = join %many, %few final right if (a = b)
//                                                   %3 = project %2 (a, b)

#include <algorithm>
#include <utility>

#include "ir/passes/estimates.h"
#include "ir/passes/join_sides.h"

namespace headrace::ir {
namespace {

Join::Kind mirrored(Join::Kind kind) {
  using enum Join::Kind;
  for (const auto& [one, other] :
       {std::pair(Left, Right), {Semi, RightSemi}, {Anti, RightAnti}, {Mark, RightMark}}) {
    if (kind == one || kind == other) return kind == one ? other : one;
  }
  return kind;
}

NodePtr withSidesSwapped(const Node& node) {
  const NodePtr &left = node.inputs[0], &right = node.inputs[1];
  std::vector<int> places = countingFrom(right->schema.size(), left->schema.size());
  std::ranges::copy(countingFrom(0, right->schema.size()), std::back_inserter(places));

  Join join = *node.as<Join>();
  join.kind = mirrored(join.kind);
  for (Join::Key& key : join.keys) std::swap(key.columns[0], key.columns[1]);
  const Schema both = joinedSchema(right->schema, left->schema);
  Exprs columns;
  for (const int place : places) columns.push_back(makeColumn(both, place));
  if (join.condition) join.condition = substituting(columns)(join.condition);
  const NodePtr swapped = makeNode(join, {right, left}, node.location);
  return join.pairs() ? withColumns(swapped, places, node) : swapped;
}

}  // namespace

Plan chooseHeldSides(const Plan& plan, const PassContext& context) {
  Estimator estimate(context);
  return PlanRewriter::run(plan, [&](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    const auto* join = node->as<Join>();
    if (join == nullptr || join->emit != Join::Emit::Final || !estimate(original).known) return node;
    return estimate(original->inputs[0]).rows < estimate(original->inputs[1]).rows ? withSidesSwapped(*node)
                                                                                   : node;
  });
}

}  // namespace headrace::ir
