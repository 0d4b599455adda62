#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "codegen/builder.h"
#include "codegen/datum.h"
#include "codegen/stage_plan.h"
#include "runtime/values/values.h"

namespace headrace::codegen {

/// A change on its way through a stage. Its strings are borrowed, and last until the next input row.
struct Row {
  Datums columns;
  Int8 kind;  // an rt::RowKind
  /// Of its keys, when it has just crossed a Hash exchange.
  std::optional<Int64> hash = std::nullopt;

  Datums select(const std::vector<int>& indexes) const;
  /// The reverse.
  void place(const std::vector<int>& indexes, const Datums& values);
};

inline Int8 rowKind(Builder& b, rt::RowKind kind) { return b.int8(static_cast<int8_t>(kind)); }

inline Bool isRetraction(Int8 kind) {
  return equal(kind, rt::RowKind::UpdateBefore) | equal(kind, rt::RowKind::Delete);
}
/// 1, or -1 for a retraction.
inline Int64 weightOf(Int8 kind) {
  return select(isRetraction(kind), kind.builder->int64(-1), kind.builder->int64(1));
}

/// What the operators of one stage share while its functions are generated.
class StageBuilder {
 public:
  StageBuilder(Builder& builder, const StagePlan& plan, rt::JobSpec& job, size_t stage,
               std::string symbolPrefix, int32_t& preparedSites);

  Builder& b;
  /// The rt::Frame and its rt::Context.
  Ptr frame;
  Ptr context;

  /// Defines the stage's function, and those for its drain and its timers if an operator asks for them.
  void generate();
  /// In its place: defines the function that fills the cache of the lookup join with the stage's number.
  void generateLookup();

  /// Calls `body` for each number from 0 up to `count`, as one input row. Without `position`, rows are
  /// numbered as they come.
  void forEachRow(Int64 count, absl::FunctionRef<void(Int64)> body,
                  const std::function<Int32(Int64)>& position = {});
  Int32 position() const { return position_; }

  /// Generates all that reads `producer`, in place. Call it from just one place for each operator: every
  /// call is another copy of the rest of the stage.
  void emit(const ir::Node& producer, const Row& row);
  /// The same for an operator that emits from several places. They all call one copy.
  void emitOutOfLine(const ir::Node& producer, const Row& row);

  /// The rt::KeyGroup of a key, among those of one input.
  Ptr keyGroup(Int64 hash, int side = 0);

  /// Some of a key group's arrivals: those that a drain is to emit, or all.
  struct Arrivals {
    Ptr group;
    Int64 begin;
    Int64 end;
  };
  Arrivals drainedGroup();
  Arrivals wholeGroup(Ptr group);
  void forEachArrival(const Arrivals& arrivals, absl::FunctionRef<void(Ptr group, Int32 offset)> body);

  /// What the operator that reads the stage's exchange wants prefetched: its entries, and what `whenRowNears`
  /// asks for when it is shown a row that is soon to come.
  struct Prefetch {
    int64_t entryBytes = 64;
    std::function<void(const Row&)> whenRowNears;
  };
  void prefetchFor(const ir::Node& node, Prefetch wanted);
  Prefetch takePrefetch() { return std::exchange(prefetch_, {}); }

  /// Code for when the current run has seen all its rows, and for when the stage's input has ended.
  void atEndOfRun(std::function<void()> body) { atEndOfRun_.push_back(std::move(body)); }
  void atEndOfInput(rt::StageSpec::Drain drain, std::function<void()> body) {
    spec().drains = drain;
    atEndOfInput_ = std::move(body);
  }

  /// Code for StageSpec::prunes.
  void beforeInput(std::function<void()> body) {
    spec().prunes = true;
    beforeInput_ = std::move(body);
  }

  /// For Timers.
  void whenTimersFire(std::function<void()> body) {
    spec().fires = true;
    whenTimersFire_ = std::move(body);
  }

  rt::StageSpec& spec() { return job_.stages[stage_]; }
  uint32_t addStateTable() { return spec().stateTables++; }
  /// Lets the stage start from state that has more columns, or has them in another order. For each input in
  /// turn, once its layouts are complete.
  void mayRearrange(rt::StateSpec::Entries entries) {
    if (auto& state = spec().state; state && !state->name.empty())
      state->entries.push_back(std::move(entries));
  }
  uint32_t addScratchTable() { return spec().scratchTables++; }
  int32_t addPreparedSite() { return preparedSites_++; }
  /// Memory for the cells of one call.
  Ptr cells(size_t count);

  void runOnOneThread() { job_.settings["table.exec.resource.default-parallelism"] = "1"; }

  const rt::TableSpec& sourceTable() const {
    return fillsLookup_ ? job_.lookups[stage_] : job_.sources[job_.stages[stage_].source];
  }
  const StagePlan& plan() const { return plan_; }
  uint32_t lookupNumber(const ir::Node& join) const;
  const rt::TableSpec& sinkTable(const ir::Node& sink) const { return job_.sinks[plan_.channel(sink)]; }
  /// The rt::Batch that takes the rows for a Sink or an Exchange, and a Sink's encoder.
  Ptr outputFor(const ir::Node& node);
  Ptr encoderFor(const ir::Node& sink);

  /// Numbers a place that can fail. The same place twice in a row keeps its number.
  uint32_t errorSite(const ir::Location& location);
  /// Ends the run, with the error that a function has left in the context, or with this one.
  void fail(const ir::Location& location);
  void fail(const ir::Location& location, std::string_view message);

 private:
  void define(std::string_view role, const std::function<void()>& body);

  const StagePlan& plan_;
  rt::JobSpec& job_;
  size_t stage_;
  std::string symbolPrefix_;
  int32_t& preparedSites_;
  bool fillsLookup_ = false;

  // Of the function under way.
  Int32 position_;
  std::optional<Variable<Int64>> rowsSeen_;
  Prefetch prefetch_;
  std::vector<std::function<void()>> atEndOfRun_;
  std::function<void()> atEndOfInput_;
  std::function<void()> beforeInput_;
  std::function<void()> whenTimersFire_;
  std::optional<Builder::Routine> outOfLine_;
  size_t cellsMade_ = 0;
  std::vector<std::optional<Ptr>> sharedCells_;  // by count
};

}  // namespace headrace::codegen
