#include "frontend/binder/select.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/expressions.h"

namespace headrace::frontend {
namespace {

std::string nameOf(const ast::SelectItem& item, size_t position) {
  if (item.alias) return item.alias->text;
  if (const auto* reference = item.value->as<ast::Reference>()) return reference->name.back().text;
  return positionalName(position);
}

std::vector<NamedValue> bindItems(const ast::Select& select, const ExprContext& context) {
  std::vector<NamedValue> items;
  UniqueNames taken;
  for (const ast::SelectItem& item : select.items) {
    const ir::Location& location = item.value->location;
    if (const auto* star = item.value->as<ast::Star>()) {
      if (!select.from) throw ir::Diagnostic(location, "'*' needs a FROM clause");
      for (const NamedValue& column : context.scope.expand(*star, location)) {
        items.push_back({taken.take(column.name), column.value});
      }
    } else {
      items.push_back({nameOf(item, items.size()), bindExpr(*item.value, context)});
      taken.reserve(items.back().name);
    }
  }
  return items;
}

/// Other databases let WHERE, GROUP BY or HAVING use the select list's names; say that Flink does not.
void refuseAliases(const ast::Expr& expr, const ast::Select& select, const ExprContext& context) {
  for (const ast::ExprPtr& operand : expr.operands) refuseAliases(*operand, select, context);
  const auto* reference = expr.as<ast::Reference>();
  if (reference == nullptr || reference->name.size() > 1) return;
  const std::string& name = reference->name.front().text;
  if (context.scope.hasColumn(name)) return;
  if (std::ranges::any_of(select.items,
                          [&](const auto& item) { return item.alias && item.alias->text == name; })) {
    throw ir::Diagnostic(
        expr.location,
        fmt::format("{} cannot use the alias '{}'; repeat its expression here", context.place, name));
  }
}

template <typename Bind>
ir::ExprPtr bindClause(Bind bind, const ast::Expr& expr, const ast::Select& select,
                       const ExprContext& context) {
  try {
    return bind(expr, context);
  } catch (const ir::Diagnostic&) {
    refuseAliases(expr, select, context);
    throw;
  }
}

ir::NodePtr filtered(ir::NodePtr input, ir::ExprPtr condition) {
  const ir::Location location = condition->location;
  return ir::makeNode(ir::Filter{std::move(condition)}, {std::move(input)}, location);
}

}  // namespace

Relation bindSelect(const ast::Select& select, const Scope& scope, ir::Aggregate::Emit emit,
                    const ir::Location& location) {
  Relation rows = scope.input();
  if (select.where) {
    rows.node = filtered(rows.node, bindClause(bindCondition, *select.where, select, {scope, "WHERE"}));
  }
  ir::Exprs keys;
  for (const ast::ExprPtr& key : select.groupBy.value_or(ast::Exprs())) {
    keys.push_back(bindClause(bindExpr, *key, select, {scope, "GROUP BY"}));
  }
  Aggregation aggregation(rows, keys);
  std::vector<NamedValue> items = bindItems(select, {scope, "SELECT", &aggregation});
  const ir::ExprPtr having =
      select.having ? bindClause(bindCondition, *select.having, select, {scope, "HAVING", &aggregation})
                    : nullptr;

  ir::NodePtr node = rows.node;
  bool needsDistinct = select.distinct;
  if (select.groupBy || having || aggregation.hasCalls()) {
    needsDistinct = needsDistinct && !aggregation.hasEveryKey(items);
    node = aggregation.build(emit, items, location);
    for (NamedValue& item : items) item.value = aggregation.overGroups(item.value, *node);
    if (having) node = filtered(node, aggregation.overGroups(having, *node));
  }
  ir::Exprs values;
  Names names;
  for (const NamedValue& item : items) {
    values.push_back(item.value);
    names.push_back(item.name);
  }
  const Relation result = project(node, std::move(values), names, location);
  return needsDistinct ? distinct(result, emit, location) : result;
}

}  // namespace headrace::frontend
