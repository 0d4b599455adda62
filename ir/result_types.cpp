#include "ir/result_types.h"

#include <algorithm>
#include <optional>

#include "base/check.h"
#include "ir/encoding.h"

namespace headrace::ir {
namespace {

constexpr int32_t kMaxDigits = Type::kMaxDecimalPrecision;
/// A quotient has at least these places, and making room for a whole part never leaves fewer.
constexpr int32_t kKeptPlaces = 6;

int32_t wholeDigits(const Type& decimal) { return decimal.precision() - decimal.scale(); }

/// Past 38 digits the fraction gives way.
Type fitDecimal(int32_t whole, int32_t scale) {
  if (whole + scale <= kMaxDigits) return Type::decimal(whole + scale, scale);
  return Type::decimal(kMaxDigits, std::max(kMaxDigits - whole, std::min(scale, kKeptPlaces)));
}

Type sum(const Type& left, const Type& right) {
  return fitDecimal(std::max(wholeDigits(left), wholeDigits(right)) + 1,
                    std::max(left.scale(), right.scale()));
}

Type product(const Type& left, const Type& right) {
  return fitDecimal(wholeDigits(left) + wholeDigits(right) + 1, left.scale() + right.scale());
}

Type quotient(const Type& left, const Type& right) {
  return fitDecimal(wholeDigits(left) + right.scale(),
                    std::max(kKeptPlaces, left.scale() + right.precision() + 1));
}

Type remainder(const Type& left, const Type& right) {
  const int32_t scale = std::max(left.scale(), right.scale());
  if (scale == 0) return right;
  return Type::decimal(std::min(wholeDigits(left), wholeDigits(right)) + scale, scale);
}

/// The value of an integer literal, also under a sign or a cast that widens it.
std::optional<int64_t> literalInteger(const Expr& expr) {
  if (!isInteger(expr.type.kind())) return std::nullopt;
  if (const auto* value = std::get_if<int64_t>(&expr.value)) return *value;
  if (expr.kind != ExprKind::Call || expr.operands.size() != 1) return std::nullopt;
  const Expr& operand = *expr.operands.front();
  const std::optional<int64_t> value = literalInteger(operand);
  const std::string_view name = expr.function->name();
  if (!value || operand.type.kind() > expr.type.kind()) return std::nullopt;
  if (name == "-") return -*value;
  return name == "+" || name == "CAST" ? value : std::nullopt;
}

/// It has a digit more before the point, for 9.99 to become 10.0.
Type rounded(const Exprs& arguments) {
  const Type& value = arguments.front()->type;
  const std::optional<int64_t> places = arguments.size() == 1 ? 0 : literalInteger(*arguments[1]);
  if (!places || *places >= value.scale()) return value;
  const auto scale = static_cast<int32_t>(std::max<int64_t>(*places, 0));
  return Type::decimal(std::min(wholeDigits(value) + 1 + scale, kMaxDigits), scale);
}

Type concatenation(const Exprs& arguments) {
  int64_t length = 0;
  bool fixed = true;
  for (const ExprPtr& argument : arguments) {
    length += argument->type.precision();
    fixed = fixed && argument->type.kind() == TypeKind::Char;
  }
  if (length >= Type::kUnlimited) return Type::string();
  return Type(fixed ? TypeKind::Char : TypeKind::VarChar, static_cast<int32_t>(length));
}

Type merged(const Function& function, const Exprs& arguments) {
  Type all = arguments.front()->type;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const Type& own = arguments[i]->type;
    all = mergeTypes(all, function.takesElement(i) ? Type::array(own) : own).value_or(all);
  }
  return all;
}

Type plain(const Function& function) {
  if (function.result == TypeKind::Array) return Type::array(Type::string());
  if (function.result == TypeKind::Map) return Type::map(Type::string(), Type::string());
  const bool isString = isText(function.result) || isBinary(function.result);
  return Type(function.result, function.precision.value_or(isString ? Type::kUnlimited : 0), function.scale);
}

}  // namespace

Type asDecimal(const Type& exact) {
  switch (exact.kind()) {
    case TypeKind::TinyInt: return Type::decimal(3, 0);
    case TypeKind::SmallInt: return Type::decimal(5, 0);
    case TypeKind::Int: return Type::decimal(10, 0);
    case TypeKind::BigInt: return Type::decimal(19, 0);
    default: return exact;
  }
}

Type resultType(const Function& function, const Exprs& arguments) {
  // A template has one rule for all its overloads, and only DECIMAL among the numbers needs one.
  if (isInteger(function.result) || isFloating(function.result) || function.result == TypeKind::Boolean)
    return Type(function.result);
  const auto type = [&](size_t argument) -> const Type& { return arguments[argument]->type; };
  switch (function.resultRule) {
    case Returns::Plain: return plain(function);
    case Returns::FixedLength:
      return Type(isText(function.result) ? TypeKind::Char : TypeKind::Binary,
                  function.precision.value_or(1));
    case Returns::FirstArgument: return type(0);
    case Returns::SecondArgument: return type(1);
    case Returns::PartOfFirst: return Type(TypeKind::VarChar, type(0).precision());
    case Returns::Concatenation: return concatenation(arguments);
    case Returns::DecimalSum: return sum(type(0), type(1));
    case Returns::DecimalProduct: return product(type(0), type(1));
    case Returns::DecimalQuotient: return quotient(type(0), type(1));
    case Returns::Remainder: return remainder(type(0), type(1));
    case Returns::DecimalWhole: return Type::decimal(type(0).precision(), 0);
    case Returns::DecimalRounded: return rounded(arguments);
    case Returns::Common: return merged(function, arguments);
    case Returns::ElementOfFirst: return itemType(type(0), 0);
    case Returns::KeysOfFirst: return Type::array(itemType(type(0), 0));
    case Returns::ValuesOfFirst: return Type::array(itemType(type(0), 1));
    case Returns::EntriesOfFirst: return Type::array(Type::row(type(0).fields()));
    case Returns::MapOfArrays: return Type::map(itemType(type(0), 0), itemType(type(1), 0));
    case Returns::Given: break;
  }
  internalError("the caller chooses this function's type");
}

}  // namespace headrace::ir
