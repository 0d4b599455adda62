#include "frontend/binder/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/correlation.h"
#include "frontend/binder/plans.h"

namespace headrace::frontend {
namespace {

std::vector<NamedValue> fieldsOf(const ir::ExprPtr& row) {
  std::vector<NamedValue> fields;
  if (row->type.kind() != TypeKind::Row) return fields;
  for (const ir::Field& field : row->type.fields()) {
    fields.push_back({field.name, ir::makeField(row, static_cast<int>(fields.size()), row->location)});
  }
  return fields;
}

void checkIsRow(const ir::Expr& value, std::string_view field, const ir::Location& location) {
  if (value.type.kind() == TypeKind::Row) return;
  throw ir::Diagnostic(
      location, fmt::format("cannot take '{}' from {}: only a ROW has fields", field, describe(value.type)));
}

}  // namespace

ir::ExprPtr fieldOf(const ir::ExprPtr& row, const ast::Identifier& field) {
  checkIsRow(*row, field.text, field.location);
  const ir::Schema& fields = row->type.fields();
  const auto found = std::ranges::find(fields, field.text, &ir::Field::name);
  if (found == fields.end()) unknownName("field", field, namesOf(fields));
  const auto index = static_cast<int>(found - fields.begin());
  return row->kind == ir::ExprKind::MakeRow ? row->operands[index]
                                            : ir::makeField(row, index, field.location);
}

Scope::Scope(Relation input, const Settings& settings, Names qualifier, Correlation* outer)
    : input_(std::move(input)),
      settings_(settings),
      outer_(outer),
      tables_{{std::move(qualifier), 0, input_.columns.size()}} {
  visible_ = columnsOf(&tables_.front());
  indexNames();
}

Scope::Scope(const Scope& left, const Scope& right, ir::NodePtr node, const ir::Location& location)
    : input_{std::move(node), concatenated(left.input_.columns, right.input_.columns)},
      settings_(left.settings_),
      outer_(left.outer_),
      tables_(left.tables_),
      visible_(left.visible_) {
  for (size_t column = 0; column < input_.columns.size(); ++column) {
    if (input_.columns[column].type.kind() != TypeKind::Null)
      input_.columns[column].type = input_.node->schema[column].type;
  }
  const size_t shift = left.input_.columns.size();
  for (const auto& [qualifier, first, count] : right.tables_) {
    if (!qualifier.empty() && std::ranges::count(tables_, qualifier, &Range::qualifier) != 0) {
      throw ir::Diagnostic(
          location,
          fmt::format("two tables in FROM are called '{}'; give one another name with AS", qualifier.back()));
    }
    tables_.push_back({qualifier, first + shift, count});
  }
  for (const size_t column : right.visible_) visible_.push_back(column + shift);
  indexNames();
}

void Scope::addMergedColumns(const std::vector<NamedValue>& merged) {
  if (merged.empty()) return;
  ir::Exprs values;
  for (const auto& [name, value] : merged) {
    std::erase_if(visible_, [&](size_t column) { return input_.columns[column].name == name; });
    visible_.insert(visible_.begin() + values.size(), input_.columns.size());
    input_.columns.push_back({name, value->type});
    values.push_back(value);
  }
  input_.node = append(input_.node, values);
  indexNames();
}

void Scope::indexNames() {
  positions_.clear();
  for (const size_t column : visible_) positions_.emplace(input_.columns[column].name, column);
}

Scope::Qualified Scope::qualify(const ast::Name& name) const {
  Qualified longest;
  for (const Range& table : tables_) {
    for (size_t length = std::min(name.size(), table.qualifier.size()); length > longest.length; --length) {
      if (std::ranges::equal(std::span(name).first(length), std::span(table.qualifier).last(length), {},
                             &ast::Identifier::text)) {
        longest = {&table, length};
      }
    }
  }
  return longest;
}

std::vector<size_t> Scope::columnsOf(const Range* table) const {
  if (table == nullptr) return visible_;
  const std::vector<int> columns = countingFrom(table->first, table->count);
  return {columns.begin(), columns.end()};
}

std::vector<size_t> Scope::positionsOf(const std::string& name, const Range* table) const {
  std::vector<size_t> found;
  if (table != nullptr && tables_.size() > 1) {
    found = columnsOf(table);
    std::erase_if(found, [&](size_t column) { return input_.columns[column].name != name; });
  } else {
    for (auto [next, end] = positions_.equal_range(name); next != end; ++next) found.push_back(next->second);
  }
  return found;
}

Names Scope::tableNames() const {
  Names names;
  for (const Range& table : tables_) {
    if (!table.qualifier.empty()) names.push_back(table.qualifier.back());
  }
  return names;
}

ir::ExprPtr Scope::findColumn(const ast::Identifier& name, const Range* table) const {
  const std::vector<size_t> found = positionsOf(name.text, table);
  if (found.empty()) return findNestedField(name, table);
  if (found.size() > 1) {
    throw ir::Diagnostic(
        name.location,
        fmt::format("'{}' is ambiguous: more than one column has that name{}", name.text,
                    table == nullptr && tables_.size() > 1 ? "; put its table's name before it" : ""));
  }
  return input_.column(found.front(), name.location);
}

/// As in Flink, a field of a ROW column goes by its own name if no column or shallower field has it.
ir::ExprPtr Scope::findNestedField(const ast::Identifier& name, const Range* table) const {
  ir::Exprs level;
  for (const size_t column : columnsOf(table)) level.push_back(input_.column(column, name.location));
  while (!level.empty()) {
    ir::Exprs deeper;
    ir::ExprPtr found;
    for (const ir::ExprPtr& row : level) {
      for (const NamedValue& field : fieldsOf(row)) {
        deeper.push_back(field.value);
        if (field.name == name.text && std::exchange(found, field.value)) {
          throw ir::Diagnostic(
              name.location, fmt::format("'{}' is ambiguous: more than one ROW has such a field", name.text));
        }
      }
    }
    if (found) return found;
    level = std::move(deeper);
  }
  return nullptr;
}

bool Scope::knows(const ast::Name& name) const {
  return hasColumn(name.front().text) || (name.size() > 1 && qualify(name).table != nullptr);
}

ir::ExprPtr Scope::resolve(const ast::Name& name) const {
  if (outer_ != nullptr && !knows(name)) {
    if (ir::ExprPtr value = outer_->resolve(name)) return value;
  }
  auto [table, next] = qualify(name);
  // A column may share its table's name, and then the table's other columns come before its fields.
  if (next == name.size() || (positionsOf(name[next].text, table).empty() && hasColumn(name.front().text))) {
    table = nullptr;
    next = 0;
  }

  ir::ExprPtr value = findColumn(name[next], table);
  if (!value) {
    Names candidates = next == 0 && name.size() > 1 ? tableNames() : Names();
    const bool mayBeTable = !candidates.empty();
    for (const size_t column : columnsOf(table)) candidates.push_back(input_.columns[column].name);
    unknownName(mayBeTable ? "table or column" : "column", name[next], candidates);
  }
  while (++next < name.size()) value = fieldOf(value, name[next]);
  return value;
}

std::vector<NamedValue> Scope::expand(const ast::Star& star, const ir::Location& location) const {
  const auto [table, length] = qualify(star.qualifier);
  if (length < star.qualifier.size()) {
    if (star.qualifier.size() == 1 && !tableNames().empty() && !findColumn(star.qualifier.front(), nullptr)) {
      unknownName("table", star.qualifier.front(), tableNames());
    }
    const ir::ExprPtr row = resolve(star.qualifier);
    checkIsRow(*row, "*", location);
    return fieldsOf(row);
  }
  std::vector<NamedValue> columns;
  for (const size_t column : columnsOf(table))
    columns.push_back({input_.columns[column].name, input_.column(column, location)});
  return columns;
}

}  // namespace headrace::frontend
