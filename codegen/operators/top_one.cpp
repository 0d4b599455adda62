// A Top-N of one row on insert-only input: deduplication, or the best row of each key.
//
// State: for each partition that row, in place, with the bytes that it sorts by.
//   the newest by time    in: +I(a,5)  +I(a,3)  +I(a,5')
//                        out: +I(a,5)           -U(a,5) +U(a,5')
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/operators/ranked_rows.h"
#include "codegen/operators/window_bounds.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using Emit = ir::TopN::Emit;
using rt::RowKind;

class BestRow : Partitions {
 public:
  BestRow(StageBuilder& stage, const ir::Node& node, const ir::TopN& top)
      : Partitions(stage, node, top),
        key_(partitions_.layout, ir::Type::string().notNull()),
        row_(partitions_.layout, typesOf(node.input().schema, others_), others_) {
    partitions_.expireAfter(stage, top.ttl,
                            [this](const KeyedTable::Entry& partition) { release(partition); });
    stage.mayRearrange({partitions_.layout.described(), {}});
    partitions_.prefetchFor(stage, node, [stored = row_](Ptr group, Ptr partition, const Row& /*row*/) {
      stored.prefetchText(group, partition);
    });
  }

  void consume(const Row& row, const WindowKeys* windows) const {
    const KeyedTable::Entry partition = find(row, windows);
    const SortKey key = SortKey(stage_, row.columns, top_.order).add(row.columns, top_.order);
    const Part best = key_.load(partition.group, partition.data).parts.front();
    const Int32 order = runtime::compareKeys(b_, key.data(), key.size(), best.data(), *best.size);
    b_.ifThen(partition.isNew | (toInt64(order) < (top_.newestFirst ? 1 : 0)), [&] {
      partitions_.noteWrite(partition);
      key_.store(partition.group, partition.data, Datum::text(key.data(), key.size()));
      if (top_.emit == Emit::Changes) emitChange(partition, row);
      row_.store(partition.group, partition.data, row.select(others_));
    });
  }

  void emitBest(Ptr group, Ptr partition) const {
    emit(partitions_.keysOf(group, partition), row_.load(group, partition), b_.int64(0),
         rowKind(b_, RowKind::Insert));
  }

  void closeWindow(const KeyedTable::Entry& partition) const {
    emitBest(partition.group, partition.data);
    release(partition);
    partitions_.erase(partition);
  }

 private:
  void emitChange(const KeyedTable::Entry& partition, const Row& row) const {
    const Datums before = row_.load(partition.group, partition.data), after = row.select(others_);
    const Int8 add = select(partition.isNew, rowKind(b_, RowKind::Insert), rowKind(b_, RowKind::UpdateAfter));
    b_.forRange(toInt64(partition.isNew), b_.int64(2), [&](Int64 change) {
      const Bool retracts = equal(change, 0);
      Datums values;
      for (size_t column = 0; column < after.size(); ++column)
        values.push_back(select(retracts, before[column], after[column]));
      emit(row.select(top_.keys), values, b_.int64(0),
           select(retracts, rowKind(b_, RowKind::UpdateBefore), add));
    });
  }

  void release(const KeyedTable::Entry& partition) const {
    key_.release(partition.group, partition.data);
    row_.release(partition.group, partition.data);
  }

  StoredValue key_;
  StoredRow row_;
};

}  // namespace

void keepBest(StageBuilder& stage, const ir::Node& node, const ir::TopN& top, const Row& row) {
  const auto best = std::make_shared<BestRow>(stage, node, top);
  if (top.emit == Emit::Windows) {
    const WindowKeys windows(stage, node);
    windows.ifOpen(row.select(top.keys), [&] { best->consume(row, &windows); });
    return windows.onClose([best](const Timer& timer) { best->closeWindow(timer.entry); });
  }
  best->consume(row, nullptr);
  if (top.emit != Emit::Final) return;
  stage.atEndOfInput(rt::StageSpec::Drain::Arrivals, [best, &stage] {
    stage.forEachArrival(stage.drainedGroup(), [&](Ptr group, Int32 offset) {
      best->emitBest(group, runtime::writeEntry(stage.b, group, offset));
    });
  });
}

}  // namespace headrace::codegen
