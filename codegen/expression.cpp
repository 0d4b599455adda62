#include "codegen/expression.h"

namespace headrace::codegen {

using ir::ExprKind;

namespace {

bool hasBranches(const ir::Expr& expr) {
  return expr.kind == ExprKind::And || expr.kind == ExprKind::Or || expr.kind == ExprKind::Case ||
         expr.kind == ExprKind::Coalesce;
}

}  // namespace

Datum Evaluator::evaluate(const ir::Expr& expr) {
  if (const auto known = known_.find(&expr); known != known_.end()) return known->second;
  // A first operand is sure to run, so what it computes outlasts the branches.
  if (hasBranches(expr)) evaluate(*expr.operands.front());
  Datum value = compute(expr).as(b_, expr.type);
  if (!expr.operands.empty() || expr.kind == ExprKind::Call) {
    known_.emplace(&expr, value);
    knownInOrder_.push_back(&expr);
  }
  return value;
}

Datums Evaluator::evaluate(std::span<const ir::ExprPtr> exprs) {
  Datums values;
  for (const ir::ExprPtr& expr : exprs) values.push_back(evaluate(*expr));
  return values;
}

void Evaluator::require(const ir::Expr& condition, const Exit& otherwise) {
  if (condition.kind != ExprKind::And) return otherwise.when(!evaluate(condition).isTrue());
  for (const ir::ExprPtr& operand : condition.operands) require(*operand, otherwise);
}

Datum Evaluator::compute(const ir::Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Column: return columns_[expr.index];
    case ExprKind::Literal: return Datum::literal(b_, expr.type, expr.value);
    case ExprKind::Call: return invoke(expr, OnFailure::EndRun);
    case ExprKind::Field: return field(expr);
    case ExprKind::MakeRow: return Datum::row(b_, expr.type, evaluate(expr.operands));
    case ExprKind::And: return logic(expr, false);
    case ExprKind::Or: return logic(expr, true);
    case ExprKind::Case: return choose(expr);
    case ExprKind::Coalesce: return coalesce(expr);
    case ExprKind::IsNull: return Datum::of(TypeKind::Boolean, evaluate(*expr.operands[0]).isNull(b_));
    case ExprKind::Try: return invoke(*expr.operands[0], OnFailure::GiveNull);
  }
  internalError("unknown kind of expression");
}

void Evaluator::conditionally(absl::FunctionRef<void(const Exit&)> body) {
  const size_t before = knownInOrder_.size();
  b_.block(body);
  for (; knownInOrder_.size() > before; knownInOrder_.pop_back()) known_.erase(knownInOrder_.back());
}

Datum Evaluator::invoke(const ir::Expr& expr, OnFailure onFailure) {
  Datums arguments;
  for (const ir::ExprPtr& operand : expr.operands) {
    const bool isKeyword = operand->type.kind() == TypeKind::Keyword;
    arguments.push_back(isKeyword
                            ? Datum::of(TypeKind::Int, b_.int32(ir::keywordNumber(expr, arguments.size())))
                            : evaluate(*operand));
  }
  return call(stage_, *expr.function, arguments, expr.type, expr.location, onFailure);
}

Datum Evaluator::field(const ir::Expr& expr) {
  const Datum row = evaluate(*expr.operands[0]);
  Datum value = row.fields()[expr.index].as(b_, expr.type);
  // The fields of a NULL row are zeros already.
  if (row.type.nullable()) value.parts.front().value = value.isNull(b_) | row.isNull(b_);
  return value;
}

// `decisive` is the value of an operand that settles the result: FALSE for AND, and TRUE for OR.
Datum Evaluator::logic(const ir::Expr& expr, bool decisive) {
  const DatumVariable result(b_, expr.type);
  result.set(Datum::of(TypeKind::Boolean, b_.boolean(decisive)));
  conditionally([&](const Exit& settled) {
    Bool anyNull = b_.boolean(false);
    for (const ir::ExprPtr& operand : expr.operands) {
      const Datum value = evaluate(*operand);
      settled.when(decisive ? value.isTrue() : !(value.isTrue() | value.isNull(b_)));
      anyNull = anyNull | value.isNull(b_);
    }
    result.set(Datum::of(TypeKind::Boolean, b_.boolean(!decisive)).nullIf(b_, anyNull));
  });
  return result.get();
}

Datum Evaluator::choose(const ir::Expr& expr) {
  const DatumVariable result(b_, expr.type);
  conditionally([&](const Exit& chosen) {
    for (size_t index = 0; index + 1 < expr.operands.size(); index += 2) {
      const Bool matches = evaluate(*expr.operands[index]).isTrue();
      conditionally([&](const Exit& next) {
        next.when(!matches);
        result.set(evaluate(*expr.operands[index + 1]));
        chosen.now();
      });
    }
    result.set(evaluate(*expr.operands.back()));
  });
  return result.get();
}

Datum Evaluator::coalesce(const ir::Expr& expr) {
  const DatumVariable result(b_, expr.type);
  conditionally([&](const Exit& found) {
    for (const ir::ExprPtr& operand : expr.operands) {
      const Datum value = evaluate(*operand);
      result.set(value);
      found.when(!value.isNull(b_));
    }
  });
  return result.get();
}

void forEachColumn(const ir::Expr& expr, absl::FunctionRef<void(size_t)> visit) {
  if (expr.kind == ir::ExprKind::Column) visit(expr.index);
  for (const ir::ExprPtr& operand : expr.operands) forEachColumn(*operand, visit);
}

}  // namespace headrace::codegen
