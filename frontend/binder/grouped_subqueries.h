#pragma once

#include "frontend/binder/extras.h"

namespace headrace::frontend {

/// Makes a column of `rows` of each subquery in GROUP BY or in an aggregate function's arguments, since those
/// are needed before the rows are grouped. Gives the scope in which the subqueries stand for those columns.
Scope computeBeforeGrouping(const ast::Select& select, const ast::Limit& limit, const Scope& scope,
                            Extras extras, Relation& rows);

}  // namespace headrace::frontend
