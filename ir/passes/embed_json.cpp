// Takes what JSON_OBJECT or JSON_ARRAY has made as JSON, where it would otherwise be quoted as a string.
//
//   %1 = project %0 (j = $JSON_ARRAY(...))
//   %2 = project %1 (s = JSON_STRING(j))    ->  %2 = project %1 (s = j)
//
// The values of both functions are JSON_STRING calls, so this is what nests them. It decides results: Flink
// does the same once it has merged projections and filters, and never across any other operator.

#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/nodes/rules.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

bool calls(const Expr& expr, std::string_view name) {
  return expr.kind == ExprKind::Call && expr.function->name() == name;
}

/// `columns` says which of the input's are JSON. It may be empty.
bool isJson(const Expr& expr, const std::vector<bool>& columns) {
  if (expr.kind == ExprKind::Column) return !columns.empty() && columns[expr.index];
  return calls(expr, "$JSON_OBJECT") || calls(expr, "$JSON_ARRAY");
}

NodePtr embed(NodePtr node, const std::vector<bool>& columns) {
  const auto editExprs = rulesOf(node->op).editExprs;
  if (editExprs == nullptr) return node;
  ExprRewriter unquote([&](const ExprPtr& expr, ExprRewriter& self) {
    const bool quotesJson = calls(*expr, "JSON_STRING") && isJson(*expr->operands[0], columns);
    return quotesJson ? self(expr->operands[0]) : self.descend(expr);
  });
  Operator op = node->op;
  bool changed = false;
  editExprs(op, node->inputs, [&](std::span<ExprPtr> exprs, const Schema& /*input*/) {
    for (ExprPtr& expr : exprs) {
      const ExprPtr before = std::exchange(expr, unquote(expr));
      changed = changed || expr != before;
    }
  });
  return changed ? makeNode(std::move(op), node->inputs, node->location) : node;
}

}  // namespace

Plan embedJson(const Plan& plan, const PassContext& /*context*/) {
  std::unordered_map<const Node*, std::vector<bool>> jsonColumns;
  return PlanRewriter::run(plan, [&](const NodePtr& node, PlanRewriter& rewrite) {
    NodePtr rewritten = rewrite.descend(node);
    const auto* project = node->as<Project>();
    if (project == nullptr && node->as<Filter>() == nullptr) return embed(std::move(rewritten), {});
    const std::vector<bool>& input = jsonColumns[&node->input()];
    std::vector<bool>& output = jsonColumns[node.get()];
    if (project == nullptr) {
      output = input;
    } else {
      for (const ExprPtr& value : project->values) output.push_back(isJson(*value, input));
    }
    return embed(std::move(rewritten), input);
  });
}

}  // namespace headrace::ir
