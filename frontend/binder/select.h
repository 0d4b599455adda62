#pragma once

#include "frontend/binder/scope.h"

namespace headrace::frontend {

/// Everything in a SELECT but its FROM, which `scope` stands for: Filter, Project, Aggregate, Filter,
/// Project and Aggregate for DISTINCT, each where it is needed.
Relation bindSelect(const ast::Select& select, const Scope& scope, ir::Aggregate::Emit emit,
                    const ir::Location& location);

}  // namespace headrace::frontend
