#pragma once

#include <span>
#include <vector>

#include "ir/plan.h"

namespace headrace::ir {

/// What follows from a node's operator and from its inputs' keys. makeNode keeps it in Node::keys.
std::vector<UniqueKey> deriveKeys(const Node& node);

/// Whether no two rows agree on these columns.
bool isUnique(const Node& node, std::span<const int> columns);
/// Whether just these columns, in any order, are an upsert key.
bool isUpsertKey(const Node& node, std::span<const int> columns);

/// The keys of a lookup that a connector can go by. Their right columns are the scan's.
std::vector<Join::Key> storedKeys(const LookupJoin& join);

/// Where a table's PRIMARY KEY is among `columns`. Empty if it has none, or a part of it is missing.
std::vector<int> primaryKeyAmong(const Table& table, const Schema& columns);

}  // namespace headrace::ir
