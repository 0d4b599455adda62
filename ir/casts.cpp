// The half of ir/typing.h that is about turning one type into another.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/check.h"
#include "ir/result_types.h"
#include "ir/typing.h"

namespace headrace::ir {
namespace {

Type commonNumber(const Type& left, const Type& right, Among among) {
  const auto either = [&](TypeKind kind) { return left.kind() == kind || right.kind() == kind; };
  if (!either(TypeKind::Decimal)) return Type(std::max(left.kind(), right.kind()));
  if (among == Among::Arguments && right.kind() == TypeKind::Float) return right;
  if (either(TypeKind::Float) || either(TypeKind::Double)) return Type(TypeKind::Double);
  const Type first = asDecimal(left);
  const Type second = asDecimal(right);
  const int32_t whole = std::max(first.precision() - first.scale(), second.precision() - second.scale());
  const int32_t scale = std::min(std::max(first.scale(), second.scale()), Type::kMaxDecimalPrecision - whole);
  return Type::decimal(whole + scale, scale);
}

std::optional<Type> commonOfTwo(const Type& left, const Type& right, Among among);

std::optional<Type> commonIgnoringNulls(const Type& left, const Type& right, Among among) {
  if (left.kind() == TypeKind::Null) return right;
  if (right.kind() == TypeKind::Null) return left;
  if (isNumeric(left.kind()) && isNumeric(right.kind())) return commonNumber(left, right, among);
  if (isText(left.kind()) || isBinary(left.kind())) return mergeTypes(left, right);
  if (isTimestamp(left.kind()) && isTimestamp(right.kind())) {
    const TypeKind kind = among == Among::Branches ? right.kind() : std::max(left.kind(), right.kind());
    return Type(kind, std::max(left.precision(), right.precision()));
  }
  if (left.kind() != right.kind() || left.fields().size() != right.fields().size()) return std::nullopt;
  if (left.isStructured() && right.isStructured() && left.className() != right.className())
    return std::nullopt;
  if (left.fields().empty()) return left.precision() >= right.precision() ? left : right;
  Schema fields = left.fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<Type> type = commonOfTwo(fields[i].type, right.fields()[i].type, among);
    if (!type) return std::nullopt;
    fields[i].type = *type;
  }
  return left.withFields(std::move(fields));
}

std::optional<Type> commonOfTwo(const Type& left, const Type& right, Among among) {
  const std::optional<Type> type = commonIgnoringNulls(left, right, among);
  if (!type) return std::nullopt;
  return type->withNullable(left.nullable() || right.nullable());
}

/// Whether two types differ at most in what may be NULL.
bool sameButForNulls(const Type& left, const Type& right) {
  return left.kind() == right.kind() && left.precision() == right.precision() &&
         left.scale() == right.scale() && left.className() == right.className() &&
         std::ranges::equal(left.fields(), right.fields(), [](const Field& a, const Field& b) {
           return a.name == b.name && sameButForNulls(a.type, b.type);
         });
}

/// A cast does not check NOT NULL, so whatever may be NULL within `source` may still be.
Type keepingNulls(const Type& target, const Type& source) {
  const bool nullable = target.nullable() || source.nullable();
  if (target.fields().empty() || target.fields().size() != source.fields().size())
    return target.withNullable(nullable);
  Schema fields = target.fields();
  for (size_t i = 0; i < fields.size(); ++i)
    fields[i].type = keepingNulls(fields[i].type, source.fields()[i].type);
  return target.withFields(std::move(fields)).withNullable(nullable);
}

enum class OnFailure : uint8_t { Fail, GiveNull };

ExprPtr convert(const ExprPtr& operand, const Type& target, OnFailure onFailure, const Location& location);

[[noreturn]] void refuse(const Type& from, const Type& to, const Location& location) {
  std::string message = fmt::format("cannot cast {} to {}", from.withNullable(true).toString(),
                                    to.withNullable(true).toString());
  if (isNumeric(from.kind()) && isTimestamp(to.kind()))
    message += "; use TO_TIMESTAMP_LTZ(number, precision)";
  if (isTimestamp(from.kind()) && isNumeric(to.kind())) message += "; use EXTRACT(EPOCH FROM ...)";
  throw Diagnostic(location, message);
}

ExprPtr callCast(const Function& function, const ExprPtr& operand, const Type& target, OnFailure onFailure,
                 const Location& location) {
  ExprPtr call = makeCall(function, {operand}, target, location);
  return function.mayFail && onFailure == OnFailure::GiveNull ? makeTry(std::move(call), location) : call;
}

bool readsSession(const ExprPtr& expr) {
  return (expr->function != nullptr && expr->function->effects == Effects::Stable) ||
         std::ranges::any_of(expr->operands, readsSession);
}

/// One call casts all the items of a collection, or of a boxed ROW.
ExprPtr convertItems(const ExprPtr& operand, const Type& target, OnFailure onFailure,
                     const Location& location) {
  const Schema& items = operand->type.fields();
  if (items.size() != target.fields().size()) refuse(operand->type, target, location);
  bool inSession = false;
  for (size_t i = 0; i < items.size(); ++i) {
    const ExprPtr item = makeColumn(items, static_cast<int>(i));
    const Type& wanted = target.fields()[i].type;
    const bool bothRows = item->type.kind() == TypeKind::Row && wanted.kind() == TypeKind::Row;
    inSession |= readsSession((bothRows ? convertItems : convert)(item, wanted, OnFailure::Fail, location));
  }
  const Function* function =
      findOverload(inSession ? "$CAST_IN_SESSION" : "CAST", std::array{target.kind()}, target.kind());
  return callCast(*function, operand, keepingNulls(target, operand->type), onFailure, location);
}

ExprPtr convertRow(const ExprPtr& row, const Type& target, OnFailure onFailure, const Location& location) {
  if (row->type.fields().size() != target.fields().size()) refuse(row->type, target, location);
  Exprs fields;
  for (int i = 0; const Field& field : target.fields()) {
    const ExprPtr value = row->kind == ExprKind::MakeRow ? row->operands[i] : makeField(row, i, location);
    fields.push_back(convert(value, field.type, OnFailure::Fail, location));
    // One field that does not fit makes the whole ROW NULL.
    if (onFailure == OnFailure::GiveNull && fields.back() != value && mayFail(*fields.back())) {
      return convertItems(row, target, onFailure, location);
    }
    ++i;
  }
  ExprPtr converted = makeRow(std::move(fields), fieldNames(target.fields()), location, target.className());
  if (!row->type.nullable()) return converted;
  return makeCase({makeIsNull(row, location), makeNull(converted->type, location), converted}, location);
}

ExprPtr padToLength(const ExprPtr& text, const Type& target, const Location& location) {
  const Function* pad = findOverload("$PAD", std::array{target.kind()}, target.kind());
  HEADRACE_CHECK(pad != nullptr);
  return makeCall(*pad, {text}, target, location);
}

ExprPtr convert(const ExprPtr& operand, const Type& target, OnFailure onFailure, const Location& location) {
  const Type& source = operand->type;
  if (sameButForNulls(source, target)) {
    const bool retypes = operand->kind == ExprKind::Literal && isCollection(source.kind());
    return retypes ? makeLiteral(keepingNulls(target, source), operand->value, operand->location) : operand;
  }
  if (source.kind() == TypeKind::Null) return makeNull(target, location);
  if (source.kind() == TypeKind::Row && target.kind() == TypeKind::Row)
    return convertRow(operand, target, onFailure, location);
  if (isCollection(source.kind()) && source.kind() == target.kind())
    return convertItems(operand, target, onFailure, location);
  if (target.kind() == TypeKind::Char || target.kind() == TypeKind::Binary) {
    return padToLength(
        convert(operand, Type(runtimeKind(target.kind()), target.precision()), onFailure, location), target,
        location);
  }
  if (operand->kind == ExprKind::Literal) {
    // Long lists of VALUES, and of IN, are mostly these. They cost no call to build and none to fold.
    const bool widerText =
        isText(source.kind()) && isText(target.kind()) && source.precision() <= target.precision();
    const bool widerInteger =
        isInteger(source.kind()) && isInteger(target.kind()) && source.kind() < target.kind();
    if (widerText || widerInteger) return makeLiteral(target, operand->value, operand->location);
  }
  const Function* function = findOverload("CAST", std::array{source.kind()}, target.kind());
  if (function == nullptr) refuse(source, target, location);
  return callCast(*function, operand, target, onFailure, location);
}

}  // namespace

