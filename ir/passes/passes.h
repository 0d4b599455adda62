#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "ir/plan.h"

namespace headrace::ir {

struct TableSize {
  double rows;
  /// Reading it a second time gives the same rows.
  bool canReread = false;
};
using MeasureTable = std::function<std::optional<TableSize>(const Table&)>;

struct PassContext {
  /// Runs a pure Call whose operands are all constants, with the runtime's own code. Gives nothing when
  /// the call fails: that is an error only if a row reaches it.
  std::function<std::optional<Constant>(const Expr& call)> evaluate;
  /// Whether it can also run the functions that read the session.
  bool knowsSession = false;
  /// Tells the user of something that runs, but can hardly be meant. It may be empty.
  std::function<void(const Location& location, const std::string& message)> warn = {};
  /// May be empty. The sizes are guesses, and only ever choose between plans that give the same rows.
  MeasureTable measure = {};
  /// Whether `optimize` runs the passes that are not `required`.
  bool improves = true;
  /// 'table.exec.state.ttl' and 'table.exec.mini-batch.enabled'
  Ttl ttl = {};
  bool miniBatch = false;
  /// 'table.exec.sink.upsert-materialize': FORCE, NONE, or nothing for AUTO.
  std::optional<bool> materialize = std::nullopt;
  /// The job may be checkpointed, and then edited. Each stage then has at most one operator with state.
  bool restorable = false;
};

// Each is described in its own file.
Plan nameState(const Plan& plan, const PassContext& context);
Plan embedJson(const Plan& plan, const PassContext& context);
Plan foldConstants(const Plan& plan, const PassContext& context);
Plan checkPatterns(const Plan& plan, const PassContext& context);
Plan mergeProjects(const Plan& plan, const PassContext& context);
Plan pushFilters(const Plan& plan, const PassContext& context);
Plan rereadFiles(const Plan& plan, const PassContext& context);
Plan orderJoins(const Plan& plan, const PassContext& context);
Plan pushSemiJoins(const Plan& plan, const PassContext& context);
Plan chooseHeldSides(const Plan& plan, const PassContext& context);
Plan shareSubplans(const Plan& plan, const PassContext& context);
Plan findJoinKeys(const Plan& plan, const PassContext& context);
Plan closeWindows(const Plan& plan, const PassContext& context);
Plan dropWatermarks(const Plan& plan, const PassContext& context);
Plan shareSlices(const Plan& plan, const PassContext& context);
Plan findAsOfKeys(const Plan& plan, const PassContext& context);
Plan sortMapKeys(const Plan& plan, const PassContext& context);
Plan pruneColumns(const Plan& plan, const PassContext& context);
Plan keySinks(const Plan& plan, const PassContext& context);
Plan configureState(const Plan& plan, const PassContext& context);
Plan splitAggregates(const Plan& plan, const PassContext& context);
Plan placeExchanges(const Plan& plan, const PassContext& context);
Plan dropExchanges(const Plan& plan, const PassContext& context);

struct Pass {
  std::string_view name;
  Plan (*run)(const Plan&, const PassContext&);
  /// Any other only makes a job faster.
  bool required = true;
};

/// Every pass, in the order in which `optimize` runs them. One may run twice.
std::span<const Pass> passes();

/// Runs the passes and verifies each one's result. The plan that comes out is ready for code generation:
/// - each input of an operator that keeps state, which a Partial aggregate does not, is an Exchange that
///   nothing else reads: Hash on the operator's keys, or Single when there are none. Only drop-exchanges
///   leaves one out;
/// - a Union is read only by Exchanges and Sinks.
Plan optimize(Plan plan, const PassContext& context);

}  // namespace headrace::ir
