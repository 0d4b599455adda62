#pragma once

#include "frontend/binder/catalog.h"
#include "frontend/script.h"

namespace headrace::frontend {

/// Checks PARTITIONED BY against the columns that the table stores.
Names partitionKeysOf(const ast::CreateTable& definition, const ir::Schema& stored);

/// The Sink of an INSERT, with its PARTITION and OVERWRITE. `rows` are its query's.
ir::NodePtr bindInsert(const CatalogObject& target, const ast::Insert& insert, const Relation& rows,
                       const Settings& settings);

}  // namespace headrace::frontend