std::optional<Type> commonType(std::span<const Type> types, Among among) {
  if (types.empty()) return std::nullopt;
  std::optional<Type> common = types.front();
  for (const Type& type : types.subspan(1)) {
    if (common) common = commonOfTwo(*common, type, among);
  }
  return common;
}

ExprPtr cast(const ExprPtr& operand, const Type& target, const Location& location) {
  return convert(operand, target, OnFailure::Fail, location);
}

ExprPtr coerce(const ExprPtr& value, const Type& type) {
  return mergeTypes(value->type, type) ? value : cast(value, type, value->location);
}

ExprPtr tryCast(const ExprPtr& operand, const Type& target, const Location& location) {
  return convert(operand, target, OnFailure::GiveNull, location);
}

bool isAssignable(const Type& from, const Type& to) {
  const TypeKind source = from.kind();
  if (source == TypeKind::Null) return true;
  switch (to.kind()) {
    case TypeKind::SmallInt:
    case TypeKind::Int:
    case TypeKind::BigInt: return isInteger(source) && source <= to.kind();
    case TypeKind::Float: return isNumeric(source) && source != TypeKind::Double;
    case TypeKind::Double:
    case TypeKind::Decimal: return isNumeric(source);
    case TypeKind::VarChar: return isText(source);
    case TypeKind::VarBinary: return isBinary(source);
    case TypeKind::Date:
    case TypeKind::Time: return source == to.kind() || source == TypeKind::Timestamp;
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz: return source == TypeKind::Timestamp || source == TypeKind::TimestampLtz;
    default:
      return source == to.kind() &&
             std::ranges::equal(from.fields(), to.fields(), isAssignable, &Field::type, &Field::type);
  }
}

}  // namespace headrace::ir
