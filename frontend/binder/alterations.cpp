#include "frontend/binder/alterations.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/tables.h"

namespace headrace::frontend {
namespace {

using Action = ast::AlterTable::Action;
using Columns = std::vector<ast::ColumnDefinition>;

ast::CreateTable definitionOf(const ast::Name& name, const Catalog& catalog) {
  const auto* table = std::get_if<Table>(&catalog.find(name));
  if (table == nullptr)
    throw ir::Diagnostic(name.back().location, fmt::format("'{}' is a view, not a table", name.back().text));
  ast::CreateTable definition = table->definition;
  if (std::exchange(definition.query, nullptr)) {
    for (const auto& [column, type] : table->stored->columns)
      definition.columns.push_back({.name = {column, table->stored->location}, .type = type});
  }
  // A column stays NOT NULL when it stops being part of the key.
  for (ast::ColumnDefinition& column : definition.columns) {
    if (std::ranges::count(definition.primaryKey, column.name.text, &ast::Identifier::text) != 0)
      column.type = column.type.notNull();
  }
  return definition;
}

Columns::iterator tryFind(Columns& columns, const ast::Identifier& name) {
  return std::ranges::find(columns, name.text, [](const auto& column) { return column.name.text; });
}

Columns::iterator find(Columns& columns, const ast::Identifier& name) {
  const auto found = tryFind(columns, name);
  if (found != columns.end()) return found;
  Names names;
  for (const ast::ColumnDefinition& column : columns) names.push_back(column.name.text);
  unknownName("column", name, names);
}

bool reads(const ast::ExprPtr& expr, const std::string& column) {
  const auto* reference = expr->as<ast::Reference>();
  return reference != nullptr ? reference->name.front().text == column
                              : std::ranges::any_of(expr->operands, [&](const ast::ExprPtr& operand) {
                                  return reads(operand, column);
                                });
}

/// Throws if another part of the table needs the column. `verb` says what was to be done to it.
void checkUnused(const ast::CreateTable& table, const ast::Identifier& name, std::string_view verb) {
  const auto refuseIf = [&](bool used, const std::string& user) {
    if (used)
      throw ir::Diagnostic(name.location,
                           fmt::format("cannot {} column '{}': {} needs it", verb, name.text, user));
  };
  for (const ast::ColumnDefinition& column : table.columns)
    refuseIf(column.computed && reads(column.computed, name.text), "column '" + column.name.text + "'");
  refuseIf(table.watermark && (table.watermark->column.front().text == name.text ||
                               reads(table.watermark->value, name.text)),
           "the WATERMARK");
  refuseIf(std::ranges::count(table.partitionKeys, name.text, &ast::Identifier::text) != 0, "PARTITIONED BY");
}

void checkPresence(bool present, bool expected, std::string_view what, const ast::Identifier& table) {
  if (present == expected) return;
  throw ir::Diagnostic(table.location,
                       present ? fmt::format("table '{}' has a {} already; use MODIFY", table.text, what)
                               : fmt::format("table '{}' has no {}", table.text, what));
}

void addOrModify(const ast::AlterTable& alter, ast::CreateTable& table) {
  const bool modifies = alter.action == Action::Modify;
  const ast::Identifier& name = alter.parts.target.name.back();
  Columns& columns = table.columns;
  for (auto position = alter.positions.begin(); const ast::ColumnDefinition& column : alter.parts.columns) {
    if (!modifies && tryFind(columns, column.name) != columns.end())
      checkPresence(true, false, "column '" + column.name.text + "'", name);
    auto place = modifies ? columns.erase(find(columns, column.name)) : columns.end();
    if (position->first) place = columns.begin();
    if (position->after) place = find(columns, *position->after) + 1;
    columns.insert(place, column);
    ++position;
  }
  if (!alter.parts.primaryKey.empty()) {
    checkPresence(!table.primaryKey.empty(), modifies, "PRIMARY KEY", name);
    table.primaryKey = alter.parts.primaryKey;
    table.keyName = alter.parts.keyName;
  }
  if (alter.parts.watermark) {
    checkPresence(table.watermark.has_value(), modifies, "WATERMARK", name);
    table.watermark = alter.parts.watermark;
  }
}

void dropColumns(const ast::Identifiers& names, ast::CreateTable& table) {
  distinctNames(names);
  for (const ast::Identifier& name : names) table.columns.erase(find(table.columns, name));
  for (const ast::Identifier& name : names) {
    checkUnused(table, name, "drop");
    if (std::ranges::count(table.primaryKey, name.text, &ast::Identifier::text) != 0)
      throw ir::Diagnostic(name.location,
                           fmt::format("cannot drop column '{}': the PRIMARY KEY needs it", name.text));
  }
  if (table.columns.empty()) throw ir::Diagnostic(names.back().location, "a table needs at least one column");
}

void dropKey(const ast::AlterTable& alter, ast::CreateTable& table) {
  checkPresence(!table.primaryKey.empty(), true, "PRIMARY KEY", alter.parts.target.name.back());
  std::string unnamed = "PK";  // as Flink calls it
  for (const ast::Identifier& column : table.primaryKey) unnamed += "_" + column.text;
  const std::string name = table.keyName ? table.keyName->text : unnamed;
  if (alter.parts.keyName && alter.parts.keyName->text != name)
    unknownName("constraint", *alter.parts.keyName, {name});
  table.primaryKey.clear();
  table.keyName.reset();
}

void renameColumn(const ast::Identifier& old, const ast::Identifier& name, ast::CreateTable& table) {
  checkUnused(table, old, "rename");
  if (tryFind(table.columns, name) != table.columns.end())
    throw ir::Diagnostic(name.location, fmt::format("the table has a column '{}' already", name.text));
  ast::ColumnDefinition& column = *find(table.columns, old);
  if (column.metadata && column.metadata->key.location.toString() == column.name.location.toString())
    column.metadata->key = name;
  column.name = name;
  for (ast::Identifier& key : table.primaryKey) key = key.text == old.text ? name : key;
}

void apply(const ast::AlterTable& alter, ast::CreateTable& table) {
  switch (alter.action) {
    case Action::Add:
    case Action::Modify: return addOrModify(alter, table);
    case Action::DropColumns: return dropColumns(alter.names, table);
    case Action::DropKey: return dropKey(alter, table);
    case Action::DropWatermark:
      checkPresence(table.watermark.has_value(), true, "WATERMARK", alter.parts.target.name.back());
      return table.watermark.reset();
    case Action::RenameColumn: return renameColumn(alter.names[0], alter.names[1], table);
    case Action::Rename: table.target.name = alter.names; return;
    case Action::Set:
      for (const auto& [key, option] : alter.parts.options) table.options[key] = option;
      return;
    case Action::Reset:
      for (const ast::Identifier& key : alter.names) {
        if (key.text == "connector")
          throw ir::Diagnostic(key.location, "a table's 'connector' cannot be reset");
        table.options.erase(key.text);
      }
  }
}

using Feature = ast::Like::Feature;
using Merge = ast::Like::Merge;

std::optional<Feature> featureOf(const ast::ColumnDefinition& column) {
  if (column.computed) return Feature::Generated;
  return column.metadata ? std::optional(Feature::Metadata) : std::nullopt;
}

class Inheritance {
 public:
  explicit Inheritance(const ast::Like& like) : like_(like) {}

