#pragma once

#include <optional>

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

/// The same for a subquery that is projections over an aggregate without keys. The result has the subquery's
/// one row for each row of `outer`, and then that row, whose last columns are its combination.
ir::NodePtr decorrelateOneRow(const ir::NodePtr& subquery, int range, const ir::NodePtr& domain,
                              const ir::NodePtr& outer, bool streaming);

/// A subquery as rows that are the same for every outer row, and tests that pick those of each one.
struct Lifted {
  ir::NodePtr rows;  // the subquery's columns, and then more
  ir::Exprs tests;   // over those and the placeholders
};
/// Where only filters near its top are correlated, a subquery needs no domain.
std::optional<Lifted> liftFilters(const ir::NodePtr& subquery, int range);

/// `columns` replace the expression's own, and `values` its placeholders of `range`.
ir::ExprPtr rebound(const ir::ExprPtr& expr, const ir::Exprs& columns, int range, const ir::Exprs& values);

bool readsOuterQuery(const ir::Node& rows);

}  // namespace headrace::frontend
