#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/typing.h"

// The conversions that a script asks for without writing CAST.
namespace headrace::frontend {

/// A type as a message names it, without NOT NULL.
std::string describe(const ir::Type& type);

/// The value as a `type`. A string keeps its length: only a written CAST trims or pads.
ir::ExprPtr convert(const ir::ExprPtr& value, const ir::Type& type);

/// Converts the values to the type that they have in common, and gives that type. `what` names them.
ir::Type unify(std::span<ir::ExprPtr> values, std::string_view what, ir::Among among = ir::Among::Branches);

/// A plan holds nothing of the type NULL, so a NULL that nothing gave a type becomes a NULL string.
ir::Type withoutBareNull(const ir::Type& type);
ir::ExprPtr withoutBareNull(const ir::ExprPtr& value);

/// About what a literal number or interval is, for checks of its sign and range. Nothing for other values.
std::optional<double> numberIn(const ir::Expr& value);

/// Checks that the value is a BOOLEAN. `user` is the clause or operator that needs one.
ir::ExprPtr asCondition(const ir::ExprPtr& value, std::string_view user);

}  // namespace headrace::frontend
