#include "ir/expr.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "base/check.h"

namespace headrace::ir {
namespace {

bool isNullable(const ExprPtr& expr) { return expr->type.nullable(); }

struct ConstantHash {
  size_t operator()(const TimestampValue& value) const { return value.millis; }
  size_t operator()(__int128 value) const { return static_cast<size_t>(value); }
  template <typename Value>
  size_t operator()(const Value& value) const {
    return std::hash<Value>()(value);
  }
};

/// Derives what every expression takes from its operands.
ExprPtr finish(Expr expr) {
  uint64_t size = 1;
  expr.hash =
      (expr.function != nullptr ? expr.function->index : expr.index) + std::visit(ConstantHash(), expr.value);
  expr.hash = (expr.hash * 31 + expr.type.precision()) * 31 + static_cast<size_t>(expr.kind);
  for (const ExprPtr& operand : expr.operands) {
    expr.hash = (expr.hash ^ expr.hash >> 29) * 0x9E3779B97F4A7C15 + operand->hash;
    size += operand->size;
    expr.depth = std::max(expr.depth, operand->depth + 1);
    expr.pure = expr.pure && operand->pure;
    expr.fallible = expr.fallible || (expr.kind != ExprKind::Try && operand->fallible);
  }
  if (std::max(expr.depth, expr.type.depth()) > kMaxExprDepth) {
    throw Diagnostic(expr.location,
                     fmt::format("this expression is nested more than {} levels deep", kMaxExprDepth));
  }
  if (std::max(size, expr.type.size()) > kMaxExprSize) {
    throw Diagnostic(expr.location, fmt::format("this expression has more than {} parts", kMaxExprSize));
  }
  expr.size = static_cast<uint32_t>(size);
  return std::make_shared<const Expr>(std::move(expr));
}

ExprPtr makeConnective(ExprKind kind, Exprs operands, const Location& location) {
  if (operands.empty()) return makeBoolean(kind == ExprKind::And, location);
  if (operands.size() == 1) return operands.front();
  const Type type = Type::boolean().withNullable(std::ranges::any_of(operands, isNullable));
  return finish({.kind = kind, .type = type, .location = location, .operands = std::move(operands)});
}

Type mergeBranch(const Type& others, const Expr& branch) {
  if (std::optional<Type> merged = mergeTypes(others, branch.type)) return *std::move(merged);
  throw Diagnostic(branch.location, fmt::format("a branch of type {} does not go with {}",
                                                branch.type.toString(), others.toString()));
}

/// Bit for bit, so that NaN is itself and 0.0 is not -0.0.
bool sameConstant(const Constant& left, const Constant& right) {
  if (!std::holds_alternative<double>(left) || !std::holds_alternative<double>(right)) return left == right;
  return std::bit_cast<uint64_t>(std::get<double>(left)) == std::bit_cast<uint64_t>(std::get<double>(right));
}

}  // namespace

ExprPtr makeColumn(const Schema& input, int index, const Location& location) {
  HEADRACE_CHECK(static_cast<size_t>(index) < input.size());
  return finish({.kind = ExprKind::Column, .type = input[index].type, .location = location, .index = index});
}

Exprs makeColumns(const Schema& input) {
  Exprs columns;
  for (size_t i = 0; i < input.size(); ++i) columns.push_back(makeColumn(input, static_cast<int>(i)));
  return columns;
}

ExprPtr makeLiteral(const Type& type, Constant value, const Location& location) {
  return finish({.kind = ExprKind::Literal,
                 .type = type.withNullable(std::holds_alternative<std::monostate>(value)),
                 .location = location,
                 .value = std::move(value)});
}

ExprPtr makeNull(const Type& type, const Location& location) { return makeLiteral(type, {}, location); }

ExprPtr makeBoolean(bool value, const Location& location) {
  return makeLiteral(Type::boolean(), value, location);
}

ExprPtr makeKeyword(std::string word, const Location& location) {
  return makeLiteral(Type(TypeKind::Keyword), std::move(word), location);
}

ExprPtr makeCall(const Function& function, Exprs operands, const Type& type, const Location& location) {
  HEADRACE_CHECK(operands.empty() || !function.parameters.empty());
  bool nullable = function.returnsNull;
  for (size_t i = 0; i < operands.size(); ++i) {
    nullable = nullable || (isNullable(operands[i]) && !function.parameter(i).acceptsNull);
  }
  return finish({.kind = ExprKind::Call,
                 .type = type.withNullable(nullable),
                 .location = location,
                 .operands = std::move(operands),
                 .function = &function,
                 .pure = function.effects <= Effects::Stable,
                 .fallible = function.mayFail});
}

ExprPtr makeField(ExprPtr row, int index, const Location& location) {
  HEADRACE_CHECK(static_cast<size_t>(index) < row->type.fields().size());
  const Type& field = row->type.fields()[index].type;
  return finish({.kind = ExprKind::Field,
                 .type = field.withNullable(field.nullable() || isNullable(row)),
                 .location = location,
                 .operands = {std::move(row)},
                 .index = index});
}

ExprPtr makeRow(Exprs fields, const std::vector<std::string>& names, const Location& location,
                std::string_view className) {
  HEADRACE_CHECK(fields.size() == names.size());
  Schema schema;
  for (size_t i = 0; i < fields.size(); ++i) schema.push_back({names[i], fields[i]->type});
  return finish({.kind = ExprKind::MakeRow,
                 .type = Type::row(std::move(schema)).withClassName(className).notNull(),
                 .location = location,
                 .operands = std::move(fields)});
}

ExprPtr makeAnd(Exprs operands, const Location& location) {
  return makeConnective(ExprKind::And, std::move(operands), location);
}

ExprPtr makeOr(Exprs operands, const Location& location) {
  return makeConnective(ExprKind::Or, std::move(operands), location);
}

ExprPtr makeCase(Exprs operands, const Location& location) {
  HEADRACE_CHECK(operands.size() % 2 == 1);
  if (operands.size() == 1) return operands.front();
  Type type = operands[1]->type;
  for (size_t i = 3; i < operands.size(); i += 2) type = mergeBranch(type, *operands[i]);
  type = mergeBranch(type, *operands.back());
  return finish(
      {.kind = ExprKind::Case, .type = type, .location = location, .operands = std::move(operands)});
}

ExprPtr makeCoalesce(Exprs operands, const Location& location) {
  HEADRACE_CHECK(!operands.empty());
  if (operands.size() == 1) return operands.front();
  Type type = operands.front()->type;
  for (const ExprPtr& operand : operands) type = mergeBranch(type, *operand);
  type = type.withNullable(std::ranges::all_of(operands, isNullable));
  return finish(
      {.kind = ExprKind::Coalesce, .type = type, .location = location, .operands = std::move(operands)});
}

ExprPtr makeIsNull(ExprPtr operand, const Location& location) {
  return finish({.kind = ExprKind::IsNull,
                 .type = Type::boolean().notNull(),
                 .location = location,
                 .operands = {std::move(operand)}});
}

ExprPtr makeTry(ExprPtr call, const Location& location) {
  HEADRACE_CHECK(call->kind == ExprKind::Call);
  const bool fallible = std::ranges::any_of(call->operands, &Expr::fallible);
  return finish({.kind = ExprKind::Try,
                 .type = call->type.withNullable(true),
                 .location = location,
                 .operands = {std::move(call)},
                 .fallible = fallible});
}

bool acceptsOperand(const Parameter& parameter, const Expr& operand) {
  const TypeKind kind = runtimeKind(operand.type.kind());
  if (kind != TypeKind::Keyword) return parameter.kind == kind || parameter.kind == TypeKind::Any;
  const auto* word = std::get_if<std::string>(&operand.value);
  return word != nullptr && parameter.findKeyword(*word);
}

bool acceptsOperands(const Function& function, const Exprs& operands) {
  size_t next = 0;
  return function.takes(operands.size()) && std::ranges::all_of(operands, [&](const ExprPtr& operand) {
           return acceptsOperand(function.parameter(next++), *operand);
         });
}

int32_t keywordNumber(const Expr& call, size_t position) {
  const std::optional<int32_t> number =
      call.function->parameter(position).findKeyword(std::get<std::string>(call.operands[position]->value));
  HEADRACE_CHECK(number.has_value());
  return *number;
}

ExprPtr withOperands(const ExprPtr& expr, Exprs operands) {
  if (operands == expr->operands) return expr;
  const Location& location = expr->location;
  switch (expr->kind) {
    case ExprKind::Call: return makeCall(*expr->function, std::move(operands), expr->type, location);
    case ExprKind::Field: return makeField(operands.front(), expr->index, location);
    case ExprKind::MakeRow:
      return makeRow(std::move(operands), fieldNames(expr->type.fields()), location, expr->type.className());
    case ExprKind::And:
    case ExprKind::Or: return makeConnective(expr->kind, std::move(operands), location);
    case ExprKind::Case: return makeCase(std::move(operands), location);
    case ExprKind::Coalesce: return makeCoalesce(std::move(operands), location);
    case ExprKind::IsNull: return makeIsNull(operands.front(), location);
    case ExprKind::Try:
      return operands.front()->kind == ExprKind::Call ? makeTry(operands.front(), location)
                                                      : operands.front();
    case ExprKind::Column:
    case ExprKind::Literal: break;
  }
  internalError("a column or literal has no operands");
}

bool sameExpr(const Expr& left, const Expr& right) {
  if (&left == &right) return true;
  return left.hash == right.hash && left.kind == right.kind && left.size == right.size &&
         left.index == right.index && left.function == right.function && left.type == right.type &&
         sameConstant(left.value, right.value) &&
         std::ranges::equal(left.operands, right.operands,
                            [](const ExprPtr& a, const ExprPtr& b) { return sameExpr(*a, *b); });
}

}  // namespace headrace::ir
