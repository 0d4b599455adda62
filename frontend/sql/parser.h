#pragma once

#include <memory>
#include <vector>

#include "frontend/ast/ast.h"

namespace headrace::frontend::sql {

/// Throws a Diagnostic at the first syntax error, or at valid syntax that is not supported yet.
std::vector<ast::Statement> parseScript(const std::shared_ptr<const ir::SourceFile>& file);

}  // namespace headrace::frontend::sql
