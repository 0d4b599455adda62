#include "frontend/binder/tables.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "base/envelope.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/expressions.h"
#include "frontend/binder/partitions.h"
#include "ir/keys.h"
#include "ir/text.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

/// Where each of the listed columns is among those that a table stores. `all` has the computed ones too.
std::vector<size_t> storedPositions(const ast::Identifiers& listed, const ir::Schema& stored,
                                    const Names& all) {
  distinctNames(listed);
  std::unordered_map<std::string_view, size_t> byName;
  for (const ir::Field& column : stored) byName.emplace(column.name, byName.size());
  std::vector<size_t> positions;
  for (const ast::Identifier& name : listed) {
    const auto found = byName.find(name.text);
    if (found == byName.end()) {
      if (std::ranges::find(all, name.text) == all.end()) unknownName("column", name, namesOf(stored));
      throw ir::Diagnostic(
          name.location,
          fmt::format("column '{}' is computed or VIRTUAL, so the table does not store it", name.text));
    }
    positions.push_back(found->second);
  }
  return positions;
}

void checkIsEventTime(const ir::Expr& value, std::string_view what) {
  const TypeKind kind = value.type.kind();
  if ((kind == TypeKind::Timestamp || kind == TypeKind::TimestampLtz) && value.type.precision() <= 3) return;
  throw ir::Diagnostic(
      value.location,
      fmt::format("{} must be a TIMESTAMP or TIMESTAMP_LTZ of precision 0 to 3, but this is {}", what,
                  describe(value.type)));
}

Relation withWatermark(const ast::Watermark& watermark, const Scope& scope) {
  const ir::ExprPtr column = scope.resolve(watermark.column);
  checkIsEventTime(*column, "the column of a WATERMARK");
  const Relation& declared = scope.input();
  if (column->kind != ir::ExprKind::Column) {
    throw ir::Diagnostic(column->location,
                         "a WATERMARK needs a column, not a field of one; give the field a computed column");
  }
  if (declared.node->times[column->index].is(ir::Clock::Processing))
    throw ir::Diagnostic(column->location, "a WATERMARK cannot be for the processing time");

  // As in Flink, an event time has milliseconds whatever its column declares.
  ir::Exprs columns = declared.allColumns(column->location);
  if (column->type.precision() != 3)
    columns[column->index] = ir::cast(column, ir::Type(column->type.kind(), 3), column->location);
  Relation rows = project(declared.node, std::move(columns), namesOf(declared.columns), column->location);
  const ir::ExprPtr value = bindExpr(*watermark.value, {Scope(rows, scope.settings()), "a WATERMARK"});
  checkIsEventTime(*value, "a WATERMARK");
  rows.node = ir::makeNode(ir::Watermark{column->index, value}, {rows.node}, column->location);
  return rows;
}

const ir::Node& firstToRetract(const ir::Node& node) {
  const auto input =
      std::ranges::find_if(node.inputs, [](const ir::NodePtr& from) { return from->changes.retracts(); });
  return input == node.inputs.end() ? node : firstToRetract(**input);
}

std::map<std::string, ir::Option> metadataOf(const ast::CreateTable& definition) {
  std::map<std::string, ir::Option> metadata;
  std::unordered_map<std::string_view, std::string_view> columnOfKey;
  for (const ast::ColumnDefinition& column : definition.columns) {
    if (!column.metadata) continue;
    const ast::Identifier& key = column.metadata->key;
    if (const auto [other, isNew] = columnOfKey.emplace(key.text, column.name.text); !isNew) {
      throw ir::Diagnostic(
          key.location, fmt::format("column '{}' has the metadata '{}' already; make '{}' a computed column",
                                    other->second, key.text, column.name.text));
    }
    metadata[column.name.text] = {key.text, column.name.location, key.location};
  }
  for (const ast::Identifier& key : definition.primaryKey) {
    if (metadata.contains(key.text))
      throw ir::Diagnostic(key.location,
                           fmt::format("metadata column '{}' cannot be in a PRIMARY KEY", key.text));
  }
  return metadata;
}

