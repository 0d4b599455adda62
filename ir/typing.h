#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/expr.h"

// Flink's rules for types. Each function throws a Diagnostic, in the user's terms, when they forbid it.
namespace headrace::ir {

/// Flink has two sets of rules for a common type. They differ on TIMESTAMP_LTZ before TIMESTAMP, and on
/// DECIMAL before FLOAT.
enum class Among : uint8_t {
  Branches,   // of CASE, UNION, VALUES and ARRAY[...]
  Arguments,  // of COALESCE and other functions
};

/// Gives nothing when they have no type in common.
std::optional<Type> commonType(std::span<const Type> types, Among among = Among::Branches);

/// The value as a `type`. A string keeps its length: only a written CAST trims or pads.
ExprPtr coerce(const ExprPtr& value, const Type& type);

/// CAST(operand AS target). It keeps the operand's nullability, and adds no node where nothing changes.
ExprPtr cast(const ExprPtr& operand, const Type& target, const Location& location);
ExprPtr tryCast(const ExprPtr& operand, const Type& target, const Location& location);

/// Whether INSERT puts a `from` value into a `to` column without a CAST.
bool isAssignable(const Type& from, const Type& to);

/// Chooses the overload, casts the arguments to fit it and derives the result's type. `name` is in upper
/// case; operators go by their symbols ("+", "<>", "||", "NOT", "LIKE"), and unary minus is "-".
/// TRIM(BOTH | LEADING | TRAILING characters FROM text) is BTRIM, LTRIM or RTRIM of (text, characters).
ExprPtr resolveCall(std::string_view name, Exprs arguments, const Location& location);

/// The same for a result whose type the caller has worked out. It also finds the functions that no script
/// can name: those with Returns::Given, and those that begin with '$'.
ExprPtr resolveCallAs(std::string_view name, const Exprs& arguments, const Type& result,
                      const Location& location);

bool isScalarFunction(std::string_view name);
/// The names that a script may call, for suggestions.
std::vector<std::string> scalarFunctionNames();

}  // namespace headrace::ir
