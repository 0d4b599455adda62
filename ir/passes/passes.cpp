#include "ir/passes/passes.h"

#include "ir/verifier.h"

namespace headrace::ir {

std::span<const Pass> passes() {
  static constexpr Pass kPasses[] = {
      {"fold-constants", foldConstants},
      {"merge-projects", mergeProjects},
      {"push-filters", pushFilters},
      {"fold-constants", foldConstants},  // conditions have met the literals of projections
      {"prune-columns", pruneColumns},
      {"merge-projects", mergeProjects},  // filters have left, and pruning adds projections
      {"split-aggregates", splitAggregates},
      {"place-exchanges", placeExchanges},
  };
  return kPasses;
}

Plan optimize(Plan plan, const PassContext& context) {
  verify(plan);
  for (const Pass& pass : passes()) {
    plan = pass.run(plan, context);
    verify(plan);
  }
  return plan;
}

}  // namespace headrace::ir