ir::ChangelogMode changesOf(const ast::CreateTable& definition) {
  const auto connector = definition.options.find("connector");
  if (connector != definition.options.end() && connector->second.value == "upsert-kafka")
    return {.updates = true, .deletes = true, .upserts = true};
  const bool changes = std::ranges::any_of(definition.options, [](const auto& option) {
    return (option.first == "format" || option.first == "value.format") &&
           findEnvelope(option.second.value) != nullptr;
  });
  return {.updates = changes, .deletes = changes};
}

Names primaryKeyOf(const ast::CreateTable& definition) {
  Names names;
  for (const ast::Identifier& key : definition.primaryKey) names.push_back(key.text);
  return names;
}

ir::TablePtr withoutVirtualColumns(const ir::TablePtr& stored, const ast::CreateTable& definition) {
  if (stored->metadata.empty()) return stored;
  ir::Table written = *stored;
  for (const ast::ColumnDefinition& column : definition.columns) {
    if (column.metadata && column.metadata->isVirtual) written.metadata.erase(column.name.text);
  }
  const size_t dropped = std::erase_if(written.columns, [&](const ir::Field& column) {
    return stored->metadata.contains(column.name) && !written.metadata.contains(column.name);
  });
  return dropped == 0 ? stored : std::make_shared<const ir::Table>(std::move(written));
}

}  // namespace

Table defineTable(const ast::CreateTable& definition, ir::Schema columns) {
  const ast::Identifier& name = definition.target.name.back();
  Names partitionKeys = partitionKeysOf(definition, columns);
  const auto stored = std::make_shared<const ir::Table>(ir::Table{.name = name.text,
                                                                  .columns = std::move(columns),
                                                                  .options = definition.options,
                                                                  .location = name.location,
                                                                  .metadata = metadataOf(definition),
                                                                  .changes = changesOf(definition),
                                                                  .primaryKey = primaryKeyOf(definition),
                                                                  .partitionKeys = std::move(partitionKeys),
                                                                  .hint = definition.hint});
  return {stored,
          relationOf(ir::makeNode(ir::Scan{.table = stored, .columns = stored->columns}, {}, name.location)),
          withoutVirtualColumns(stored, definition), definition};
}

Table defineTable(const ast::CreateTable& definition, const Settings& settings) {
  ast::Identifiers declared;
  ir::Schema stored;
  for (const ast::ColumnDefinition& column : definition.columns) {
    declared.push_back(column.name);
    if (!column.computed) stored.push_back({column.name.text, column.type});
  }
  const Names names = distinctNames(declared);
  for (const size_t key : storedPositions(definition.primaryKey, stored, names)) {
    stored[key].type = stored[key].type.notNull();
  }

  Table table = defineTable(definition, std::move(stored));
  const Scope scope(table.rows, settings);
  ir::Exprs values;
  for (const ast::ColumnDefinition& column : definition.columns) {
    values.push_back(column.computed ? bindExpr(*column.computed, {scope, "a computed column"})
                                     : scope.resolve({column.name}));
  }
  table.rows = project(table.rows.node, std::move(values), names, table.stored->location);
  table.batchRows = table.rows;
  if (definition.watermark) table.rows = withWatermark(*definition.watermark, Scope(table.rows, settings));
  if (const std::vector<int> keys = ir::primaryKeyAmong(*table.stored, table.rows.columns);
      !keys.empty() && table.stored->changes.retracts()) {
    table.normalized = ir::makeNode(ir::Restate{ir::Restate::Kind::Normalize, keys}, {table.rows.node},
                                    table.stored->location);
  }
  return table;
}

