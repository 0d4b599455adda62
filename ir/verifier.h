#pragma once

#include "ir/plan.h"

namespace headrace::ir {

/// Throws a Diagnostic at the first node or expression that breaks its own rules.
void verify(const Plan& plan);

}  // namespace headrace::ir
