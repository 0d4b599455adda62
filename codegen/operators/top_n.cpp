// Keeps the rows of each partition whose rank is within a window: Top-N, deduplication, ORDER BY with LIMIT.
//
// State: for each partition, its rows in order, with their arrival as the last key. Of insert-only input just
// those up to the window's end are kept. Input that retracts keeps all, and an index from a row to its
// arrival. A partition that is a window is freed when that closes.
//
// A row at rank r pushes the later ones down by one. So the place of rank i goes to the row at i, from the
// row at i + 1; a retraction does the reverse. Without the rank as a column, only the window's ends change.
//   top 2 with ranks    in: +I(5)    +I(7)    +I(6)
//                      out: +I(5,1)  +I(7,2)  -U(7,2) +U(6,2)
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/operators/ranked_rows.h"
#include "codegen/operators/window_bounds.h"
#include "codegen/state.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using rt::RowKind;

/// One partition of insert-only input only ever gets harder to enter, so its senders can drop most rows.
bool cutsOff(const StageBuilder& stage, const ir::Node& node) {
  const auto* top = node.as<ir::TopN>();
  return top != nullptr && top->keys.empty() && !top->order.empty() && !top->merges && !(top->ttl > 0) &&
         top->count > 0 && !node.input().changes.retracts() && node.input().as<ir::Exchange>() != nullptr &&
         stage.plan().readers(node.input()).size() == 1 && !ir::keepsEarliest(node);
}

class Ranking : RankedRows {
 public:
  Ranking(StageBuilder& stage, const ir::Node& node, const ir::TopN& top) : RankedRows(stage, node, top) {
    if (node.input().changes.retracts()) arrivalOfRow_.emplace(byValue_.emplace(partitions_.layout).payload);
    partitions_.expireAfter(stage, top.ttl, [this](const KeyedTable::Entry& partition) { clear(partition); });
    if (!byValue_) stage.mayRearrange(ranked_.describe(partitions_.layout));
  }

  void consume(const Row& row, const WindowKeys* windows = nullptr) const {
    const Datums keys = row.select(top_.keys);
    const KeyedTable::Entry partition = find(row, windows);
    const Ptr group = partition.group;
    const Int64 arrival = arrivals_.add(partition.data, b_.int64(1)) - 1;
    if (byValue_) return change(partition, keys, row, arrival);
    if (top_.order.empty() && !top_.newestFirst) {
      // The order of arrival is final, so no row need be kept.
      return b_.ifThen(!(arrival < top_.offset) & (arrival < end_), [&] { emitFirst(row, arrival); });
    }
    const SortKey key = keyOf(row, arrival);
    const Int64 rank = ranked_.rank(group, partition.data, key);
    b_.ifThen(rank < end_, [&] {
      partitions_.noteWrite(partition);
      row_.store(group, ranked_.insert(group, partition.data, rank, key), row.select(others_));
      if (top_.emit == ir::TopN::Emit::Changes) emitShift(partition, keys, rank, b_.boolean(false));
      b_.ifThen(b_.int64(end_) < ranked_.size(partition.data), [&] {
        erase(partition, b_.int64(end_));
        if (!cutsOff(stage_, node_)) return;
        runtime::setCutoff(b_, stage_.frame, b_.int32(stage_.plan().channel(node_.input())),
                           ranked_.keyBeginning(group, partition.data, b_.int64(end_ - 1)));
      });
    });
  }

  void emitPartitions() const {
    stage_.forEachArrival(stage_.drainedGroup(), [&](Ptr group, Int32 offset) {
      emitPartition(group, runtime::writeEntry(b_, group, offset));
    });
  }

  void closeWindow(const KeyedTable::Entry& partition) const {
    emitPartition(partition.group, partition.data);
    clear(partition);
    partitions_.erase(partition);
  }

 private:
  void emitPartition(Ptr group, Ptr partition) const {
    if (top_.order.empty() && !top_.newestFirst) return;
    b_.forRange(b_.int64(top_.offset), ranked_.size(partition), [&](Int64 rank) {
      emit(partitions_.keysOf(group, partition), row_.load(group, ranked_.at(group, partition, rank)), rank,
           rowKind(b_, RowKind::Insert));
    });
  }

