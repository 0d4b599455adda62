// Computes once what a job would compute twice, as when two inserts of a statement set have a part in common.
//
//   %1 = aggregate %0 changes by (k) (n = count())      %1 = aggregate %0 changes by (k) (n = count())
//   %2 = aggregate %0 changes by (k) (n = count())  ->  %2 = union %1, %1
//   %3 = union %1, %2
//
// It runs after filters and columns have gone down, so that what is shared is no more than each reader needs.
// Nothing impure is shared. Scans that reread-files has parted stay apart, up to an aggregate.

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/text.h"

namespace headrace::ir {
namespace {

/// Gives the first node that it has seen of those that compute the same rows.
class Originals {
 public:
  const NodePtr& of(const NodePtr& node) {
    NodePtr& original = originals_[node];
    if (original) return original;
    if (node->as<Sink>() != nullptr || !isPure(*node)) return original = node;
    std::vector<const void*> reads;
    for (const NodePtr& input : node->inputs) reads.push_back(of(input).get());
    if (const auto* scan = node->as<Scan>()) reads.push_back(scan->table.get());
    return original = firsts_.try_emplace({std::move(reads), printOperator(*node)}, node).first->second;
  }

 private:
  std::unordered_map<NodePtr, NodePtr> originals_;
  std::map<std::pair<std::vector<const void*>, std::string>, NodePtr> firsts_;
};

}  // namespace

Plan shareSubplans(const Plan& plan, const PassContext& /*context*/) {
  Originals originals;
  return PlanRewriter::run(plan, [&](const NodePtr& written, PlanRewriter& rewrite) {
    const NodePtr node = rewrite.descend(written);
    const NodePtr& original = originals.of(node);
    const bool hasSameInputs = !node->inputs.empty() && node->inputs == original->inputs;
    return hasSameInputs || node->as<Aggregate>() != nullptr ? original : node;
  });
}

}  // namespace headrace::ir
