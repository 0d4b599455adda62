#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {

ast::ExprPtr acceptTemporalCall(Tokens& /*tokens*/, const std::string& name, const ir::Location& location) {
  if (name == "EXTRACT" || name == "TIMESTAMPADD" || name == "TIMESTAMPDIFF") {
    ir::notSupportedYet(location, "the function " + name);
  }
  return nullptr;
}

ast::ExprPtr acceptRoundingUnit(Tokens& tokens) {
  tokens.refuse({"TO"}, "rounding to a unit of time");
  return nullptr;
}

ast::ExprPtr acceptTemporalOperator(Tokens& tokens, const ast::ExprPtr& /*left*/) {
  tokens.refuse({"OVERLAPS ("});
  return nullptr;
}

ast::ExprPtr acceptDifferenceUnit(Tokens& tokens, const ast::ExprPtr& value) {
  if (value->isCall("-") && atIntervalUnit(tokens))
    ir::notSupportedYet(tokens.here(), "a difference as an interval");
  return nullptr;
}

}  // namespace headrace::frontend::sql
