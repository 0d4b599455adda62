#pragma once

#include "frontend/binder/catalog.h"
#include "frontend/script.h"

// Both edit a table's definition, which is then checked as a new one is.
namespace headrace::frontend {

/// Changes nothing if it throws.
void alterTable(const ast::AlterTable& alter, Catalog& catalog, const Settings& settings);

/// The definition with what its LIKE brings.
ast::CreateTable withInherited(const ast::CreateTable& definition, const Catalog& catalog);

}  // namespace headrace::frontend
