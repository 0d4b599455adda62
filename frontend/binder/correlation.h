#pragma once

#include "frontend/binder/expr_list.h"
#include "frontend/binder/scope.h"

namespace headrace::frontend {

/// The values that one subquery takes from the query around it.
class Correlation {
 public:
  explicit Correlation(const Scope& outer);

  /// A placeholder, or null when no query around the subquery knows the name.
  ir::ExprPtr resolve(const ast::Name& name);

  /// Over the outer scope.
  const ir::Exprs& values() const { return values_.values(); }
  int range() const { return range_; }

 private:
  const Scope& outer_;
  int range_;
  ExprList values_;
};

/// Rewrites a subquery so that it runs once, for all outer rows. `domain` has each distinct combination of
/// the values behind the placeholders of `range`. The result has the subquery's columns, and then those of
/// the combination that each row belongs to.
ir::NodePtr decorrelate(const ir::NodePtr& subquery, int range, const ir::NodePtr& domain, bool streaming);

}  // namespace headrace::frontend
