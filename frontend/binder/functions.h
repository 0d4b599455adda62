#pragma once

#include <string>

#include "frontend/binder/forms.h"

namespace headrace::frontend {

/// A scalar function or operator on bound arguments. `name` is in upper case. Those that do not simply give
/// NULL for NULL, such as AND, COALESCE and IN, are lowered here; the rest come from the function catalog.
ir::ExprPtr bindFunction(Call call);

/// The Table APIs' `+`, which also joins strings.
constexpr std::string_view kPlusOrConcat = "+ OR ||";

/// Throws unless `bindFunction` knows the name. `written` is the name as the user gave it.
void checkIsFunction(const std::string& name, const std::string& written, const ir::Location& location);

/// Whether the function may be called without parentheses, as CURRENT_DATE is.
bool needsNoParentheses(const std::string& name);

/// Conditions and results in turn, then the value of ELSE.
ir::ExprPtr bindCase(ir::Exprs operands, std::string_view what, const ir::Location& location);

}  // namespace headrace::frontend
