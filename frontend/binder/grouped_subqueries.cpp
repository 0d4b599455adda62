#include "frontend/binder/grouped_subqueries.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>

#include "frontend/ast/printer.h"
#include "frontend/binder/aggregate_functions.h"
#include "frontend/binder/plans.h"

namespace headrace::frontend {
namespace {

std::string textOf(const ast::ExprPtr& expr) {
  return ast::print({ast::makeQuery(ast::Select{.items = {{expr, std::nullopt}}}, {}), {}});
}

class Finder {
 public:
  /// By their text, so that a key and its repetition in the select list are one column.
  std::map<std::string, ast::Exprs> found;

  void searchKey(const ast::ExprPtr& key) {
    if (takeAll(key)) keys_.push_back(key);
  }

  void search(const ast::ExprPtr& expr) {
    if (!expr) return;
    const auto* call = expr->as<ast::Call>();
    const auto repeats = [&](const ast::ExprPtr& key) {
      return key->size == expr->size && textOf(key) == textOf(expr);
    };
    if ((call != nullptr && isAggregate(absl::AsciiStrToUpper(call->name))) ||
        std::ranges::any_of(keys_, repeats)) {
      takeAll(expr);
      return;
    }
    // The call before an OVER does not group.
    const ast::Expr& parent = expr->as<ast::Over>() != nullptr ? *expr->operands.front() : *expr;
    for (const ast::ExprPtr& operand : parent.operands) search(operand);
  }

 private:
  bool takeAll(const ast::ExprPtr& expr) {
    if (expr->as<ast::Subquery>() != nullptr) return found[textOf(expr)].push_back(expr), true;
    bool any = false;
    for (const ast::ExprPtr& operand : expr->operands) any = takeAll(operand) || any;
    return any;
  }

  ast::Exprs keys_;  // those with a subquery
};

}  // namespace

Scope computeBeforeGrouping(const ast::Select& select, const ast::Limit& limit, const Scope& scope,
                            Extras extras, Relation& rows) {
  Finder finder;
  for (const ast::ExprPtr& key : select.groupBy.value_or(ast::Exprs())) finder.searchKey(key);
  for (const ast::SelectItem& item : select.items) finder.search(item.value);
  finder.search(select.having);
  finder.search(select.qualify);
  for (const ast::OrderItem& item : limit.order) finder.search(item.value);

  Scope extended = scope;
  if (finder.found.empty()) return extended;
  ir::Exprs values = ir::makeColumns(rows.node->schema);
  for (const auto& [text, uses] : finder.found)
    values.push_back(
        bindExpr(*uses.front(), {scope, "GROUP BY or another aggregate function", nullptr, &extras}));
  const ir::NodePtr attached = extras.attachTo(rows.node);
  for (ir::ExprPtr& value : values) value = extras.filledIn(value);
  rows.node = frontend::select(attached, values);
  for (const auto& [text, uses] : finder.found) {
    const int column = rows.columns.size();
    rows.columns.push_back(rows.node->schema[column]);
    for (const ast::ExprPtr& use : uses)
      extended.computed[use.get()] = ir::makeColumn(rows.node->schema, column, use->location);
  }
  return extended;
}

}  // namespace headrace::frontend
