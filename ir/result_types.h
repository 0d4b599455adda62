#pragma once

#include "ir/expr.h"

namespace headrace::ir {

/// The type of a call whose arguments have the function's kinds, by its rule. Nullability is makeCall's.
Type resultType(const Function& function, const Exprs& arguments);

/// The DECIMAL that holds every value of an integer type. A DECIMAL is itself.
Type asDecimal(const Type& exact);

}  // namespace headrace::ir
