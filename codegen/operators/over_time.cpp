// Streaming OVER on a time attribute. Input and output: insert-only. A row is emitted when the watermark
// reaches its event time, or on the processing clock at once.
//
// State: each partition's rows in the order of their times, from the first that a frame or a LAG still needs.
// Where every frame is a RANGE of time, a partition is freed once it has had no row for one and a half
// ranges. Otherwise it is freed when it expires.
//
// As in Flink, a row behind the watermark is dropped, but where every frame is bounded only if its partition
// has already emitted that time or a later one
// (time-late-rows/bounded-over-drops-a-row-behind-one-already-emitted).
//   SUM(x) ROWS 1 PRECEDING    in: (t=2,x=5) (t=1,x=1) watermark 2       (t=3,x=2) watermark 3
//                             out:                     (1,1,1) (2,5,6)             (3,2,7)
#include <algorithm>
#include <memory>

#include "codegen/operators/over.h"
#include "codegen/operators/window_functions.h"
#include "codegen/timers.h"

namespace headrace::codegen {
namespace {

using Edge = ir::Over::Edge;

/// Where each function starts to look. A position counts from the partition's start, and so for Flink does
/// LAG.
std::vector<Edge> startsOf(const ir::Over& over) {
  std::vector<Edge> starts;
  for (const ir::Over::Function& function : over.functions) {
    const auto* framed = std::get_if<ir::Over::Framed>(&function);
    starts.push_back(framed != nullptr ? framed->frame.start : Edge{Edge::Kind::Unbounded});
  }
  return starts;
}

/// The longest RANGE of time, if there is nothing else.
std::optional<int64_t> rangeOf(const std::vector<Edge>& starts) {
  if (std::ranges::count(starts, Edge::Kind::Time, &Edge::kind) != std::ssize(starts) || starts.empty())
    return std::nullopt;
  const int64_t offset = std::ranges::min(starts, {}, &Edge::offset).offset;
  return offset < -ir::Over::kMostRows ? std::nullopt : std::optional(-offset);
}

class TimedPartitions {
 public:
  TimedPartitions(StageBuilder& stage, const ir::Node& node)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        over_(*node.as<ir::Over>()),
        isBounded_(std::ranges::count(startsOf(over_), Edge::Kind::Unbounded, &Edge::kind) == 0),
        range_(rangeOf(startsOf(over_))),
        timers_(stage, node),
        partitions_(stage.addStateTable(), typesOf(node.input().schema, over_.keys)),
        alarm_(partitions_.layout, timers_),
        freed_(partitions_.layout),
        lastTime_(partitions_.layout),
        expiry_(partitions_.layout),
        rows_(partitions_.layout),
        functions_(stage, node, partitions_.layout, rows_.payload) {
    if (!range_)
      partitions_.expireAfter(stage, over_.ttl, [this](const KeyedTable::Entry& entry) { forget(entry); });
  }

  const Timers& timers() const { return timers_; }

  void consume(const Row& row) const {
    const Datums keys = row.select(over_.keys);
    const Int64 hash = row.hash ? *row.hash : hashOf(b_, keys);
    const Int64 time =
        timers_.timeOf(row.columns, waits() ? std::optional(over_.order.front().column) : std::nullopt);
    b_.block([&](const Exit& dropped) {
      const auto dropIf = [&](Bool isLate) {
        b_.ifThen(
            isLate,
            [&] {
              timers_.dropLate(time);
              dropped.now();
            },
            Builder::Odds::Rare);
      };
      if (waits() && !isBounded_) dropIf(timers_.hasPassed(time));
      const KeyedTable::Entry entry = partitions_.findOrInsert(stage_.keyGroup(hash), hash, keys);
      const Bool hasEmitted = b_.int64(0) < functions_.position(entry.data);
      if (waits() && isBounded_) dropIf(hasEmitted & !(lastTime_.load(entry.data) < time));

      const Bool isEmpty = equal(countOf(entry), 0);
      store(entry, row, time);
      if (range_) {
        b_.ifThen(isEmpty | (expiry_.load(entry.data) < time + (*range_ + 1)),
                  [&] { expiry_.store(entry.data, time + (*range_ + *range_ / 2 + 1)); });
      }
      waits() ? partitions_.pin(entry) : partitions_.noteWrite(entry);
      if (waits()) return alarm_.ringBy(time, entry);
      emitUpTo(entry, time);
      if (range_) alarm_.ringBy(expiry_.load(entry.data), entry);
    });
  }

