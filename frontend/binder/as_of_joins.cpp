#include "frontend/binder/as_of_joins.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/binder/expressions.h"
#include "frontend/binder/plans.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::frontend {
namespace {

/// Folds a table's computed columns, and a view's projections and filters, into the join.
void foldTable(const ir::Node& node, ir::LookupJoin& join, const ir::Location& location) {
  const auto* project = node.as<ir::Project>();
  const auto* filter = node.as<ir::Filter>();
  if (const auto* scan = node.as<ir::Scan>(); scan != nullptr && !node.changes.retracts()) {
    join.scan = *scan;
    join.table.values = ir::makeColumns(scan->columns);
    return;
  }
  if (project == nullptr && filter == nullptr && node.as<ir::Watermark>() == nullptr) {
    throw ir::Diagnostic(
        location,
        "a join as of the processing time looks rows up in a table, so one with changes or with "
        "the result of a query is not supported yet; join as of an event time, or without "
        "FOR SYSTEM_TIME");
  }
  foldTable(node.input(), join, location);
  const ir::Exprs below = join.table.values;
  ir::ExprRewriter substitute = ir::substituting(below);
  if (filter != nullptr) join.scan.filters.push_back(substitute(filter->condition));
  if (project == nullptr) return;
  join.table.values.clear();
  for (const ir::ExprPtr& value : project->values) join.table.values.push_back(substitute(value));
}

/// A version's end has its own time, which the old row in a normalized -D would hide.
ir::NodePtr withoutNormalizing(const ir::NodePtr& rows) {
  if (rows->as<ir::Restate>() != nullptr) return rows->inputs.front();
  if (rows->as<ir::Project>() == nullptr) return rows;
  const ir::NodePtr input = withoutNormalizing(rows->inputs.front());
  return input == rows->inputs.front() ? rows : ir::withInputs(rows, {input});
}

std::vector<int> keyOfVersions(const ir::NodePtr& rows, const ir::Location& location) {
  // A view's `WHERE place = 1` gives it a key only once that is a part of the Top-N.
  const ir::Plan simplified = ir::pushFilters({.sinks = {ir::makeNode(ir::Sink{}, {rows}, location)}}, {});
  const ir::Node& versions = simplified.sinks.front()->input();
  const auto key = std::ranges::find_if(versions.keys, [&](const ir::UniqueKey& candidate) {
    return candidate.upsert || !versions.changes.updates;
  });
  if (key != versions.keys.end()) return key->columns;
  throw ir::Diagnostic(location,
                       versions.keys.empty()
                           ? "the right side of a temporal join needs a PRIMARY KEY, or must be a view that "
                             "keeps the last row of each key"
                           : "a filter on the right side of a temporal join would hide the ends of "
                             "versions; move it into ON");
}

int timeOfVersions(const ir::Node& versions, const ir::Type& wanted, const ir::Location& location) {
  const auto time =
      std::ranges::find_if(versions.times, [](ir::TimeAttribute each) { return each.is(ir::Clock::Event); });
  if (time == versions.times.end())
    throw ir::Diagnostic(location,
                         "the right side of a temporal join needs an event time; give its table a WATERMARK");
  const ir::Field& column = versions.schema[time - versions.times.begin()];
  if (column.type.kind() != wanted.kind()) {
    throw ir::Diagnostic(location,
                         fmt::format("the event times of a temporal join must be both TIMESTAMP or both "
                                     "TIMESTAMP_LTZ, but '{}' is {}",
                                     column.name, column.type.withNullable(true).toString()));
  }
  return time - versions.times.begin();
}

}  // namespace

ir::NodePtr joinAsOf(const ast::Join& form, ir::Join::Kind kind, const Scope& left, const Scope& right,
                     const ir::ExprPtr& condition, const ir::Location& location) {
  const bool outer = kind == ir::Join::Kind::Left;
  if (!outer && kind != ir::Join::Kind::Inner)
    throw ir::Diagnostic(location, "FOR SYSTEM_TIME AS OF can follow only an inner or a left join");
  const ir::NodePtr& rows = left.input().node;
  const ir::NodePtr& table = right.input().node;
  const ir::ExprPtr time = bindExpr(*form.asOf, {left, "FOR SYSTEM_TIME AS OF"});
  const ir::TimeAttribute attribute = select(rows, {time})->times.front();
  if (!attribute.isTime()) {
    throw ir::Diagnostic(
        form.asOf->location,
        "FOR SYSTEM_TIME AS OF needs a time attribute of the left side: a column AS PROCTIME(), "
        "or in streaming mode one with a WATERMARK");
  }
  if (attribute.is(ir::Clock::Processing)) {
    ir::LookupJoin join{.outer = outer, .table = {.names = namesOf(table->schema)}, .condition = condition};
    foldTable(*table, join, form.right->location);
    return ir::makeNode(std::move(join), {rows}, location);
  }
  const ir::TemporalJoin join{
      .outer = outer,
      .unmatched = keyOfVersions(table, form.right->location),
      .times = {time->index, timeOfVersions(*table, time->type, form.right->location)},
      .condition = condition};
  return ir::makeNode(join, {rows, withoutNormalizing(table)}, location);
}

}  // namespace headrace::frontend