  void change(const KeyedTable::Entry& partition, const Datums& keys, const Row& row,
              Int64 nextArrival) const {
    const Ptr group = partition.group, entry = partition.data;
    partitions_.noteWrite(partition);
    const Datums values = row.select(others_);
    const Bool retraction = isRetraction(row.kind);
    b_.block([&](const Exit& unknownRow) {
      const Variable<Int64> arrival(nextArrival);
      SortKey value(stage_, values);
      for (const Datum& column : values) value.add(column);
      // Of equal rows the newest goes, which moves the fewest others.
      const auto forget = [&] {
        const Int64 oldest = byValue_->rank(group, entry, value);
        unknownRow.when(!byValue_->startsWith(group, entry, oldest, value));
        const Int64 newest =
            byValue_->rank(group, entry, SortKey(value).add(Datum::of(TypeKind::BigInt, nextArrival))) - 1;
        arrival.set(arrivalOfRow_->load(byValue_->at(group, entry, newest)));
        byValue_->erase(group, entry, newest);
      };
      b_.ifElse(retraction, forget, [&] {
        value.add(Datum::of(TypeKind::BigInt, nextArrival));
        arrivalOfRow_->store(byValue_->insert(group, entry, byValue_->rank(group, entry, value), value),
                             nextArrival);
      });

      const SortKey key = keyOf(row, arrival.get());
      const Int64 rank = ranked_.rank(group, entry, key);
      b_.ifThen(!retraction, [&] { row_.store(group, ranked_.insert(group, entry, rank, key), values); });
      emitShift(partition, keys, rank, retraction);
      b_.ifThen(retraction, [&] { erase(partition, rank); });
    });
    b_.ifThen(equal(ranked_.size(entry), 0), [&] { partitions_.erase(partition); });
  }

  // The row at `rank` has just come, or is about to go.
  void emitShift(const KeyedTable::Entry& partition, const Datums& keys, Int64 rank, Bool leaving) const {
    const Int64 size = ranked_.size(partition.data);
    const Int64 first = select(rank < top_.offset, b_.int64(top_.offset), rank);
    const Int64 filled = select(size < end_, size, b_.int64(end_));
    b_.forRange(first, top_.rank ? filled : select(first < filled, first + 1, first), [&](Int64 place) {
      const Int64 other = top_.rank ? place + 1 : b_.int64(end_);
      const Bool update = b_.boolean(node_.changes.updates) & (other < size);
      b_.forRange(b_.int64(0), b_.int64(2), [&](Int64 step) {
        const Bool retracts = equal(step, 0);
        const Int64 shown = select(equal(retracts, leaving), place, other);
        const Int8 kind = select(
            update, select(retracts, rowKind(b_, RowKind::UpdateBefore), rowKind(b_, RowKind::UpdateAfter)),
            select(retracts, rowKind(b_, RowKind::Delete), rowKind(b_, RowKind::Insert)));
        b_.ifThen(shown < size, [&] {
          emit(keys, row_.load(partition.group, ranked_.at(partition.group, partition.data, shown)), place,
               kind);
        });
      });
    });
  }

  void clear(const KeyedTable::Entry& partition) const {
    cutTo(partition, b_.int64(0));
    if (!byValue_) return;
    b_.forRange(b_.int64(0), byValue_->size(partition.data),
                [&](Int64 /*erased*/) { byValue_->erase(partition.group, partition.data, b_.int64(0)); });
  }

  void emitFirst(const Row& row, Int64 rank) const {
    emit(row.select(top_.keys), row.select(others_), rank, row.kind);
  }

  std::optional<StoredMap> byValue_;
  std::optional<StoredCount> arrivalOfRow_;
};

}  // namespace

Bool isCutOff(StageBuilder& stage, const ir::Node& exchange, const Row& row) {
  const ir::Node& reader = *stage.plan().readers(exchange).front();
  if (!cutsOff(stage, reader)) return stage.b.boolean(false);
  // The rest of the key is taken for zeros, which can only keep a row.
  const std::span first = std::span(reader.as<ir::TopN>()->order).first(1);
  const SortKey key = SortKey(stage, row.columns, first).add(row.columns, first);
  return runtime::isCutOff(stage.b, stage.frame, stage.b.int32(stage.plan().channel(exchange)), key.data(),
                           key.size());
}

void consume(StageBuilder& stage, const ir::Node& node, const ir::TopN& top, const Row& row) {
  if (ir::keepsEarliest(node)) return keepEarliest(stage, node, top, row);
  if (top.merges) return rankMerged(stage, node, row);
  const bool replaces = !top.order.empty() || top.newestFirst;
  if (top.count == 1 && top.offset == 0 && replaces && !node.input().changes.retracts() &&
      !cutsOff(stage, node))
    return keepBest(stage, node, top, row);
  const auto ranking = std::make_shared<Ranking>(stage, node, top);
  if (top.emit == ir::TopN::Emit::Windows) {
    const WindowKeys windows(stage, node);
    windows.ifOpen(row.select(top.keys), [&] { ranking->consume(row, &windows); });
    return windows.onClose([ranking](const Timer& timer) { ranking->closeWindow(timer.entry); });
  }
  ranking->consume(row);
  if (top.emit == ir::TopN::Emit::Final && replaces) {
    stage.atEndOfInput(rt::StageSpec::Drain::Arrivals, [ranking] { ranking->emitPartitions(); });
  }
}

}  // namespace headrace::codegen
