// Turns the equalities in a join's condition into keys, so that partners are found by hash.
//
//   %2 = join %0, %1 changes inner if (a = b + 1 and a < c)  ->  %2 = project %1 (b, c, $key = b + 1)
//                                                               %3 = join %0, %2 changes inner on (a = $key)
//                                                               if (a < c) %4 = project %3 (a, b, c)
//
// Keys are equal when their bits are, as in Flink's joins, so both sides are cast to one type.

#include <algorithm>
#include <array>
#include <utility>

#include "ir/passes/join_sides.h"
#include "ir/passes/passes.h"
#include "ir/typing.h"

namespace headrace::ir {
namespace {

NodePtr withKeys(const NodePtr& node) {
  Operator op = node->op;
  Join& join = node->as<Join>() != nullptr ? std::get<Join>(op) : std::get<IntervalJoin>(op).join;
  const size_t keysBefore = join.keys.size();
  std::array<Project, 2> inputs;
  for (const int side : {0, 1})
    inputs[side] = {makeColumns(node->inputs[side]->schema), fieldNames(node->inputs[side]->schema)};
  Exprs rest;
  for (const ExprPtr& test : conjunctsOf(join.condition)) {
    const std::optional<Equality> equality = keyOf(*test, *node);
    if (!equality) {
      rest.push_back(test);
      continue;
    }
    Join::Key& key = join.keys.emplace_back(Join::Key{.nullsMatch = equality->nullsMatch});
    for (const int side : {0, 1}) {
      const ExprPtr value = overInput(equality->sides[side], *node, side);
      key.columns[side] = value->kind == ExprKind::Column ? value->index : inputs[side].values.size();
      if (value->kind == ExprKind::Column) continue;
      inputs[side].values.push_back(value);
      inputs[side].names.push_back("$key" + std::to_string(join.keys.size()));
    }
  }
  if (join.keys.size() == keysBefore) return node;

  const NodePtr left = makeNode(inputs[0], {node->inputs[0]}, node->location);
  const NodePtr right = makeNode(inputs[1], {node->inputs[1]}, node->location);
  // The columns that there were before, among those that have the keys after each side's.
  const auto formerColumns = [&](const Schema& schema, size_t count, int firstSide) {
    Exprs columns = makeColumns(schema);
    columns.erase(columns.begin() + node->inputs[firstSide]->schema.size(),
                  columns.begin() + inputs[firstSide].values.size());
    columns.resize(count);
    return columns;
  };
  const Exprs tested = formerColumns(joinedSchema(left->schema, right->schema),
                                     node->inputs[0]->schema.size() + node->inputs[1]->schema.size(), 0);
  join.condition = rest.empty() ? nullptr : substituting(tested)(makeAnd(rest, join.condition->location));
  const NodePtr keyed = makeNode(op, {left, right}, node->location);
  const int firstSide = join.pairs() || join.keep(0) != Join::Keep::None ? 0 : 1;
  return makeNode(
      Project{formerColumns(keyed->schema, node->schema.size(), firstSide), fieldNames(node->schema)},
      {keyed}, node->location);
}

}  // namespace

Plan findJoinKeys(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(plan, [](const NodePtr& original, PlanRewriter& rewrite) {
    const NodePtr node = rewrite.descend(original);
    return node->as<Join>() != nullptr || node->as<IntervalJoin>() != nullptr ? withKeys(node) : node;
  });
}

}  // namespace headrace::ir
