// Cuts the plan into stages, as `optimize` promises.
//
//   %2 = union %0, %1                             %2 = union %0, %1
//   %3 = aggregate %2 changes by (k) ()       ->  %3 = exchange %2 hash (k)
//                                                 %4 = aggregate %3 changes by (k) ()
//
// Nested Unions become one. A small projection or Partial aggregate over a few branches is copied into each
// of them, where it fuses with the reader. Any other reader of a Union gets a Merge exchange, so that its
// code is generated once.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ir/nodes/rules.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

/// The most branches, and the most parts of expressions, for which a copy costs less than an exchange.
constexpr size_t kMaxBranches = 8;
constexpr uint64_t kMaxCopiedSize = 64;

/// The keys by which an operator keeps state for one of its inputs.
std::optional<std::vector<int>> stateKeys(const Node& node, int input) {
  if (const auto own = rulesOf(node.op).stateKeys) return own(node, input);
  if (node.as<Limit>() != nullptr || node.as<Sort>() != nullptr) return std::vector<int>();
  if (const auto* top = node.as<TopN>()) return top->keys;
  if (const auto* join = node.as<Join>()) return join->keyColumns(input);
  const auto* aggregate = node.as<Aggregate>();
  if (aggregate == nullptr || aggregate->emit == Aggregate::Emit::Partial) return std::nullopt;
  return aggregate->keys;
}

bool isWorthCopying(const Node& node) {
  if (const auto* aggregate = node.as<Aggregate>()) return aggregate->emit == Aggregate::Emit::Partial;
  const auto* project = node.as<Project>();
  if (project == nullptr) return false;
  uint64_t size = 0;
  for (const ExprPtr& value : project->values) {
    if (!isPure(*value)) return false;
    if (!isFree(*value)) size += value->size;
  }
  return size <= kMaxCopiedSize;
}

class Placer {
 public:
  NodePtr place(const NodePtr& node, PlanRewriter& rewrite) {
    if (node->as<Union>() != nullptr) {
      std::vector<NodePtr> branches;
      addBranches(*node, rewrite, branches);
      return withInputs(node, std::move(branches));
    }
    if (node->as<Exchange>() != nullptr || node->as<Sink>() != nullptr) return rewrite.descend(node);

    std::vector<NodePtr> inputs;
    for (const NodePtr& input : node->inputs) inputs.push_back(rewrite(input));
    for (int side = 0; NodePtr & input : inputs) {
      const std::optional<std::vector<int>> keys = stateKeys(*node, side++);
      if (!keys) break;
      const Exchange needed{keys->empty() ? Exchange::Kind::Single : Exchange::Kind::Hash, *keys};
      const auto* present = input->as<Exchange>();
      if (present == nullptr || *present != needed || rewrite.isShared(input))
        input = makeNode(needed, {input}, node->location);
    }
    if (isWorthCopying(*node) && isOwnUnion(inputs.front(), rewrite) &&
        inputs.front()->inputs.size() <= kMaxBranches) {
      std::vector<NodePtr> copies;
      for (const NodePtr& branch : inputs.front()->inputs) copies.push_back(withInputs(node, {branch}));
      return makeNode(Union{}, std::move(copies), inputs.front()->location);
    }
    for (NodePtr& input : inputs) input = merged(input);
    return withInputs(node, std::move(inputs));
  }

 private:
  static bool isOwnUnion(const NodePtr& node, const PlanRewriter& rewrite) {
    return node->as<Union>() != nullptr && !rewrite.isShared(node);
  }

  /// Works from the top, so that a long chain of Unions is not rebuilt at each link.
  void addBranches(const Node& node, PlanRewriter& rewrite, std::vector<NodePtr>& branches) {
    for (const NodePtr& input : node.inputs) {
      if (isOwnUnion(input, rewrite)) {
        addBranches(*input, rewrite, branches);
      } else if (const NodePtr branch = rewrite(input); isOwnUnion(branch, rewrite)) {
        branches.insert(branches.end(), branch->inputs.begin(), branch->inputs.end());
      } else {
        branches.push_back(merged(branch));
      }
    }
  }

  /// The one Merge exchange over a Union; any other node as it is.
  NodePtr merged(const NodePtr& node) {
    if (node->as<Union>() == nullptr) return node;
    NodePtr& exchange = merges_[node.get()];
    if (!exchange) exchange = makeNode(Exchange{.kind = Exchange::Kind::Merge}, {node}, node->location);
    return exchange;
  }

  std::unordered_map<const Node*, NodePtr> merges_;
};

}  // namespace

Plan placeExchanges(const Plan& plan, const PassContext& /*context*/) {
  Placer placer;
  return PlanRewriter::run(
      plan, [&](const NodePtr& node, PlanRewriter& rewrite) { return placer.place(node, rewrite); });
}

}  // namespace headrace::ir
