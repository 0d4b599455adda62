#include "frontend/binder/relation.h"

#include <fmt/core.h>

#include <utility>

#include "frontend/binder/conversions.h"

namespace headrace::frontend {

ir::ExprPtr Relation::column(size_t index, const ir::Location& location) const {
  if (columns[index].type.kind() == TypeKind::Null) return ir::makeNull(ir::Type(), location);
  return ir::makeColumn(node->schema, static_cast<int>(index), location);
}

ir::Exprs Relation::allColumns(const ir::Location& location) const {
  ir::Exprs values;
  for (size_t i = 0; i < columns.size(); ++i) values.push_back(column(i, location));
  return values;
}

Relation relationOf(ir::NodePtr node) {
  ir::Schema columns = node->schema;
  return {std::move(node), std::move(columns)};
}

Relation singleRow(const ir::Location& location) {
  return relationOf(ir::makeNode(ir::Values{.rows = {ir::Exprs()}}, {}, location));
}

Relation project(const ir::NodePtr& input, ir::Exprs values, const Names& names,
                 const ir::Location& location) {
  Relation result{.node = input};
  Names unique = madeUnique(names);
  bool identity = unique == namesOf(input->schema);
  for (size_t i = 0; i < values.size(); ++i) {
    result.columns.push_back({names[i], values[i]->type});
    values[i] = withoutBareNull(values[i]);
    identity = identity && values[i]->kind == ir::ExprKind::Column && std::cmp_equal(values[i]->index, i);
  }
  if (!identity)
    result.node = ir::makeNode(ir::Project{std::move(values), std::move(unique)}, {input}, location);
  return result;
}

Relation renamed(Relation relation, const ast::Identifiers& columns, const ast::Identifier& owner) {
  const Names names = distinctNames(columns);
  if (!names.empty() && names.size() != relation.columns.size()) {
    throw ir::Diagnostic(owner.location,
                         fmt::format("'{}' lists {}, but its query has {}", owner.text,
                                     counted(names.size(), "column"), relation.columns.size()));
  }
  for (size_t i = 0; i < names.size(); ++i) relation.columns[i].name = names[i];
  return relation;
}

}  // namespace headrace::frontend
