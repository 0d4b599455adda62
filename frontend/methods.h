#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/ast/ast.h"

// SQL's functions under the names of the Table APIs: their own in camelCase, or Flink's where it has another.
namespace headrace::frontend {

struct Method {
  std::string name;
  std::string sqlName;  // empty when it is no one function
  /// Operands, counting the expression that a method is called on. `most` may be kAny.
  size_t fewest;
  size_t most;
  bool methodOnly;
};

/// By name.
const std::vector<Method>& methods();

enum class CalledAs : bool { Function, Method };

/// `name` is a Method's, or else stays as it is for the binder to look up.
ast::ExprPtr makeMethodCall(std::string_view name, ast::Exprs operands, CalledAs form,
                            const ir::Location& location);

}  // namespace headrace::frontend
