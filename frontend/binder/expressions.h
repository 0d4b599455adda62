#pragma once

#include <string_view>

#include "frontend/binder/scope.h"

namespace headrace::frontend {

class Aggregation;
class Extras;

/// Where an expression stands.
struct ExprContext {
  const Scope& scope;
  /// Names the place in messages: "WHERE", "a computed column".
  std::string_view place;
  /// Collects the aggregate calls. Null where there may be none.
  Aggregation* aggregation = nullptr;
  /// Likewise the subqueries and window functions.
  Extras* extras = nullptr;
  /// The select list, where its names may be used, as in ORDER BY.
  std::span<const NamedValue> aliases = {};
};

ir::ExprPtr bindExpr(const ast::Expr& expr, const ExprContext& context);

/// The same for an expression that must be a BOOLEAN, where NULL has the effect of FALSE.
ir::ExprPtr bindCondition(const ast::Expr& expr, const ExprContext& context);

}  // namespace headrace::frontend
