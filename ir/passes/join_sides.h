#pragma once

#include <optional>

#include "ir/passes/rewrite.h"

// Expressions over the columns of both inputs of a join, as its condition is.
namespace headrace::ir {

/// The input whose columns it reads, if it reads some and those of just one.
std::optional<int> onlySide(const Expr& expr, const Node& join);
/// The same expression over that input.
ExprPtr overInput(const ExprPtr& expr, const Node& join, int side);

/// The operands of nested ANDs. None for a null condition.
Exprs conjunctsOf(const ExprPtr& condition);

}  // namespace headrace::ir
