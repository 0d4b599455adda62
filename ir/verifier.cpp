#include "ir/verifier.h"

#include <fmt/core.h>

#include "ir/nodes/rules.h"

namespace headrace::ir {
namespace {

void require(bool holds, const Expr& expr, const char* rule) {
  if (!holds) throw Diagnostic(expr.location, rule);
}

bool holdsValueOf(const Constant& value, TypeKind kind) {
  if (kind == TypeKind::Boolean) return std::holds_alternative<bool>(value);
  if (isFloating(kind)) return std::holds_alternative<double>(value);
  if (kind == TypeKind::Decimal) return std::holds_alternative<__int128>(value);
  if (isText(kind) || isBinary(kind) || isCollection(kind) || kind == TypeKind::Variant ||
      kind == TypeKind::Keyword)
    return std::holds_alternative<std::string>(value);
  if (kind == TypeKind::Timestamp || kind == TypeKind::TimestampLtz)
    return std::holds_alternative<TimestampValue>(value);
  return kind != TypeKind::Null && kind < TypeKind::Array && std::holds_alternative<int64_t>(value);
}

void requireBoolean(const Expr& expr) {
  if (expr.type.kind() == TypeKind::Boolean) return;
  throw Diagnostic(expr.location, fmt::format("a condition must be BOOLEAN, not {}", expr.type.toString()));
}

}  // namespace

// The functions that make expressions derive their types. What is left is what those take on trust.
void verifyExpr(const Expr& expr, const Schema& input) {
  for (const ExprPtr& operand : expr.operands) verifyExpr(*operand, input);
  switch (expr.kind) {
    case ExprKind::Column:
      require(static_cast<size_t>(expr.index) < input.size() && input[expr.index].type == expr.type, expr,
              "the input has no such column of this type");
      break;
    case ExprKind::Literal:
      require(isNullLiteral(expr) || holdsValueOf(expr.value, expr.type.kind()), expr,
              "a literal's value must be of its type");
      break;
    case ExprKind::Call:
      require(expr.function->gives(expr.type.kind()) && acceptsOperands(*expr.function, expr.operands), expr,
              "a call must have its function's types");
      break;
    case ExprKind::Field:
      require(expr.operands.front()->type.kind() == TypeKind::Row, expr, "only a ROW has fields");
      break;
    case ExprKind::And:
    case ExprKind::Or:
      for (const ExprPtr& operand : expr.operands) requireBoolean(*operand);
      break;
    case ExprKind::Case:
      for (size_t i = 0; i + 1 < expr.operands.size(); i += 2) requireBoolean(*expr.operands[i]);
      break;
    case ExprKind::MakeRow:
    case ExprKind::Coalesce:
    case ExprKind::IsNull:
    case ExprKind::Try: break;
  }
}

void verifyCondition(const Expr& condition, const Schema& input) {
  verifyExpr(condition, input);
  requireBoolean(condition);
}

void verify(const Plan& plan) {
  for (const NodePtr& sink : plan.sinks)
    require(sink->as<Sink>() != nullptr, *sink, "a plan must end in sinks");
  for (const Node* node : nodesInOrder(plan)) {
    for (const NodePtr& input : node->inputs)
      require(input->as<Sink>() == nullptr, *node, "a sink cannot be read");
    const bool needsOldRows =
        node->as<Aggregate>() || node->as<TopN>() || node->as<Join>() || node->as<Union>();
    for (const NodePtr& input : node->inputs)
      require(!needsOldRows || !input->changes.upserts, *node, "upserts must be normalized first");
    if (const auto check = rulesOf(node->op).check) check(*node);
  }
}

}  // namespace headrace::ir