Table withOptions(const CatalogObject& object, const std::map<std::string, ir::Option>& options,
                  const Settings& settings) {
  const auto* table = std::get_if<Table>(&object);
  if (table == nullptr)
    throw ir::Diagnostic(options.begin()->second.keyLocation,
                         "OPTIONS is a hint for tables, and this is a view");
  ast::CreateTable definition = table->definition;
  for (const auto& [key, option] : options) {
    definition.options[key] = option;
    definition.hint += fmt::format(" ({} = {})", key, ir::maskedValue(key, option.value));
  }
  return definition.columns.empty() ? defineTable(definition, table->stored->columns)
                                    : defineTable(definition, settings);
}

Relation readTable(const Table& table, const Settings& settings, bool streaming,
                   const ir::Location& location) {
  if (table.stored->changes.upserts && !table.normalized)
    throw ir::Diagnostic(
        table.stored->location,
        fmt::format("table '{}' holds upserts, so it needs a PRIMARY KEY", table.stored->name));
  if (!streaming && table.stored->changes.retracts()) {
    throw ir::Diagnostic(
        location, fmt::format("table '{}' holds changes, so batch mode cannot read it; use streaming mode",
                              table.stored->name));
  }
  if (!streaming) return table.batchRows;
  const auto repeated = settings.find("table.exec.source.cdc-events-duplicate");
  const bool mayRepeat = repeated != settings.end() && absl::EqualsIgnoreCase(repeated->second.value, "true");
  return table.normalized && (mayRepeat || table.stored->changes.upserts)
             ? Relation{table.normalized, table.rows.columns}
             : table.rows;
}

ir::NodePtr bindInsert(const CatalogObject& target, const ast::Identifier& name,
                       const ast::Identifiers& columns, const Relation& rows) {
  const auto* table = std::get_if<Table>(&target);
  if (table == nullptr)
    throw ir::Diagnostic(name.location, fmt::format("cannot insert into view '{}'", name.text));
  const ir::Schema& stored = table->written->columns;
  const ir::Note declaration{table->stored->location, "the table is created here"};

  std::vector<size_t> positions = storedPositions(columns, stored, namesOf(table->rows.columns));
  if (columns.empty()) {
    positions.resize(stored.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  if (positions.size() != rows.columns.size()) {
    throw ir::Diagnostic(name.location,
                         fmt::format("the query has {}, but this INSERT into '{}' takes {}",
                                     counted(rows.columns.size(), "column"), name.text, positions.size()),
                         {declaration});
  }

  // A value that may be NULL stays so even for a NOT NULL column: the sink refuses the rows where it is.
  ir::Exprs values(stored.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    const ir::ExprPtr value = rows.column(i, name.location);
    const ir::Field& column = stored[positions[i]];
    if (!ir::isAssignable(value->type, column.type)) {
      throw ir::Diagnostic(name.location,
                           fmt::format("column {} of the query is {}, which needs a CAST to go into '{}' {}",
                                       i + 1, describe(value->type), column.name, describe(column.type)),
                           {declaration});
    }
    values[positions[i]] = convert(value, column.type);
  }
  for (size_t i = 0; i < stored.size(); ++i) {
    if (values[i]) continue;
    if (!stored[i].type.nullable()) {
      throw ir::Diagnostic(name.location,
                           fmt::format("column '{}' is NOT NULL, so the INSERT must list it", stored[i].name),
                           {declaration});
    }
    values[i] = ir::makeNull(stored[i].type, name.location);
  }
  const Relation converted = project(rows.node, std::move(values), namesOf(stored), name.location);
  return ir::makeNode(ir::Sink{table->written}, {converted.node}, name.location);
}

void refuseUpdates(const ir::Node& rows, const std::string& taker, const ir::Location& location) {
  if (!rows.changes.retracts()) return;
  const ir::Node& cause = firstToRetract(rows);
  throw ir::Diagnostic(location,
                       fmt::format("{} can only be appended to, but this query updates its rows", taker),
                       {{cause.location,
                         "rows are updated or deleted here; to write only the final results, "
                         "SET 'execution.runtime-mode' = 'batch'"},
                        {{}, "the operator is: " + ir::printOperator(cause)}});
}

}  // namespace headrace::frontend
