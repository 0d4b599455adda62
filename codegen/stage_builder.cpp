#include "codegen/stage_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "codegen/operators/operators.h"
#include "derived/intrinsics.h"
#include "runtime/cell.h"

namespace headrace::codegen {

Datums Row::select(const std::vector<int>& indexes) const {
  Datums chosen;
  for (const int index : indexes) chosen.push_back(columns[index]);
  return chosen;
}

void Row::place(const std::vector<int>& indexes, const Datums& values) {
  for (size_t index = 0; index < indexes.size(); ++index) columns[indexes[index]] = values[index];
}

StageBuilder::StageBuilder(Builder& builder, const StagePlan& plan, rt::JobSpec& job, size_t stage,
                           std::string symbolPrefix, int32_t& preparedSites)
    : b(builder),
      plan_(plan),
      job_(job),
      stage_(stage),
      symbolPrefix_(std::move(symbolPrefix)),
      preparedSites_(preparedSites) {}

void StageBuilder::generate() {
  spec().stateTables = spec().scratchTables = 0;
  if (auto& state = spec().state) state->entries.clear();
  const ir::Node& root = *plan_.stages()[stage_].root;
  define("stage", [&] {
    std::visit(
        [&](const auto& op) {
          if constexpr (requires { produce(*this, root, op); }) produce(*this, root, op);
        },
        root.op);
  });

  if (atEndOfInput_) define("drain", atEndOfInput_);
  if (beforeInput_) define("prune", beforeInput_);
  if (whenTimersFire_) define("fire", whenTimersFire_);
}

void StageBuilder::generateLookup() {
  fillsLookup_ = true;
  define("lookup", [&] { fillLookup(*this, *plan_.lookups()[stage_]); });
}

uint32_t StageBuilder::lookupNumber(const ir::Node& join) const {
  return std::ranges::find(plan_.lookups(), &join) - plan_.lookups().begin();
}

void StageBuilder::define(std::string_view role, const std::function<void()>& body) {
  b.function(fmt::format("{}{}{}", symbolPrefix_, role, stage_), [&](Ptr argument) {
    frame = argument;
    context = runtime::frameContext(b, frame);
    position_ = b.int32(0);
    rowsSeen_.emplace(b.int64(0));
    outOfLine_.reset();
    cellsMade_ = 0;
    sharedCells_.clear();
    body();
    while (!atEndOfRun_.empty()) {
      for (const std::function<void()>& ending : std::exchange(atEndOfRun_, {})) ending();
    }
  });
}

void StageBuilder::forEachRow(Int64 count, absl::FunctionRef<void(Int64)> body,
                              const std::function<Int32(Int64)>& position) {
  const Int64 before = rowsSeen_->get();
  b.forRange(b.int64(0), count, [&](Int64 index) {
    position_ = position ? position(index) : toInt32(before + index);
    runtime::beginInputRow(b, context);
    body(index);
  });
  rowsSeen_->set(before + count);
  position_ = b.int32(0);
}

void StageBuilder::emit(const ir::Node& producer, const Row& row) {
  Row typed{{}, row.kind, row.hash};
  for (size_t column = 0; column < row.columns.size(); ++column) {
    typed.columns.push_back(row.columns[column].as(b, producer.schema[column].type));
  }
  for (const ir::Node* reader : plan_.readers(producer)) {
    std::visit(
        [&](const auto& op) {
          if constexpr (requires { consume(*this, *reader, op, typed); }) consume(*this, *reader, op, typed);
        },
        reader->op);
  }
}

void StageBuilder::emitOutOfLine(const ir::Node& producer, const Row& row) {
  Row passed{{}, row.kind};
  for (size_t column = 0; column < row.columns.size(); ++column)
    passed.columns.push_back(row.columns[column].as(b, producer.schema[column].type));
  Ptr passedFrame = frame;
  Int32 passedPosition = position_;
  std::vector<Scalar*> places = {&passedFrame, &passedPosition};
  if (producer.changes.retracts()) places.push_back(&passed.kind);
  for (Datum& column : passed.columns) {
    for (Part& part : column.parts) {
      places.push_back(&part.value);
      if (part.isText()) places.push_back(&*part.size);
    }
  }
  std::vector<Scalar> arguments;
  arguments.reserve(places.size());
  for (const Scalar* place : places) arguments.push_back(*place);

  if (!outOfLine_) {
    const auto caller = std::tuple(frame, context, position_, std::exchange(sharedCells_, {}));
    outOfLine_ = b.routine(arguments, [&](std::span<const Scalar> parameters) {
      for (size_t index = 0; index < places.size(); ++index) *places[index] = parameters[index];
      if (!producer.changes.retracts()) passed.kind = rowKind(b, rt::RowKind::Insert);
      std::tie(frame, position_) = std::pair(passedFrame, passedPosition);
      context = runtime::frameContext(b, frame);
      emit(producer, passed);
    });
    std::tie(frame, context, position_, sharedCells_) = caller;
  }
  b.call(*outOfLine_, arguments);
  b.ifThen(runtime::hasFailed(b, frame), [&] { b.returnNow(); }, Builder::Odds::Rare);
}

void StageBuilder::prefetchFor(const ir::Node& node, Prefetch wanted) {
  if (node.input().as<ir::Exchange>() != nullptr) prefetch_ = std::move(wanted);
}

Ptr StageBuilder::keyGroup(Int64 hash, int side) {
  return runtime::keyGroupFor(b, frame, hash, b.int32(side));
}

StageBuilder::Arrivals StageBuilder::drainedGroup() {
  return {runtime::drainedGroup(b, frame), runtime::drainedBegin(b, frame), runtime::drainedEnd(b, frame)};
}

StageBuilder::Arrivals StageBuilder::wholeGroup(Ptr group) {
  return {group, b.int64(0), runtime::arrivalCount(b, group)};
}

void StageBuilder::forEachArrival(const Arrivals& arrivals, absl::FunctionRef<void(Ptr, Int32)> body) {
  forEachRow(arrivals.end - arrivals.begin, [&](Int64 index) {
    body(arrivals.group, runtime::arrivalAt(b, arrivals.group, arrivals.begin + index));
  });
}

Ptr StageBuilder::cells(size_t count) {
  // Cells of its own let a call's arguments become registers. A huge function shares them, to bound its
  // stack frame.
  constexpr size_t kMostOwnCells = 8192;
  if ((cellsMade_ += count) <= kMostOwnCells) return b.stack(count * sizeof(rt::Cell));
  sharedCells_.resize(std::max(sharedCells_.size(), count + 1));
  if (!sharedCells_[count]) sharedCells_[count] = b.stack(count * sizeof(rt::Cell));
  return *sharedCells_[count];
}

Ptr StageBuilder::outputFor(const ir::Node& node) {
  const std::vector<uint32_t>& outputs = spec().outputs;
  return runtime::outputPort(b, frame,
                             b.int32(std::ranges::find(outputs, plan_.channel(node)) - outputs.begin()));
}

Ptr StageBuilder::encoderFor(const ir::Node& sink) {
  return runtime::sinkEncoder(b, frame, b.int32(plan_.channel(sink)));
}

uint32_t StageBuilder::errorSite(const ir::Location& location) {
  rt::ErrorSite site{location.toString(), location.excerpt()};
  std::vector<rt::ErrorSite>& sites = job_.sites;
  if (sites.empty() || sites.back().place != site.place || sites.back().excerpt != site.excerpt)
    sites.push_back(std::move(site));
  return sites.size() - 1;
}

void StageBuilder::fail(const ir::Location& location) {
  runtime::failAt(b, frame, b.int32(errorSite(location)), position_);
  b.returnNow();
}

void StageBuilder::fail(const ir::Location& location, std::string_view message) {
  runtime::setError(b, context, b.constantText(message), b.int64(message.size()));
  fail(location);
}

}  // namespace headrace::codegen
