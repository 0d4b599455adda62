#include "frontend/binder/unnest.h"

#include <algorithm>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "ir/passes/rewrite.h"

namespace headrace::frontend {
namespace {

/// The Project that computes the collection, if the node has the shape that bindUnnest gives it.
const ir::Project* collectionOf(const ir::Node& node) {
  if (node.as<ir::Project>() == nullptr) return nullptr;
  const auto* unnest = node.input().as<ir::Unnest>();
  if (unnest == nullptr || unnest->outer) return nullptr;
  const ir::Node& below = node.input().input();
  if (below.as<ir::Project>() == nullptr || below.schema.size() != 1) return nullptr;
  const auto* values = below.input().as<ir::Values>();
  return values != nullptr && values->rows.size() == 1 && values->columns.empty() ? below.as<ir::Project>()
                                                                                  : nullptr;
}

/// `columns` take the place of the expression's own, and the left input's values that of `lateral`'s.
ir::ExprPtr rebound(const ir::ExprPtr& expr, const ir::Exprs& columns, const Correlation& lateral) {
  return ir::ExprRewriter([&](const ir::ExprPtr& part, ir::ExprRewriter& self) {
    if (part->kind != ir::ExprKind::Column) return self.descend(part);
    if (rangeOf(*part) == lateral.range()) return lateral.values()[positionOf(*part)];
    return rangeOf(*part) == 0 ? columns[part->index] : part;
  })(expr);
}

}  // namespace

Relation bindUnnest(const ir::ExprPtr& collection, bool withOrdinality, const ir::Location& location) {
  if (!isCollection(collection->type.kind())) {
    throw ir::Diagnostic(collection->location, "UNNEST needs an ARRAY, a MAP or a MULTISET, but this is " +
                                                   describe(collection->type));
  }
  const ir::NodePtr items =
      ir::makeNode(ir::Unnest{0}, {select(singleRow(location).node, {collection})}, location);
  const ir::Exprs columns = ir::makeColumns(items->schema);
  ir::Exprs values = {columns[1]};
  Names names = {positionalName(0)};
  if (collection->type.kind() == TypeKind::Map) {
    values.push_back(columns[2]);
    names = {"KEY", "VALUE"};
  } else if (const ir::Type& element = columns[1]->type; element.kind() == TypeKind::Row) {
    names = namesOf(element.fields());
    values.clear();
    while (values.size() < names.size()) values.push_back(ir::makeField(columns[1], values.size(), location));
  }
  if (withOrdinality) {
    values.push_back(columns.back());
    names.emplace_back("ORDINALITY");
  }
  return project(items, std::move(values), names, location);
}

ir::NodePtr joinItems(ir::Join::Kind kind, const ir::NodePtr& left, const ir::Node& right,
                      const ir::ExprPtr& condition, const Correlation& lateral) {
  const ir::Project* collection = collectionOf(right);
  if (collection == nullptr || (kind != ir::Join::Kind::Inner && kind != ir::Join::Kind::Left))
    return nullptr;
  const ir::Exprs& shown = right.as<ir::Project>()->values;
  // What is shown of a missing item must be NULL.
  const auto isPart = [](const ir::ExprPtr& value) {
    const ir::Expr& whole = value->kind == ir::ExprKind::Field ? *value->operands.front() : *value;
    return whole.kind == ir::ExprKind::Column && rangeOf(whole) == 0 && whole.index != 0;
  };
  if (!std::ranges::all_of(shown, isPart)) return nullptr;

  const size_t width = left->schema.size();
  const ir::NodePtr rows = append(left, {rebound(collection->values.front(), {}, lateral)});
  ir::Unnest unnest{.collection = static_cast<int>(width), .outer = kind == ir::Join::Kind::Left};
  const ir::NodePtr all = ir::makeNode(unnest, {rows}, right.location);
  const ir::Exprs own = columnsAt(*all, countingFrom(width, all->schema.size() - width));
  ir::Exprs values = columnsAt(*all, countingFrom(0, width));
  for (const ir::ExprPtr& value : shown) values.push_back(rebound(value, own, lateral));
  if (condition && !ir::isBooleanLiteral(*condition, true))
    unnest.condition = rebound(condition, values, lateral);
  return select(ir::makeNode(unnest, {rows}, right.location), values,
                namesOf(ir::joinedSchema(left->schema, right.schema)));
}

}  // namespace headrace::frontend
