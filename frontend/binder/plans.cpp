#include "frontend/binder/plans.h"

#include <fmt/core.h>

#include <utility>

#include "frontend/binder/relation.h"
#include "frontend/binder/time_bounds.h"

namespace headrace::frontend {

ir::Exprs columnsAt(const ir::Node& node, const std::vector<int>& positions) {
  ir::Exprs columns;
  for (const int position : positions)
    columns.push_back(ir::makeColumn(node.schema, position, node.location));
  return columns;
}

ir::NodePtr select(const ir::NodePtr& input, const ir::Exprs& values, Names names) {
  for (const ir::ExprPtr& value : std::span(values).subspan(names.size())) {
    const bool isColumn = value->kind == ir::ExprKind::Column && value->index < std::ssize(input->schema);
    names.push_back(isColumn ? input->schema[value->index].name : fmt::format("$f{}", names.size()));
  }
  return project(input, values, names, input->location).node;
}

ir::NodePtr append(const ir::NodePtr& input, const ir::Exprs& values) {
  return select(input, concatenated(ir::makeColumns(input->schema), values));
}

ir::NodePtr filtered(const ir::NodePtr& input, const ir::ExprPtr& condition) {
  return filteredOnTime(input, condition);
}

std::vector<ir::Join::Key> sameKeys(const std::vector<int>& left, const std::vector<int>& right) {
  std::vector<ir::Join::Key> keys;
  for (size_t key = 0; key < left.size(); ++key) keys.push_back({{left[key], right[key]}, true});
  return keys;
}

ir::NodePtr join(ir::Join::Kind kind, const ir::NodePtr& left, const ir::NodePtr& right,
                 std::vector<ir::Join::Key> keys, ir::ExprPtr condition, bool streaming,
                 const ir::Location& location) {
  const ir::Join::Emit emit = streaming ? ir::Join::Emit::Changes : ir::Join::Emit::Final;
  return ir::makeNode(ir::Join{emit, kind, std::move(keys), std::move(condition)}, {left, right}, location);
}

}  // namespace headrace::frontend
