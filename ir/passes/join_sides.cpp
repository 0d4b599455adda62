#include "ir/passes/join_sides.h"

#include <algorithm>
#include <utility>

#include "ir/typing.h"

namespace headrace::ir {
namespace {

bool testsForNull(const Expr& test, const Expr& value) {
  const bool isCast =
      value.kind == ExprKind::Call && value.function->name() == "CAST" && !value.function->returnsNull;
  return test.kind == ExprKind::IsNull &&
         (sameExpr(*test.operands[0], value) || (isCast && testsForNull(test, *value.operands[0])));
}

/// a = b, or that with "a IS NULL AND b IS NULL" as its alternative.
std::optional<Equality> equalityOf(const Expr& test) {
  if (isEquals(test)) return Equality{{test.operands[0], test.operands[1]}};
  if ((test.kind != ExprKind::Or && test.kind != ExprKind::Coalesce) || test.operands.size() != 2)
    return std::nullopt;
  const Expr& equals = *test.operands[0];
  const Exprs& nulls = test.operands[1]->operands;
  if (!isEquals(equals) || test.operands[1]->kind != ExprKind::And || nulls.size() != 2) return std::nullopt;
  for (const int first : {0, 1}) {
    if (testsForNull(*nulls[first], *equals.operands[0]) &&
        testsForNull(*nulls[1 - first], *equals.operands[1])) {
      return Equality{{equals.operands[0], equals.operands[1]}, true};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> onlySide(const Expr& expr, const Node& join) {
  bool reads[2] = {};
  forEachRead(expr, [&](int column) { reads[column >= std::ssize(join.input().schema)] = true; });
  return reads[0] == reads[1] ? std::nullopt : std::optional<int>(reads[1]);
}

ExprPtr overInput(const ExprPtr& expr, const Node& join, int side) {
  const int first = side == 0 ? 0 : join.input().schema.size();
  return ExprRewriter([&](const ExprPtr& part, ExprRewriter& self) {
    return part->kind == ExprKind::Column
               ? makeColumn(join.inputs[side]->schema, part->index - first, part->location)
               : self.descend(part);
  })(expr);
}

std::optional<Equality> keyOf(const Expr& test, const Node& join) {
  std::optional<Equality> key = isPure(test) ? equalityOf(test) : std::nullopt;
  if (!key) return std::nullopt;
  if (onlySide(*key->sides[0], join) == 1) std::swap(key->sides[0], key->sides[1]);
  const std::optional<Type> type = commonType(std::array{key->sides[0]->type, key->sides[1]->type});
  if (onlySide(*key->sides[0], join) != 0 || onlySide(*key->sides[1], join) != 1 || !type ||
      !type->fields().empty())
    return std::nullopt;
  for (ExprPtr& side : key->sides) {
    if (!mergeTypes(side->type, *type)) side = cast(side, *type, side->location);
  }
  return key;
}

Exprs conjunctsOf(const ExprPtr& condition) {
  if (!condition) return {};
  if (condition->kind != ExprKind::And) return {condition};
  Exprs all;
  for (const ExprPtr& operand : condition->operands) {
    for (ExprPtr& part : conjunctsOf(operand)) all.push_back(std::move(part));
  }
  return all;
}

bool isPlainInnerJoin(const Node& node) {
  const auto* join = node.as<Join>();
  return join != nullptr && join->kind == Join::Kind::Inner && join->keys.empty() &&
         (!join->condition || isPure(*join->condition));
}

bool picksColumns(const Node& node) {
  const auto isColumn = [](const ExprPtr& value) { return value->kind == ExprKind::Column; };
  return node.as<Project>() != nullptr && std::ranges::all_of(node.as<Project>()->values, isColumn);
}

NodePtr withColumns(const NodePtr& input, const std::vector<int>& columns, const Node& like) {
  Project project{.names = fieldNames(like.schema)};
  for (const int column : columns) project.values.push_back(makeColumn(input->schema, column));
  return makeNode(std::move(project), {input}, like.location);
}

EqualColumns::EqualColumns(const Exprs& tests) {
  const auto classOf = [&](const Expr& column) {
    std::shared_ptr<std::vector<int>>& own = classes_[column.index];
    return own ? own : own = std::make_shared<std::vector<int>>(1, column.index);
  };
  for (const ExprPtr& test : tests) {
    if (!isEquals(*test) || test->operands[0]->kind != ExprKind::Column ||
        test->operands[1]->kind != ExprKind::Column)
      continue;
    const auto kept = classOf(*test->operands[0]), joining = classOf(*test->operands[1]);
    if (kept == joining) continue;
    for (const int column : *joining) {
      kept->push_back(column);
      classes_[column] = kept;
    }
  }
}

std::span<const int> EqualColumns::to(int column) const {
  const auto found = classes_.find(column);
  return found == classes_.end() ? std::span<const int>() : *found->second;
}

}  // namespace headrace::ir
