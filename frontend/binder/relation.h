#pragma once

#include "frontend/binder/names.h"
#include "ir/plan.h"

namespace headrace::frontend {

/// A bound query.
struct Relation {
  ir::NodePtr node;
  /// The node's columns as the script sees them. An alias renames them here alone, a name may repeat, and
  /// a column of bare NULLs keeps the type NULL until it is used.
  ir::Schema columns;

  ir::ExprPtr column(size_t index, const ir::Location& location) const;
  ir::Exprs allColumns(const ir::Location& location) const;
};

Relation relationOf(ir::NodePtr node);

/// One row with no columns: what a SELECT without FROM reads.
Relation singleRow(const ir::Location& location);

/// The node gets unique names, and is the input itself when the projection changes nothing.
Relation project(const ir::NodePtr& input, ir::Exprs values, const Names& names,
                 const ir::Location& location);

/// Gives every column a new name. `owner` is the alias or view that lists them; an empty list keeps the old.
Relation renamed(Relation relation, const ast::Identifiers& columns, const ast::Identifier& owner);

}  // namespace headrace::frontend
