#include "ir/passes/join_sides.h"

#include <algorithm>
#include <utility>

namespace headrace::ir {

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
