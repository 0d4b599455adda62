// Gives operators the names of their state, before any other pass has changed what they get. See
// ir/state_names.h. It does nothing to a plan that is not to be restorable.

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/state_names.h"

namespace headrace::ir {

Plan nameState(const Plan& plan, const PassContext& context) {
  if (!context.restorable) return plan;
  const std::unordered_map<const Node*, StateMeaning> meanings = describeStates(plan);
  return PlanRewriter::run(plan, [&](const NodePtr& written, PlanRewriter& rewrite) {
    NodePtr node = rewrite.descend(written);
    Operator op = node->op;
    std::string* name = stateNameOf(op);
    if (name == nullptr) return node;
    *name = meanings.at(written.get()).name;
    return makeNode(std::move(op), node->inputs, node->location);
  });
}

}  // namespace headrace::ir