  void fire(const Timer& timer) const {
    const KeyedTable::Entry& entry = timer.entry;
    b_.ifThen(alarm_.rings(timer), [&] {
      if (waits()) emitUpTo(entry, timer.time);
      const Int64 next = functions_.position(entry.data);
      b_.ifElse(
          next < countOf(entry), [&] { alarm_.ringBy(timeOfRow(entry, next), entry); },
          [&] {
            if (!range_) return;
            const Int64 expiry = expiry_.load(entry.data);
            b_.ifElse(timer.time < expiry, [&] { alarm_.ringBy(expiry, entry); }, [&] { forget(entry); });
          });
    });
    b_.ifThen(alarm_.isClear(entry.data), [&] {
      range_ ? b_.ifThen(equal(countOf(entry), 0), [&] { partitions_.erase(entry); })
             : partitions_.noteWrite(entry);
    });
  }

 private:
  bool waits() const { return over_.emit == ir::Over::Emit::EventTime; }

  /// Of all the rows that the partition has had.
  Int64 countOf(const KeyedTable::Entry& entry) const {
    return freed_.load(entry.data) + rows_.size(entry.data);
  }
  Ptr rowAt(const KeyedTable::Entry& entry, Int64 index) const {
    return rows_.at(entry.group, entry.data, index - freed_.load(entry.data));
  }
  Int64 timeOfRow(const KeyedTable::Entry& entry, Int64 index) const {
    return functions_.time().load(rowAt(entry, index));
  }

  void store(const KeyedTable::Entry& entry, const Row& row, Int64 time) const {
    // The processing clock may be set back, but the order of arrival stands.
    const Datum first = Datum::of(TypeKind::BigInt, waits() ? time : b_.int64(0));
    const SortKey key =
        SortKey(stage_, {&first, 1}).add(first).add(Datum::of(TypeKind::BigInt, countOf(entry)));
    const Int64 rank = waits() ? rows_.rank(entry.group, entry.data, key) : rows_.size(entry.data);
    const Ptr stored = rows_.insert(entry.group, entry.data, rank, key);
    functions_.storeRow(entry.group, stored, row.columns);
    functions_.time().store(stored, time);
  }

  void emitUpTo(const KeyedTable::Entry& entry, Int64 time) const {
    const WindowFunctions::Partition partition{entry.group, entry.data,
                                               partitions_.keysOf(entry.group, entry.data), countOf(entry),
                                               [&](Int64 index) { return rowAt(entry, index); }};
    b_.loop([&](const Exit& done) {
      const Int64 next = functions_.position(entry.data);
      done.when(!(next < partition.count));
      const Int64 nextTime = timeOfRow(entry, next);
      done.when(time < nextTime);
      lastTime_.store(entry.data, nextTime);
      stage_.emit(node_, {functions_.step(partition), rowKind(b_, rt::RowKind::Insert)});
    });
    freeUpTo(entry, functions_.firstNeeded(entry.data));
  }

  void freeUpTo(const KeyedTable::Entry& entry, Int64 end) const {
    b_.forRange(freed_.load(entry.data), end, [&](Int64 index) {
      functions_.releaseRow(entry.group, rowAt(entry, index));
      rows_.erase(entry.group, entry.data, b_.int64(0));
      freed_.add(entry.data, b_.int64(1));
    });
  }

  void forget(const KeyedTable::Entry& entry) const {
    freeUpTo(entry, countOf(entry));
    freed_.store(entry.data, b_.int64(0));
    functions_.restart(entry.group, entry.data);
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::Over& over_;
  bool isBounded_;
  std::optional<int64_t> range_;
  Timers timers_;
  KeyedTable partitions_;
  Alarm alarm_;
  StoredCount freed_;     // rows
  StoredCount lastTime_;  // that was emitted
  StoredCount expiry_;
  StoredMap rows_;
  WindowFunctions functions_;
};

}  // namespace

void consumeOnClock(StageBuilder& stage, const ir::Node& node, const Row& row) {
  const auto partitions = std::make_shared<TimedPartitions>(stage, node);
  partitions->consume(row);
  partitions->timers().onFire([partitions](const Timer& timer) { partitions->fire(timer); });
}

}  // namespace headrace::codegen
