// Computes what does not depend on the row, and drops what cannot affect the result.
//
//   project %0 (a = x * (2 + 3), b = coalesce(null, y, 0, z))  ->  project %0 (a = x * 5, b = coalesce(y, 0))
//   filter %0 (1 < 2 or x > 0)                                 ->  %0
//
// A call that fails stays, since it is an error only if a row reaches it. An expression keeps its kind; it
// may become NOT NULL, or a shorter string. A filter that is never TRUE stays as it is.

#include <algorithm>
#include <utility>

#include "ir/encoding.h"
#include "ir/nodes/rules.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

/// A longer string is cheaper to compute than to carry through code generation.
constexpr size_t kMaxFoldedBytes = 64 << 10;
/// But so much is cheaper than the code that passes one operand.
constexpr size_t kBytesPerOperand = 1 << 10;

bool isLiteral(const ExprPtr& expr) { return expr->kind == ExprKind::Literal; }

bool canEvaluate(const Expr& call, const PassContext& context) {
  return context.evaluate && isPure(call) &&
         (call.function->effects == Effects::Pure || context.knowsSession) &&
         std::ranges::all_of(call.operands, [](const ExprPtr& operand) { return isConstant(*operand); });
}

ExprPtr foldCall(const ExprPtr& call, const PassContext& context) {
  for (size_t i = 0; i < call->operands.size(); ++i) {
    if (isNullLiteral(*call->operands[i]) && !call->function->parameter(i).acceptsNull)
      return makeNull(call->type);
  }
  std::optional<Constant> value = canEvaluate(*call, context) ? context.evaluate(*call) : std::nullopt;
  const auto* text = value ? std::get_if<std::string>(&*value) : nullptr;
  if (!value ||
      (text != nullptr && text->size() > kMaxFoldedBytes + kBytesPerOperand * call->operands.size()))
    return call;
  return makeConstant(call->type, *std::move(value), call->location);
}

ExprPtr foldTry(const ExprPtr& expr, const PassContext& context) {
  const ExprPtr& call = expr->operands.front();
  if (!call->function->mayFail) return call;
  return canEvaluate(*call, context) && !context.evaluate(*call) ? makeNull(expr->type) : expr;
}

ExprPtr foldField(const ExprPtr& expr) {
  const Expr& row = *expr->operands.front();
  if (isNullLiteral(row)) return makeNull(expr->type);
  return row.kind == ExprKind::MakeRow ? row.operands[expr->index] : expr;
}

ExprPtr foldConnective(const ExprPtr& expr) {
  const bool decisive = expr->kind == ExprKind::Or;
  Exprs kept;
  for (const ExprPtr& operand : expr->operands) {
    if (isBooleanLiteral(*operand, decisive)) return operand;
    if (operand->kind == expr->kind) {
      kept.insert(kept.end(), operand->operands.begin(), operand->operands.end());
    } else if (!isBooleanLiteral(*operand, !decisive)) {
      kept.push_back(operand);
    }
  }
  if (std::ranges::all_of(kept, isLiteral) && !kept.empty()) return kept.front();  // all are NULL
  return withOperands(expr, std::move(kept));
}

ExprPtr foldCase(const ExprPtr& expr) {
  const Exprs& operands = expr->operands;
  Exprs kept;
  size_t i = 0;
  for (; i + 1 < operands.size() && !isBooleanLiteral(*operands[i], true); i += 2) {
    if (!isLiteral(operands[i])) kept.insert(kept.end(), {operands[i], operands[i + 1]});
  }
  kept.push_back(operands[std::min(i + 1, operands.size() - 1)]);
  return withOperands(expr, std::move(kept));
}

ExprPtr foldCoalesce(const ExprPtr& expr) {
  Exprs kept;
  for (const ExprPtr& operand : expr->operands) {
    if (!isNullLiteral(*operand)) kept.push_back(operand);
    if (!operand->type.nullable()) break;
  }
  return kept.empty() ? makeNull(expr->type) : withOperands(expr, std::move(kept));
}

ExprPtr foldIsNull(const ExprPtr& expr) {
  const Expr& operand = *expr->operands.front();
  return isNullLiteral(operand) || !operand.type.nullable() ? makeBoolean(isNullLiteral(operand)) : expr;
}

/// Looks only at the top of an expression whose operands are folded.
ExprPtr simplify(const ExprPtr& expr, const PassContext& context) {
  switch (expr->kind) {
    case ExprKind::Call: return foldCall(expr, context);
    case ExprKind::Try: return foldTry(expr, context);
    case ExprKind::Field: return foldField(expr);
    case ExprKind::And:
    case ExprKind::Or: return foldConnective(expr);
    case ExprKind::Case: return foldCase(expr);
    case ExprKind::Coalesce: return foldCoalesce(expr);
    case ExprKind::IsNull: return foldIsNull(expr);
    case ExprKind::Column:
    case ExprKind::Literal:
    case ExprKind::MakeRow: break;
  }
  return expr;
}

/// Whether it has the same kind and field names.
bool canStandFor(const Type& simpler, const Type& original) {
  return simpler.kind() == original.kind() && mergeTypes(simpler, original) == original;
}

ExprPtr fold(const ExprPtr& expr, const PassContext& context) {
  ExprPtr simpler = simplify(expr, context);
  if (simpler == expr) return expr;
  if (isLiteral(simpler)) return makeLiteral(expr->type, simpler->value, expr->location);
  return canStandFor(simpler->type, expr->type) ? simpler : expr;
}

bool isTrue(const ExprPtr& condition) { return isBooleanLiteral(*condition, true); }

}  // namespace

Plan foldConstants(const Plan& plan, const PassContext& context) {
  return PlanRewriter::run(plan, [&](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    const auto editExprs = rulesOf(node->op).editExprs;
    if (editExprs == nullptr) return node;

    ExprRewriter foldAll(
        [&](const ExprPtr& expr, ExprRewriter& self) { return fold(self.descend(expr), context); });
    Operator op = node->op;
    editExprs(op, node->inputs, [&](std::span<ExprPtr> exprs, const Schema& /*input*/) {
      for (ExprPtr& expr : exprs) expr = foldAll(expr);
    });
    if (auto* scan = std::get_if<Scan>(&op)) std::erase_if(scan->filters, isTrue);
    if (const auto* filter = std::get_if<Filter>(&op); filter != nullptr && isTrue(filter->condition)) {
      return node->inputs.front();
    }
    return makeNode(std::move(op), node->inputs, node->location);
  });
}

}  // namespace headrace::ir
