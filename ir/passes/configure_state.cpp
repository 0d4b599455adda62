// Gives each operator that emits changes what the session says of state: how long it lives, unless a hint has
// said that already, and whether the changes of a mini-batch are merged.
//
//   %1 = aggregate %0 changes by (k) (n = count())  ->  %1 = aggregate %0 changes by (k) (n = count())
//                                                              ttl 60000 merging

#include <algorithm>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

namespace headrace::ir {
namespace {

class Configurer {
 public:
  Configurer(const PassContext& context, const Node& node) : context_(context), node_(node) {}

  void operator()(Aggregate& aggregate) const {
    if (aggregate.emit == Aggregate::Emit::Changes) configure(aggregate);
  }
  void operator()(TopN& top) const {
    if (top.emit != TopN::Emit::Changes) return;
    configure(top);
    // Rows with an event time may be the versions of a temporal join, which needs them all.
    const bool timed =
        std::ranges::any_of(node_.times, [](TimeAttribute time) { return time.is(Clock::Event); });
    top.merges = top.merges && node_.changes.updates && !node_.input().changes.retracts() && !timed;
  }
  void operator()(Restate& restate) const {
    if (restate.kind != Restate::Kind::Upsert) configure(restate);
  }
  void operator()(Join& join) const {
    if (join.emit != Join::Emit::Changes) return;
    for (Ttl& ttl : join.ttl) settle(ttl);
  }
  void operator()(TemporalJoin& join) const { settle(join.ttl); }
  void operator()(Over& over) const {
    if (over.emit != Over::Emit::Final) settle(over.ttl);
  }
  void operator()(auto& /*other*/) const {}

 private:
  void settle(Ttl& ttl) const {
    if (!ttl) ttl = context_.ttl;
  }
  void configure(auto& op) const {
    settle(op.ttl);
    op.merges = op.merges || context_.miniBatch;
  }

  const PassContext& context_;
  const Node& node_;
};

}  // namespace

Plan configureState(const Plan& plan, const PassContext& context) {
  if (!context.ttl && !context.miniBatch) return plan;
  return PlanRewriter::run(plan, [&](const NodePtr& original, PlanRewriter& rewrite) {
    const NodePtr node = rewrite.descend(original);
    Operator op = node->op;
    std::visit(Configurer(context, *node), op);
    return makeNode(std::move(op), node->inputs, node->location);
  });
}

}  // namespace headrace::ir
