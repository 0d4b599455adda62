#pragma once

#include "ir/passes/join_sides.h"

// Tests that follow from a condition, and can go further down than it can.
namespace headrace::ir {

/// (a AND b) OR (a AND c) as the conjuncts a, and b OR c. Any other condition is its own only conjunct.
Exprs withCommonFactorsOut(const ExprPtr& condition);

/// What an OR over both inputs of a join requires of one: of (l = 1 AND r = 2) OR (l = 3 AND r = 4), that
/// l = 1 OR l = 3. May be null.
ExprPtr impliedOfSide(const Expr& test, const Node& join, int side);

/// A test of one column, for each column of that side which equals it: of l = r and l > 5, that r > 5.
Exprs impliedByEquality(const ExprPtr& test, const EqualColumns& equal, const Node& join, int side);

}  // namespace headrace::ir
