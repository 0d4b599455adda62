#pragma once

#include "frontend/binder/extras.h"

namespace headrace::frontend {

/// `scope` is its FROM clause. `limit` has the ORDER BY and LIMIT that follow it, which may use what it does
/// not select.
Relation bindSelect(const ast::Select& select, const Scope& from, const ast::Limit& limit,
                    const BindSubquery& bindSubquery, bool streaming, const ir::Location& location);

}  // namespace headrace::frontend
