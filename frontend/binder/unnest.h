#pragma once

#include "frontend/binder/correlation.h"

namespace headrace::frontend {

/// UNNEST as a query of its own. `collection` reads no columns but those of outer queries.
Relation bindUnnest(const ir::ExprPtr& collection, bool withOrdinality, const ir::Location& location);

/// If `right` came from bindUnnest, an inner or left join with it needs no state: it unnests each left row.
/// Otherwise null.
ir::NodePtr joinItems(ir::Join::Kind kind, const ir::NodePtr& left, const ir::Node& right,
                      const ir::ExprPtr& condition, const Correlation& lateral);

}  // namespace headrace::frontend
