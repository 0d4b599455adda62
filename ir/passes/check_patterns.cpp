// Finds the constant patterns that cannot be used, before any row does. It changes nothing.
//
// A bad regular expression is refused. A malformed JSON path only gets a warning, since in Flink it is a case
// for ON ERROR (expr-json-more/invalid-path-is-an-error-case).

#include <fmt/core.h>

#include <algorithm>

#include "ir/nodes/rules.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

/// What a function of the runtime says of some texts, or NULL if one is no literal.
Constant ask(std::string_view name, Exprs texts, const PassContext& context) {
  if (!std::ranges::all_of(
          texts, [](const ExprPtr& text) { return std::holds_alternative<std::string>(text->value); }))
    return {};
  const std::vector<const Function*> overloads = overloadsOf(name);
  const Function& function =
      **std::ranges::find_if(overloads, [&](const Function* one) { return one->takes(texts.size()); });
  const Type result(function.result, isText(function.result) ? Type::kUnlimited : 0);
  return context.evaluate(*makeCall(function, std::move(texts), result, {})).value_or(Constant());
}

void checkRegex(const ExprPtr& pattern, const PassContext& context) {
  const Constant fault = ask("$REGEX_FAULT", {pattern}, context);
  if (const auto* reason = std::get_if<std::string>(&fault))
    throw Diagnostic(pattern->location, "cannot use this regular expression: " + *reason);
}

void checkSimilar(const Expr& call, const PassContext& context) {
  const Constant fault = ask("$SIMILAR_FAULT", {call.operands.begin() + 1, call.operands.end()}, context);
  if (const auto* reason = std::get_if<std::string>(&fault))
    throw Diagnostic(call.operands[1]->location, *reason);
}

void checkPath(const ExprPtr& path, const PassContext& context) {
  const Constant fault = ask("$PATH_FAULT", {path}, context);
  const auto* reason = std::get_if<std::string>(&fault);
  if (reason == nullptr) return;
  if (ask("$PATH_IS_UNSUPPORTED", {path}, context) == Constant(true))
    throw Diagnostic(path->location, *reason);
  if (context.warn)
    context.warn(path->location, fmt::format("this JSON path will never find a value: {}", *reason));
}

void check(const Expr& call, const PassContext& context) {
  const std::string_view name = call.function->name();
  if (name.starts_with("REGEXP") || name == "STR_TO_MAP") checkRegex(call.operands[1], context);
  if (name == "STR_TO_MAP") checkRegex(call.operands[2], context);
  if (name == "SIMILAR") checkSimilar(call, context);
  if (name == "$JSON_VALUE" || name == "$JSON_QUERY" || name == "$JSON_EXISTS")
    checkPath(call.operands[1], context);
}

}  // namespace

Plan checkPatterns(const Plan& plan, const PassContext& context) {
  if (!context.evaluate) return plan;
  return PlanRewriter::run(plan, [&](const NodePtr& node, PlanRewriter& rewrite) {
    rewrite.descend(node);
    const auto editExprs = rulesOf(node->op).editExprs;
    if (editExprs == nullptr) return node;
    ExprRewriter checkAll([&](const ExprPtr& expr, ExprRewriter& self) {
      if (expr->kind == ExprKind::Call) check(*expr, context);
      return self.descend(expr);
    });
    Operator op = node->op;
    editExprs(op, node->inputs, [&](std::span<ExprPtr> exprs, const Schema& /*input*/) {
      for (const ExprPtr& expr : exprs) checkAll(expr);
    });
    return node;
  });
}

}  // namespace headrace::ir
