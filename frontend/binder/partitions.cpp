#include "frontend/binder/partitions.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/binder.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/expressions.h"
#include "frontend/binder/tables.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

bool hasFolderName(TypeKind kind) {
  return isText(kind) || isNumeric(kind) || kind == TypeKind::Boolean || kind == TypeKind::Date ||
         kind == TypeKind::Time || kind == TypeKind::Timestamp || kind == TypeKind::TimestampLtz;
}

/// A literal as a folder's name has it, for the kinds of literal that can be told without running a cast.
std::optional<std::string> folderText(const ast::Expr& value) {
  if (const auto* temporal = value.as<ast::TemporalLiteral>()) return temporal->text;
  const auto* literal = value.as<ast::Literal>();
  if (literal == nullptr) return std::nullopt;
  if (const auto* text = std::get_if<std::string>(&literal->value)) return *text;
  if (const auto* number = std::get_if<int64_t>(&literal->value)) return std::to_string(*number);
  if (const auto* truth = std::get_if<bool>(&literal->value)) return *truth ? "true" : "false";
  return std::nullopt;
}

/// The value of each key, if the INSERT fixes them all.
Names fixedPartition(const ir::Table& table, const ast::Insert& insert) {
  Names values;
  for (const std::string& key : table.partitionKeys) {
    const auto given =
        std::ranges::find(insert.partition, key, [](const auto& item) { return item.alias->text; });
    const std::optional<std::string> text =
        given == insert.partition.end() ? std::nullopt : folderText(*given->value);
    if (!text) return {};
    values.push_back(*text);
  }
  return values;
}

Table overwritten(Table table, const ast::Insert& insert, const Settings& settings) {
  if (emitFor(settings) != ir::Aggregate::Emit::Final) {
    throw ir::Diagnostic(insert.table.back().location,
                         "a stream cannot overwrite a table; SET 'execution.runtime-mode' = 'batch'");
  }
  ir::Table written = *table.written;
  written.overwrite = true;
  written.fixedPartition = fixedPartition(written, insert);
  table.written = std::make_shared<const ir::Table>(std::move(written));
  return table;
}

/// Makes each value of PARTITION one more column of the query, and gives the columns that are then filled.
ast::Identifiers addFixedValues(const ir::Table& table, const ast::Insert& insert, Relation& rows,
                                const Settings& settings) {
  const ast::Identifier& name = insert.table.back();
  const Scope noColumns(singleRow(name.location), settings);
  ast::Identifiers fixed;
  ir::Exprs values = rows.allColumns(name.location);
  for (const auto& [value, key] : insert.partition) {
    if (table.partitionKeys.empty())
      throw ir::Diagnostic(key->location, fmt::format("table '{}' is not partitioned", name.text));
    if (std::ranges::count(table.partitionKeys, key->text) == 0)
      unknownName("partition key", *key, table.partitionKeys);
    const ir::Type& type = std::ranges::find(table.columns, key->text, &ir::Field::name)->type;
    values.push_back(ir::cast(bindExpr(*value, {noColumns, "PARTITION"}), type, value->location));
    fixed.push_back(*key);
  }
  ast::Identifiers columns = insert.columns;
  for (const ir::Field& column : insert.columns.empty() ? table.columns : ir::Schema()) {
    if (std::ranges::count(fixed, column.name, &ast::Identifier::text) == 0)
      columns.push_back({column.name, name.location});
  }
  if (columns.size() != rows.columns.size()) {
    throw ir::Diagnostic(
        name.location,
        fmt::format("the query has {}, but this INSERT into '{}' takes {} besides its PARTITION",
                    counted(rows.columns.size(), "column"), name.text, columns.size()));
  }
  columns.insert(columns.end(), fixed.begin(), fixed.end());
  rows = project(rows.node, std::move(values), distinctNames(columns), name.location);
  return columns;
}

}  // namespace

Names partitionKeysOf(const ast::CreateTable& definition, const ir::Schema& stored) {
  for (const ast::Identifier& key : definition.partitionKeys) {
    const auto declared =
        std::ranges::find(definition.columns, key.text, [](const auto& column) { return column.name.text; });
    if (declared != definition.columns.end() && (declared->computed || declared->metadata)) {
      throw ir::Diagnostic(key.location, fmt::format("column '{}' is computed or metadata, so it cannot be a "
                                                     "partition key",
                                                     key.text));
    }
    const auto column = std::ranges::find(stored, key.text, &ir::Field::name);
    if (column == stored.end()) unknownName("column", key, namesOf(stored));
    if (!hasFolderName(column->type.kind())) {
      throw ir::Diagnostic(key.location, fmt::format("a partition key must be text, a number, a BOOLEAN or a "
                                                     "time, but '{}' is {}",
                                                     key.text, describe(column->type)));
    }
  }
  return distinctNames(definition.partitionKeys);
}

ir::NodePtr bindInsert(const CatalogObject& target, const ast::Insert& insert, const Relation& rows,
                       const Settings& settings) {
  const auto* table = std::get_if<Table>(&target);
  if (table == nullptr) return bindInsert(target, insert.table.back(), insert.columns, rows);
  Relation all = rows;
  const ast::Identifiers columns =
      insert.partition.empty() ? insert.columns : addFixedValues(*table->written, insert, all, settings);
  return bindInsert(insert.overwrite ? overwritten(*table, insert, settings) : target, insert.table.back(),
                    columns, all);
}

}  // namespace headrace::frontend
