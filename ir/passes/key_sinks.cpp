// Gives a sink that has a PRIMARY KEY one row for each key, and no -U.
//
//   %1 = aggregate %0 changes by (k) (n = count())      %1 = aggregate %0 changes by (k) (n = count())
//   %2 = project %1 (k, twice = n * 2)              ->  %2 = restate %1 upsert by (k)
//   sink %2 @by_k                                       %3 = project %2 (k, twice = n * 2)
//                                                       sink %3 @by_k
//
// That needs no state if the query's rows are unique in the sink's key. Otherwise the retraction of one row
// would delete another of the same key, so the rows are materialized. A sink whose format spells out each
// change takes them as they are.

#include <algorithm>

#include "ir/keys.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

/// Drops each -U before anything is computed for it.
NodePtr asUpserts(const NodePtr& rows, const std::vector<int>& keys, const PlanRewriter& rewrite) {
  const auto* project = rows->as<Project>();
  const auto isCopied = [&](int key) { return project->values[key]->kind == ExprKind::Column; };
  if (project == nullptr || rewrite.isShared(rows) || !std::ranges::all_of(keys, isCopied))
    return makeNode(Restate{Restate::Kind::Upsert, keys}, {rows}, rows->location);
  std::vector<int> below = keys;
  for (int& key : below) key = project->values[key]->index;
  return withInputs(rows, {asUpserts(rows->inputs.front(), below, rewrite)});
}

}  // namespace

Plan keySinks(const Plan& plan, const PassContext& context) {
  return PlanRewriter::run(plan, [&](const NodePtr& original, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(original);
    const auto* sink = node->as<Sink>();
    if (sink == nullptr || !sink->table || node->changes.upserts) return node;
    const Table& table = *sink->table;
    const std::vector<int> keys = primaryKeyAmong(table, table.columns);
    const bool spellsChanges = table.changes.retracts() && !table.changes.upserts;
    if (keys.empty() || spellsChanges || !node->changes.retracts()) return node;

    const NodePtr& rows = node->inputs.front();
    if (context.materialize.value_or(!isUnique(*rows, keys)))
      return withInputs(node, {makeNode(Restate{Restate::Kind::Materialize, keys}, {rows}, node->location)});
    return table.changes.upserts && rows->changes.updates ? withInputs(node, {asUpserts(rows, keys, rewrite)})
                                                          : node;
  });
}

}  // namespace headrace::ir
