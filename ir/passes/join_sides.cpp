#include "ir/passes/join_sides.h"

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

}  // namespace headrace::ir
