#pragma once

#include <string>
#include <string_view>

#include "frontend/ast/ast.h"
#include "headrace/basics.h"

// Between the caller's places and exceptions, and the compiler's.
namespace headrace::table {

namespace ast = frontend::ast;

ir::Location locate(Location where);

/// The diagnostic's report, made to mention `where` if it does not yet.
std::string reportOf(const ir::Diagnostic& diagnostic, Location where);

[[noreturn]] void refuse(Location where, std::string message);

/// Every call of the API that can meet an ir::Diagnostic runs inside this.
template <class Exception = ValidationException, class Work>
auto checked(Location where, const Work& work) {
  try {
    return work();
  } catch (const ir::Diagnostic& diagnostic) {
    throw Exception(reportOf(diagnostic, where));
  }
}

// Pieces of SQL that the caller wrote. Each throws a SqlParserException.
ast::Statement parseStatement(std::string_view text, Location where);
ast::ExprPtr parseExpression(std::string_view text, Location where);
ir::Type parseType(std::string_view text, Location where);
ast::Name parsePath(std::string_view text, Location where);

}  // namespace headrace::table
