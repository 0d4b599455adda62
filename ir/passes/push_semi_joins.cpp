// Moves a batch semi or anti join below the inner joins that feed it, as far as it then tests no more rows.
//
//   %3 = join %lines, %orders final inner if (line = id)      %3 = join %orders, %large final semi if (id =
//   big) %4 = join %3, %large final semi if (id = big)         ->  %4 = join %lines, %3 final inner if (line
//   = id)

#include <algorithm>
#include <utility>

#include "ir/passes/estimates.h"
#include "ir/passes/join_sides.h"

namespace headrace::ir {
namespace {

/// Two estimates that differ by less are the same but for rounding.
constexpr double kTolerance = 1.01;

bool canMove(const Node& node) {
  const auto* join = node.as<Join>();
  return join != nullptr && join->emit == Join::Emit::Final && join->keys.empty() && join->condition &&
         (join->kind == Join::Kind::Semi || join->kind == Join::Kind::Anti) && isPure(*join->condition) &&
         !mayFail(*join->condition);
}

struct Mover {
  const Node& semi;
  PlanRewriter& rewrite;
  Estimator& estimate;

  /// Those of `rows` that the join keeps. `places` says where they have each column of its left input.
  NodePtr keptOf(const NodePtr& rows, std::vector<int> places) const {
    if (rewrite.isShared(rows)) return joined(rows, places);
    if (picksColumns(*rows)) {
      for (int& place : places) place = place < 0 ? place : rows->as<Project>()->values[place]->index;
      return withInputs(rows, {keptOf(rows->inputs.front(), std::move(places))});
    }
    for (int side = 0; side < 2 && isPlainInnerJoin(*rows); ++side) {
      const int first = side == 0 ? 0 : rows->inputs[0]->schema.size();
      const int end = first + rows->inputs[side]->schema.size();
      if (std::ranges::any_of(places,
                              [&](int place) { return place >= 0 && (place < first || place >= end); }) ||
          estimate(rows->inputs[side]).rows > estimate(rows).rows * kTolerance) {
        continue;
      }
      for (int& place : places) place -= first;
      std::vector<NodePtr> inputs = rows->inputs;
      inputs[side] = keptOf(inputs[side], std::move(places));
      return withInputs(rows, std::move(inputs));
    }
    return joined(rows, places);
  }

  NodePtr joined(const NodePtr& rows, const std::vector<int>& places) const {
    const Schema both = joinedSchema(rows->schema, semi.inputs[1]->schema);
    Exprs columns;
    for (const int place : places) columns.push_back(place < 0 ? nullptr : makeColumn(both, place));
    for (size_t column = rows->schema.size(); column < both.size(); ++column)
      columns.push_back(makeColumn(both, column));
    Join join = *semi.as<Join>();
    join.condition = substituting(columns)(join.condition);
    return makeNode(std::move(join), {rows, semi.inputs[1]}, semi.location);
  }
};

}  // namespace

Plan pushSemiJoins(const Plan& plan, const PassContext& context) {
  Estimator estimate(context);
  return PlanRewriter::run(plan, [&](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    if (!canMove(*node) || !estimate(node).known) return node;
    // Negative for a column that the condition does not read.
    std::vector<int> places(node->input().schema.size(), -1);
    forEachRead(*node->as<Join>()->condition, [&](int column) {
      if (column < std::ssize(places)) places[column] = column;
    });
    return Mover{*node, rewrite, estimate}.keptOf(node->inputs.front(), std::move(places));
  });
}

}  // namespace headrace::ir
