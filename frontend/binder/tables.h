#pragma once

#include "frontend/binder/catalog.h"
#include "frontend/script.h"

namespace headrace::frontend {

/// Checks the columns, the key and the watermark. The options are the connector's to check.
Table defineTable(const ast::CreateTable& definition, const Settings& settings);
/// For CREATE TABLE AS, where a query gives the columns.
Table defineTable(const ast::CreateTable& definition, ir::Schema columns);

/// The table with the options of a hint in place of its own.
Table withOptions(const CatalogObject& object, const std::map<std::string, ir::Option>& options,
                  const Settings& settings);

/// The Sink that writes `rows` into the listed columns of the table, or into all that it stores.
ir::NodePtr bindInsert(const CatalogObject& target, const ast::Identifier& name,
                       const ast::Identifiers& columns, const Relation& rows);

/// Throws if `rows` retracts any, and names the operator that does. `taker` is "table 'x'" or the like.
void refuseUpdates(const ir::Node& rows, const std::string& taker, const ir::Location& location);

/// The rows that a query gets for the table's name.
Relation readTable(const Table& table, const Settings& settings, bool streaming,
                   const ir::Location& location);

}  // namespace headrace::frontend
