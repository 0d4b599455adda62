#pragma once

#include "frontend/ast/ast.h"

namespace headrace::frontend {

/// A CAST of the text, once that is known to be valid. The digits of its fraction give the precision.
ir::ExprPtr bindTemporalLiteral(const ast::TemporalLiteral& literal, const ir::Location& location);

}  // namespace headrace::frontend
