#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {

ast::ExprPtr acceptJsonCall(Tokens& /*tokens*/, const std::string& name, const ir::Location& location) {
  for (const char* unread : {"JSON_ARRAY", "JSON_ARRAYAGG", "JSON_EXISTS", "JSON_OBJECT", "JSON_OBJECTAGG",
                             "JSON_QUERY", "JSON_VALUE"}) {
    if (name == unread) ir::notSupportedYet(location, "the function " + name);
  }
  return nullptr;
}

ast::ExprPtr acceptJsonTest(Tokens& tokens, const ast::ExprPtr& /*value*/, const ir::Location& /*location*/) {
  tokens.refuse({"JSON"}, "IS JSON");
  return nullptr;
}

}  // namespace headrace::frontend::sql
