#include "frontend/binder/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/conversions.h"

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

Scope::Scope(Relation input, const Settings& settings, Names qualifier)
    : input_(std::move(input)), settings_(settings), qualifier_(std::move(qualifier)) {
  for (size_t i = 0; i < input_.columns.size(); ++i) positions_.emplace(input_.columns[i].name, i);
}

size_t Scope::qualifierLength(const ast::Name& name) const {
  for (size_t length = std::min(name.size(), qualifier_.size()); length > 0; --length) {
    if (std::ranges::equal(std::span(name).first(length), std::span(qualifier_).last(length), {},
                           &ast::Identifier::text)) {
      return length;
    }
  }
  return 0;
}

ir::ExprPtr Scope::findColumn(const ast::Identifier& name) const {
  const auto [first, last] = positions_.equal_range(name.text);
  if (first == last) return findNestedField(name);
  if (std::next(first) != last) {
    throw ir::Diagnostic(name.location,
                         fmt::format("'{}' is ambiguous: more than one column has that name", name.text));
  }
  return input_.column(first->second, name.location);
}

/// As in Flink, a field of a ROW column goes by its own name if no column or shallower field has it.
ir::ExprPtr Scope::findNestedField(const ast::Identifier& name) const {
  for (ir::Exprs level = input_.allColumns(name.location); !level.empty();) {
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

ir::ExprPtr Scope::resolve(const ast::Name& name) const {
  size_t next = qualifierLength(name);
  // A column may share its table's name, and then the table's other columns come before its fields.
  if (next == name.size() || (!hasColumn(name[next].text) && hasColumn(name.front().text))) next = 0;

  ir::ExprPtr value = findColumn(name[next]);
  if (!value) {
    Names candidates = namesOf(input_.columns);
    const bool mayBeTable = next == 0 && name.size() > 1 && !qualifier_.empty();
    if (mayBeTable) candidates.insert(candidates.begin(), qualifier_.back());
    unknownName(mayBeTable ? "table or column" : "column", name[next], candidates);
  }
  while (++next < name.size()) value = fieldOf(value, name[next]);
  return value;
}

std::vector<NamedValue> Scope::expand(const ast::Star& star, const ir::Location& location) const {
  if (qualifierLength(star.qualifier) < star.qualifier.size()) {
    if (star.qualifier.size() == 1 && !qualifier_.empty() && !findColumn(star.qualifier.front())) {
      unknownName("table", star.qualifier.front(), {qualifier_.back()});
    }
    const ir::ExprPtr row = resolve(star.qualifier);
    checkIsRow(*row, "*", location);
    return fieldsOf(row);
  }
  std::vector<NamedValue> columns;
  for (const ir::Field& column : input_.columns) {
    columns.push_back({column.name, input_.column(columns.size(), location)});
  }
  return columns;
}

}  // namespace headrace::frontend
