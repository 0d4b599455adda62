#pragma once

#include "frontend/binder/extras.h"

namespace headrace::frontend {

/// `lateral` has what the right side took from the left one.
Scope bindJoin(const ast::Join& form, const Scope& left, const Scope& right, const Correlation& lateral,
               Extras& extras, const std::array<ir::Ttl, 2>& ttl, const ir::Location& location);

/// INTERSECT or EXCEPT of two inputs with the same types.
ir::NodePtr compareSets(const ast::SetDifference& form, ir::NodePtr left, ir::NodePtr right, bool streaming,
                        const ir::Location& location);

}  // namespace headrace::frontend
