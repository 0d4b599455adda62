#include "frontend/binder/select.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/grouped_subqueries.h"
#include "frontend/binder/patterns.h"
#include "frontend/binder/plans.h"
#include "frontend/binder/time_windows.h"
#include "ir/windows.h"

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

/// Gives the position of an ORDER BY key among `items`, to which it is added if it is not selected.
size_t bindOrderKey(const ast::Expr& key, const ast::Select& select, size_t selected,
                    std::vector<NamedValue>& items, const ExprContext& context) {
  if (const auto* literal = key.as<ast::Literal>(); literal != nullptr && isInteger(literal->type.kind())) {
    const int64_t position = std::get<int64_t>(literal->value);
    if (position >= 1 && std::cmp_less_equal(position, selected)) return position - 1;
    throw ir::Diagnostic(key.location, fmt::format("ORDER BY {} is out of range: the query has {}", position,
                                                   counted(selected, "column")));
  }
  const ir::ExprPtr value = bindExpr(key, context);
  const auto found =
      std::ranges::find_if(items, [&](const NamedValue& item) { return ir::sameExpr(*item.value, *value); });
  if (found != items.end()) return found - items.begin();
  if (select.distinct)
    throw ir::Diagnostic(key.location, "with SELECT DISTINCT, ORDER BY can use only what is selected");
  items.push_back({"$order", value});
  return items.size() - 1;
}

ir::NodePtr limited(ir::NodePtr rows, const std::vector<ir::OrderKey>& order, const ast::Limit& limit,
                    bool streaming, const ir::Location& location) {
  const int64_t most = std::numeric_limits<int64_t>::max() - limit.offset;
  const int64_t count = std::min(limit.count.value_or(most), most);
  if (!order.empty() && !limit.count) {
    const ir::Location& place = limit.order.front().value->location;
    const TypeKind first = rows->schema[order.front().column].type.kind();
    if (streaming && !isTimestamp(first))
      throw ir::Diagnostic(
          place, "a stream has no end to sort it at; add a LIMIT, or SET 'execution.runtime-mode' = 'batch'");
    if (streaming) checkStreamOrder(relationOf(rows), order.front(), "ORDER BY without LIMIT", place);
    rows = ir::makeNode(streaming ? ir::Operator(ir::TimeSort{order}) : ir::Sort{order}, {rows}, location);
  } else if (!order.empty() || (rows->changes.retracts() && (limit.count || limit.offset != 0))) {
    return ir::makeNode(
        ir::TopN{.emit = topEmit(streaming), .count = count, .offset = limit.offset, .order = order}, {rows},
        location);
  }
  return limit.count || limit.offset != 0 ? ir::makeNode(ir::Limit{count, limit.offset}, {rows}, location)
                                          : rows;
}

Relation bindWhere(const ast::Select& select, const Scope& scope, Extras extras) {
  Relation rows = scope.input();
  if (!select.where) return rows;
  const ir::ExprPtr condition =
      bindClause(bindCondition, *select.where, select, {scope, "WHERE", nullptr, &extras});
  rows.node = extras.filter(rows.node, condition);
  return rows;
}

Relation projected(const ir::NodePtr& node, std::span<const NamedValue> items, const ir::Location& location) {
  ir::Exprs values;
  Names names;
  for (const NamedValue& item : items) {
    values.push_back(item.value);
    names.push_back(item.name);
  }
  return project(node, std::move(values), names, location);
}

}  // namespace

Relation bindSelect(const ast::Select& select, const Scope& from, const ast::Limit& limit,
                    const BindSubquery& bindSubquery, bool streaming, const ir::Location& location) {
  Relation rows = bindWhere(select, from, Extras(bindSubquery, streaming, false));
  const Scope scope =
      computeBeforeGrouping(select, limit, from, Extras(bindSubquery, streaming, false), rows);
  const GroupWindow grouped(select, scope, rows, streaming, [&](const ast::Expr& key) {
    return bindClause(bindExpr, key, select, {scope, "GROUP BY"});
  });
  Aggregation aggregation(grouped.rows, grouped.keys, grouped.sets);
  Extras ofHaving(bindSubquery, streaming, false), extras(bindSubquery, streaming, true);
  extras.windows = select.windows;
  extras.groupWindow = ofHaving.groupWindow = &grouped;
  const std::vector<NamedValue> selected = bindItems(select, {scope, "SELECT", &aggregation, &extras});
  const ir::ExprPtr having = select.having ? bindClause(bindCondition, *select.having, select,
                                                        {scope, "HAVING", &aggregation, &ofHaving})
                                           : nullptr;
  const ir::ExprPtr qualify =
      select.qualify ? bindCondition(*select.qualify, {scope, "QUALIFY", &aggregation, &extras, selected})
                     : nullptr;
  std::vector<NamedValue> items = selected;
  std::vector<ir::OrderKey> order;
  for (const auto& [key, direction] : limit.order) {
    const size_t position = bindOrderKey(*key, select, selected.size(), items,
                                         {scope, "ORDER BY", &aggregation, &extras, selected});
    order.push_back(orderKey(position, *items[position].value, direction));
  }

  const bool groups = select.groupBy || having || aggregation.hasCalls();
  const ir::NodePtr base =
      groups ? ir::closingWindows(aggregation.build(aggregateEmit(streaming), selected, location))
             : rows.node;
  const auto overBase = [&](const ir::ExprPtr& expr) {
    return groups ? aggregation.overGroups(expr, *base) : expr;
  };
  ir::NodePtr node = ofHaving.attachTo(base, overBase);
  if (having) node = filtered(node, ofHaving.filledIn(overBase(having)));
  node = extras.attachTo(node, overBase);
  if (qualify) node = filtered(node, extras.filledIn(overBase(qualify)));
  for (NamedValue& item : items) item.value = extras.filledIn(overBase(item.value));

  Relation result = projected(node, items, location);
  if (select.distinct && !(groups && aggregation.hasEveryKey(selected)))
    result = distinct(result, aggregateEmit(streaming), location);
  result.node = limited(result.node, order, limit, streaming, location);
  result.columns.resize(selected.size());
  return items.size() == selected.size()
             ? result
             : project(result.node, result.allColumns(location), namesOf(result.columns), location);
}

}  // namespace headrace::frontend
