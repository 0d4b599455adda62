// Moves each conjunct of a filter as close to the source as it can go.
//
//   %0 = scan @bid (auction)                                %0 = scan @bid (auction) where (auction > 100)
//   %1 = aggregate %0 changes by (auction) (n = count())    %1 = aggregate %0 changes by (auction) (n =
//   count()) %2 = filter %1 (n > 5 and auction > 100)            ->  %2 = filter %1 (n > 5)
//
// A test of the keys keeps or drops whole groups, so the changes of the other groups stay as they were.
// Conjuncts keep their order, but for this: one that cannot fail may overtake one that has to stay. An impure
// one stays, and nothing overtakes it. None passes a Limit, or enters a node that others read too.

#include <algorithm>
#include <deque>
#include <utility>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

/// What a conjunct may spend on its way: one for each projection, and the size of each computed value that
/// it takes a copy of. That bounds both its growth and the time that it takes.
constexpr int64_t kAllowance = 256;
/// The total size of the conjuncts that are worth copying into every branch of a Union.
constexpr uint64_t kMaxCopiedSize = 256;

struct Conjunct {
  ExprPtr condition;
  const Node* filter;  // where it came from
  int64_t allowance = kAllowance;
};
/// In the order in which they run.
using Conjuncts = std::deque<Conjunct>;

void prependConjuncts(const ExprPtr& condition, const Node& filter, Conjuncts& conjuncts) {
  if (condition->kind != ExprKind::And) return conjuncts.push_front({condition, &filter});
  for (size_t i = condition->operands.size(); i-- > 0;)
    prependConjuncts(condition->operands[i], filter, conjuncts);
}

/// Takes out the conjuncts that may go further down, of those that `canMove` accepts.
Conjuncts takeMoving(Conjuncts& conjuncts, const std::function<bool(const Conjunct&)>& canMove) {
  Conjuncts moving;
  Conjuncts staying;
  bool blocked = false;
  for (Conjunct& conjunct : conjuncts) {
    blocked = blocked || !isPure(*conjunct.condition);
    const bool moves = !blocked && (staying.empty() || !mayFail(*conjunct.condition)) && canMove(conjunct);
    (moves ? moving : staying).push_back(std::move(conjunct));
  }
  conjuncts = std::move(staying);
  return moving;
}

/// Two filters never become one: AND goes on after a NULL, where a filter has dropped the row.
NodePtr filtered(NodePtr node, const Conjuncts& conjuncts) {
  for (auto next = conjuncts.begin(); next != conjuncts.end();) {
    const Node* filter = next->filter;
    Exprs conditions;
    for (; next != conjuncts.end() && next->filter == filter; ++next) conditions.push_back(next->condition);
    const Location& location = filter->as<Filter>()->condition->location;
    node = makeNode(Filter{makeAnd(std::move(conditions), location)}, {node}, filter->location);
  }
  return node;
}

void rewriteAll(Conjuncts& conjuncts, ExprRewriter rewrite) {
  for (Conjunct& conjunct : conjuncts) conjunct.condition = rewrite(conjunct.condition);
}

int64_t costOfPassing(const Expr& condition, const Project& project) {
  int64_t cost = 1;
  forEachRead(condition, [&](int column) {
    const Expr& value = *project.values[column];
    if (!isFree(value)) cost += isPure(value) ? value.size : kAllowance;
  });
  return cost;
}

class Pusher {
 public:
  explicit Pusher(PlanRewriter& rewrite) : rewrite_(rewrite) {}

  /// What replaces `node` with the conjuncts over it.
  NodePtr push(const NodePtr& node, Conjuncts conjuncts) {
    NodePtr below = std::visit([&](const auto& op) { return through(op, node, conjuncts); }, node->op);
    return filtered(std::move(below), conjuncts);
  }

 private:
  NodePtr into(const NodePtr& input, Conjuncts conjuncts) {
    return rewrite_.isShared(input) ? filtered(rewrite_(input), conjuncts)
                                    : push(input, std::move(conjuncts));
  }

  NodePtr over(const NodePtr& node, Conjuncts moving) {
    return withInputs(node, {into(node->inputs.front(), std::move(moving))});
  }

  // Each of these takes what it can out of `conjuncts`, and gives the node with that below it.

  template <typename Op>
  NodePtr through(const Op& /*op*/, const NodePtr& node, Conjuncts& /*conjuncts*/) {
    return rewrite_.descend(node);
  }

  static NodePtr through(const Scan& scan, const NodePtr& node, Conjuncts& conjuncts) {
    Scan result = scan;
    for (const Conjunct& conjunct : std::exchange(conjuncts, {}))
      result.filters.push_back(conjunct.condition);
    return makeNode(std::move(result), {}, node->location);
  }

  NodePtr through(const Filter& filter, const NodePtr& node, Conjuncts& conjuncts) {
    prependConjuncts(filter.condition, *node, conjuncts);
    return into(node->inputs.front(), isPure(*filter.condition)
                                          ? std::exchange(conjuncts, {})
                                          : takeMoving(conjuncts, [](const Conjunct&) { return true; }));
  }

  NodePtr through(const Project& project, const NodePtr& node, Conjuncts& conjuncts) {
    Conjuncts moving = takeMoving(conjuncts, [&](const Conjunct& conjunct) {
      return costOfPassing(*conjunct.condition, project) <= conjunct.allowance &&
             canSubstitute(*conjunct.condition, project.values);
    });
    for (Conjunct& conjunct : moving) conjunct.allowance -= costOfPassing(*conjunct.condition, project);
    rewriteAll(moving, substituting(project.values));
    return over(node, std::move(moving));
  }

  NodePtr through(const Aggregate& aggregate, const NodePtr& node, Conjuncts& conjuncts) {
    Exprs keys;
    for (const int key : aggregate.keys) keys.push_back(makeColumn(node->input().schema, key));
    // Without keys there may be a row even for no input.
    Conjuncts moving = takeMoving(conjuncts, [&](const Conjunct& conjunct) {
      bool onKeys = !keys.empty();
      forEachRead(*conjunct.condition, [&](int column) { onKeys = onKeys && column < std::ssize(keys); });
      return onKeys;
    });
    rewriteAll(moving, substituting(keys));
    return over(node, std::move(moving));
  }

  NodePtr through(const Union& /*op*/, const NodePtr& node, Conjuncts& conjuncts) {
    uint64_t size = 0;
    const Conjuncts moving = takeMoving(conjuncts, [&](const Conjunct& conjunct) {
      const bool fits = size + conjunct.condition->size <= kMaxCopiedSize;
      if (fits) size += conjunct.condition->size;
      return fits;
    });
    std::vector<NodePtr> inputs;
    for (const NodePtr& input : node->inputs) {
      Conjuncts copies = moving;
      rewriteAll(copies, rebinding(input->schema));
      inputs.push_back(into(input, std::move(copies)));
    }
    return withInputs(node, std::move(inputs));
  }

  NodePtr through(const Exchange& /*op*/, const NodePtr& node, Conjuncts& conjuncts) {
    return over(node, std::exchange(conjuncts, {}));
  }

  PlanRewriter& rewrite_;
};

}  // namespace

Plan pushFilters(const Plan& plan, const PassContext& /*context*/) {
  return PlanRewriter::run(
      plan, [](const NodePtr& node, PlanRewriter& rewrite) { return Pusher(rewrite).push(node, {}); });
}

}  // namespace headrace::ir
