#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ir/plan.h"

// What passes are made of. Both rewriters visit what is shared once, and keep it shared.
namespace headrace::ir {

class ExprRewriter {
 public:
  /// Gives what replaces an expression. It goes on into the operands by calling `self`.
  using Rule = std::function<ExprPtr(const ExprPtr& expr, ExprRewriter& self)>;

  explicit ExprRewriter(Rule rule) : rule_(std::move(rule)) {}

  ExprPtr operator()(const ExprPtr& expr);
  /// The same expression over its rewritten operands.
  ExprPtr descend(const ExprPtr& expr);

 private:
  Rule rule_;
  std::unordered_map<ExprPtr, ExprPtr> done_;
};

/// Replaces each column by its entry in `values`, which must outlive the rewriter.
ExprRewriter substituting(const Exprs& values);
/// Gives each column the type that it has in `input`, which must outlive the rewriter.
ExprRewriter rebinding(const Schema& input);

/// Calls `visit` for each read of a column, as often as the written-out expression holds it.
void forEachRead(const Expr& expr, const std::function<void(int column)>& visit);
/// Whether reading a value again costs nothing: a literal, a column or a field of one.
bool isFree(const Expr& expr);
/// Whether `expr` is sure to stay within the limits on size and depth when `values` replace its columns.
bool canSubstitute(const Expr& expr, const Exprs& values);

std::vector<int> countingFrom(size_t first, size_t count);

/// Whether all the operator's expressions are.
bool isPure(const Node& node);

class PlanRewriter {
 public:
  /// Gives what replaces a node: one with the same columns, whose types may be narrower. It goes on into the
  /// inputs by calling `self`.
  using Rule = std::function<NodePtr(const NodePtr& node, PlanRewriter& self)>;

  static Plan run(const Plan& plan, Rule rule);

  NodePtr operator()(const NodePtr& node);
  /// The same operator over its rewritten inputs.
  NodePtr descend(const NodePtr& node);
  /// Whether a node, or the one that it replaces, is read more than once. No rule may change such a node for
  /// the sake of one reader.
  bool isShared(const NodePtr& node) const { return shared_.contains(node.get()); }

 private:
  explicit PlanRewriter(Rule rule) : rule_(std::move(rule)) {}

  Rule rule_;
  std::unordered_set<const Node*> shared_;
  std::unordered_map<const Node*, NodePtr> done_;
};

/// The same operator over inputs with the same columns, whose types may be narrower.
NodePtr withInputs(const NodePtr& node, std::vector<NodePtr> inputs);

}  // namespace headrace::ir
