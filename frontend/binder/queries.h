#pragma once

#include "frontend/binder/catalog.h"
#include "frontend/script.h"

namespace headrace::frontend {

/// `emit` is what the runtime mode asks of aggregates: Changes or Final.
Relation bindQuery(const ast::Query& query, Catalog& catalog, const Settings& settings,
                   ir::Aggregate::Emit emit);

}  // namespace headrace::frontend