  bool excludes(Feature feature) const { return like_.merges.at(feature) == Merge::Excluding; }

  /// Whether the other table's part is taken. Throws if both tables have one and neither gives way.
  bool takes(Feature feature, bool hasOwn, bool otherHas, const std::string& what) const {
    if (!otherHas || excludes(feature)) return false;
    if (hasOwn && like_.merges.at(feature) != Merge::Overwriting) clash(what);
    return !hasOwn;
  }

  /// An overwritten column keeps its place.
  Columns merged(Columns columns, const Columns& own) const {
    std::erase_if(columns,
                  [&](const auto& column) { return featureOf(column) && excludes(*featureOf(column)); });
    const auto inherited = std::ssize(columns);
    for (const ast::ColumnDefinition& column : own) {
      const auto other = tryFind(columns, column.name);
      if (other - columns.begin() >= inherited) {
        columns.push_back(column);
        continue;
      }
      const std::optional<Feature> feature = featureOf(column);
      if (!feature || feature != featureOf(*other) || like_.merges.at(*feature) != Merge::Overwriting)
        clash("a column '" + column.name.text + "'");
      *other = column;
    }
    return columns;
  }

 private:
  [[noreturn]] void clash(const std::string& what) const {
    const ast::Identifier& other = like_.table.back();
    throw ir::Diagnostic(other.location, fmt::format("table '{}' has {} too, which LIKE neither excludes nor "
                                                     "overwrites",
                                                     other.text, what));
  }

  const ast::Like& like_;
};

}  // namespace

void alterTable(const ast::AlterTable& alter, Catalog& catalog, const Settings& settings) {
  const ast::Target& target = alter.parts.target;
  if (target.lenient && catalog.tryFind(target.name) == nullptr) return;
  ast::CreateTable table = definitionOf(target.name, catalog);
  apply(alter, table);
  catalog.replace(target.name, table.target.name, defineTable(table, settings));
}

ast::CreateTable withInherited(const ast::CreateTable& definition, const Catalog& catalog) {
  const ast::CreateTable other = definitionOf(definition.like->table, catalog);
  const Inheritance like(*definition.like);
  ast::CreateTable table = definition;
  table.like.reset();
  table.columns = like.merged(other.columns, definition.columns);
  if (like.takes(Feature::Constraints, !table.primaryKey.empty(), !other.primaryKey.empty(),
                 "a PRIMARY KEY")) {
    table.primaryKey = other.primaryKey;
    table.keyName = other.keyName;
  }
  if (like.takes(Feature::Partitions, !table.partitionKeys.empty(), !other.partitionKeys.empty(),
                 "partitions"))
    table.partitionKeys = other.partitionKeys;
  if (like.takes(Feature::Watermarks, table.watermark.has_value(), other.watermark.has_value(),
                 "a WATERMARK"))
    table.watermark = other.watermark;
  for (const auto& [key, option] : other.options) {
    if (like.takes(Feature::Options, table.options.contains(key), true, "the option '" + key + "'"))
      table.options[key] = option;
  }
  return table;
}

}  // namespace headrace::frontend
