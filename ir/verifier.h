#pragma once

#include "ir/plan.h"

namespace headrace::ir {

/// Throws a Diagnostic at the first node or expression that breaks its own rules.
void verify(const Plan& plan);

// For the checks of each operator.
void verifyExpr(const Expr& expr, const Schema& input);
void verifyCondition(const Expr& condition, const Schema& input);

}  // namespace headrace::ir
