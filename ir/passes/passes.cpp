#include "ir/passes/passes.h"

#include "ir/verifier.h"

namespace headrace::ir {

std::span<const Pass> passes() {
  constexpr bool kOptional = false;
  static constexpr Pass kPasses[] = {
      {"name-state", nameState},
      {"drop-watermarks", dropWatermarks},
      {"embed-json", embedJson},  // goes by the calls as the query has them
      {"fold-constants", foldConstants},
      {"check-patterns", checkPatterns},
      {"reread-files", rereadFiles, kOptional},
      {"push-filters", pushFilters, kOptional},
      {"order-joins", orderJoins, kOptional},
      {"push-semi-joins", pushSemiJoins, kOptional},
      {"choose-held-sides", chooseHeldSides, kOptional},
      {"find-join-keys", findJoinKeys},
      {"find-as-of-keys", findAsOfKeys},
      {"close-windows", closeWindows},
      {"sort-map-keys", sortMapKeys},
      // Goes by the projections as the query has them, as Flink does.
      {"prune-columns", pruneColumns, kOptional},
      {"merge-projects", mergeProjects, kOptional},
      {"fold-constants", foldConstants},  // expressions have met the literals of projections
      {"share-slices", shareSlices},
      {"share-subplans", shareSubplans, kOptional},
      {"key-sinks", keySinks},
      {"configure-state", configureState},
      {"split-aggregates", splitAggregates, kOptional},
      {"place-exchanges", placeExchanges},
      {"drop-exchanges", dropExchanges, kOptional},
  };
  return kPasses;
}

Plan optimize(Plan plan, const PassContext& context) {
  verify(plan);
  for (const Pass& pass : passes()) {
    if (!pass.required && !context.improves) continue;
    plan = pass.run(plan, context);
    verify(plan);
  }
  return plan;
}

}  // namespace headrace::ir
