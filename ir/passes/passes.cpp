#include "ir/passes/passes.h"

#include "ir/verifier.h"

namespace headrace::ir {

std::span<const Pass> passes() {
  static constexpr Pass kPasses[] = {
      {"drop-watermarks", dropWatermarks},
      {"embed-json", embedJson},  // goes by the calls as the query has them
      {"fold-constants", foldConstants},
      {"check-patterns", checkPatterns},
      {"push-filters", pushFilters},
      {"find-join-keys", findJoinKeys},
      {"close-windows", closeWindows},
      {"sort-map-keys", sortMapKeys},
      {"prune-columns", pruneColumns},  // goes by the projections as the query has them, as Flink does
      {"merge-projects", mergeProjects},
      {"fold-constants", foldConstants},  // expressions have met the literals of projections
      {"share-slices", shareSlices},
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
