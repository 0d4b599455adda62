// Turns equalities into keys, as find-join-keys does, in the joins FOR SYSTEM_TIME AS OF.
//
//   %1 = lookup %0 inner @t (id) giving (id) if (id = k + 1)  ->  %1 = project %0 (k, $key1 = k + 1)
//                                                                 %2 = lookup %1 inner @t ... on ($key1 = id)
//                                                                 %3 = project %2 (k, id)
//
// A temporal join takes just the equalities on the key of its versions, and must have them all: any other
// tests the version that holds, and must not choose it.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ir/passes/join_sides.h"
#include "ir/passes/passes.h"

namespace headrace::ir {
namespace {

/// The sides of a join with their keys as further columns, and what is left of its condition.
class KeyedSides {
 public:
  /// `takes` gets the right side of each equality.
  KeyedSides(const Node& node, const NodePtr& right, const ExprPtr& whole,
             const std::function<bool(const Expr&)>& takes)
      : node_(node) {
    const Node plain{.inputs = {node.inputs[0], right}};
    for (const int side : {0, 1})
      sides[side] = {makeColumns(plain.inputs[side]->schema), fieldNames(plain.inputs[side]->schema)};
    Exprs rest;
    for (const ExprPtr& test : conjunctsOf(whole)) {
      const std::optional<Equality> equality = keyOf(*test, plain);
      if (equality && takes(*overInput(equality->sides[1], plain, 1))) {
        keys.push_back({{add(0, overInput(equality->sides[0], plain, 0)),
                         add(1, overInput(equality->sides[1], plain, 1))},
                        equality->nullsMatch});
      } else {
        rest.push_back(test);
      }
    }
    left = makeNode(sides[0], {node.inputs[0]}, node.location);
    const Exprs tested = formerColumns(joinedSchema(left->schema, right->schema));
    if (!rest.empty()) condition = substituting(tested)(makeAnd(rest, whole->location));
  }

  /// The new join, with the columns of the old one.
  NodePtr withoutKeys(const NodePtr& join) const {
    return makeNode(Project{formerColumns(join->schema), fieldNames(node_.schema)}, {join}, node_.location);
  }

  std::array<Project, 2> sides;
  NodePtr left;
  std::vector<Join::Key> keys;
  ExprPtr condition;

 private:
  int add(int side, const ExprPtr& value) {
    if (value->kind == ExprKind::Column) return value->index;
    sides[side].values.push_back(value);
    sides[side].names.push_back(fmt::format("$key{}", keys.size() + 1));
    return sides[side].values.size() - 1;
  }

  Exprs formerColumns(const Schema& schema) const {
    Exprs columns = makeColumns(schema);
    columns.erase(columns.begin() + node_.input().schema.size(), columns.begin() + left->schema.size());
    columns.resize(node_.schema.size());
    return columns;
  }

  const Node& node_;
};

NodePtr withKeys(LookupJoin join, const Node& node) {
  const NodePtr table = makeNode(join.table, {makeNode(join.scan, {}, node.location)}, node.location);
  const KeyedSides keyed(node, table, join.condition, [](const Expr& /*value*/) { return true; });
  const Exprs values = join.table.values;
  join.table = keyed.sides[1];
  for (ExprPtr& value : join.table.values) value = substituting(values)(value);
  join.keys.insert(join.keys.end(), keyed.keys.begin(), keyed.keys.end());
  join.condition = keyed.condition;
  return keyed.withoutKeys(makeNode(std::move(join), {keyed.left}, node.location));
}

NodePtr withKeys(TemporalJoin join, const Node& node) {
  const NodePtr& versions = node.inputs[1];
  const KeyedSides keyed(node, versions, join.condition, [&](const Expr& value) {
    const bool isCast = value.kind == ExprKind::Call && value.function->name() == "CAST";
    const Expr& column = isCast ? *value.operands[0] : value;
    return column.kind == ExprKind::Column && std::erase(join.unmatched, column.index) != 0;
  });
  if (!join.unmatched.empty()) {
    throw Diagnostic(node.location,
                     fmt::format("a temporal join needs an equality on the whole key of its right "
                                 "side, but has none on '{}'",
                                 versions->schema[join.unmatched.front()].name));
  }
  join.keys.insert(join.keys.end(), keyed.keys.begin(), keyed.keys.end());
  join.condition = keyed.condition;
  return keyed.withoutKeys(makeNode(
      std::move(join), {keyed.left, makeNode(keyed.sides[1], {versions}, node.location)}, node.location));
}

}  // namespace

Plan findAsOfKeys(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(plan, [](const NodePtr& original, PlanRewriter& rewrite) {
    const NodePtr node = rewrite.descend(original);
    if (const auto* lookup = node->as<LookupJoin>()) return withKeys(*lookup, *node);
    return node->as<TemporalJoin>() != nullptr ? withKeys(*node->as<TemporalJoin>(), *node) : node;
  });
}

}  // namespace headrace::ir
