#include "ir/passes/rewrite.h"

#include <algorithm>
#include <numeric>

#include "ir/nodes/rules.h"

namespace headrace::ir {

ExprPtr ExprRewriter::operator()(const ExprPtr& expr) {
  if (expr->operands.empty() || expr.use_count() == 1) return rule_(expr, *this);
  ExprPtr& result = done_[expr];
  if (!result) result = rule_(expr, *this);
  return result;
}

ExprPtr ExprRewriter::descend(const ExprPtr& expr) {
  Exprs operands;
  operands.reserve(expr->operands.size());
  for (const ExprPtr& operand : expr->operands) operands.push_back((*this)(operand));
  return withOperands(expr, std::move(operands));
}

ExprRewriter substituting(const Exprs& values) {
  return ExprRewriter([&values](const ExprPtr& expr, ExprRewriter& self) {
    return expr->kind == ExprKind::Column ? values[expr->index] : self.descend(expr);
  });
}

ExprRewriter rebinding(const Schema& input) {
  return ExprRewriter([&input](const ExprPtr& expr, ExprRewriter& self) {
    if (expr->kind != ExprKind::Column || expr->type == input[expr->index].type) return self.descend(expr);
    return makeColumn(input, expr->index, expr->location);
  });
}

void forEachRead(const Expr& expr, const std::function<void(int column)>& visit) {
  if (expr.kind == ExprKind::Column) visit(expr.index);
  for (const ExprPtr& operand : expr.operands) forEachRead(*operand, visit);
}

bool isFree(const Expr& expr) {
  if (expr.kind == ExprKind::Field) return isFree(*expr.operands.front());
  return expr.kind == ExprKind::Column || expr.kind == ExprKind::Literal;
}

bool canSubstitute(const Expr& expr, const Exprs& values) {
  uint64_t size = expr.size;
  uint32_t deepest = 1;
  forEachRead(expr, [&](int column) {
    size += values[column]->size - 1;
    deepest = std::max(deepest, values[column]->depth);
  });
  return size <= kMaxExprSize && expr.depth + deepest - 1 <= kMaxExprDepth;
}

std::vector<int> countingFrom(size_t first, size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

bool isPure(const Node& node) {
  bool pure = true;
  if (const auto editExprs = rulesOf(node.op).editExprs) {
    Operator copy = node.op;
    editExprs(copy, node.inputs, [&](std::span<ExprPtr> exprs, const Schema& /*input*/) {
      pure = pure && std::ranges::all_of(exprs, &Expr::pure);
    });
  }
  return pure;
}

Plan PlanRewriter::run(const Plan& plan, Rule rule) {
  PlanRewriter rewriter(std::move(rule));
  std::unordered_set<const Node*> read;
  for (const Node* node : nodesInOrder(plan)) {
    for (const NodePtr& input : node->inputs) {
      if (!read.insert(input.get()).second) rewriter.shared_.insert(input.get());
    }
  }
  Plan result{.name = plan.name};
  for (const NodePtr& sink : plan.sinks) result.sinks.push_back(rewriter(sink));
  return result;
}

NodePtr PlanRewriter::operator()(const NodePtr& node) {
  if (!isShared(node)) return rule_(node, *this);
  NodePtr& result = done_[node.get()];
  if (!result) {
    result = rule_(node, *this);
    shared_.insert(result.get());
  }
  return result;
}

NodePtr PlanRewriter::descend(const NodePtr& node) {
  std::vector<NodePtr> inputs;
  for (const NodePtr& input : node->inputs) inputs.push_back((*this)(input));
  return withInputs(node, std::move(inputs));
}

NodePtr withInputs(const NodePtr& node, std::vector<NodePtr> inputs) {
  if (inputs == node->inputs) return node;
  Operator op = node->op;
  const auto editExprs = rulesOf(op).editExprs;
  if (editExprs != nullptr && !std::ranges::equal(inputs, node->inputs, {}, &Node::schema, &Node::schema)) {
    editExprs(op, inputs, [](std::span<ExprPtr> exprs, const Schema& input) {
      ExprRewriter rebind = rebinding(input);
      for (ExprPtr& expr : exprs) expr = rebind(expr);
    });
  }
  return makeNode(std::move(op), std::move(inputs), node->location);
}

}  // namespace headrace::ir
