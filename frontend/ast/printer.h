#pragma once

#include <string>

#include "frontend/ast/ast.h"

namespace headrace::frontend::ast {

/// An indented tree with a line for each clause, and expressions in prefix form: (> (+ a 1) b). Option values
/// that look like secrets are masked.
std::string print(const Statement& statement);

}  // namespace headrace::frontend::ast
