#pragma once

#include "frontend/binder/scope.h"

namespace headrace::frontend {

/// A join FOR SYSTEM_TIME AS OF: a lookup if `form.asOf` is a processing time, and a temporal join if it is
/// an event time. It has the columns of any other join. `condition` may be null.
ir::NodePtr joinAsOf(const ast::Join& form, ir::Join::Kind kind, const Scope& left, const Scope& right,
                     const ir::ExprPtr& condition, const ir::Location& location);

}  // namespace headrace::frontend
