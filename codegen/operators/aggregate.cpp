// GROUP BY. State: one entry for each group, with its keys and its accumulators.
//
// Emit::Final and Emit::Partial take insert-only input, and emit the groups in the order of their arrival.
// Emit::Windows takes any changelog, and emits and frees a group when its window closes.
#include <memory>

#include "codegen/operators/accumulators.h"
#include "codegen/operators/operators.h"
#include "codegen/operators/window_bounds.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using Emit = ir::Aggregate::Emit;
using rt::RowKind;

class GroupBy {
 public:
  GroupBy(StageBuilder& stage, const ir::Node& node, const ir::Aggregate& aggregate, const Row& row)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        aggregate_(aggregate),
        scratch_(aggregate.emit == Emit::Partial ? stage.addScratchTable() : 0),
        groups_(aggregate.emit == Emit::Partial ? 0 : stage.addStateTable(),
                typesOf(row.select(aggregate.keys))),
        accumulators_(stage, aggregate.accumulators, node.input().schema, node.input().changes.retracts(),
                      groups_.layout) {
    if (node.input().changes.retracts()) rows_.emplace(groups_.layout);
    if (aggregate.emit != Emit::Partial) accumulators_.prefetchFor(node, groups_);
    if (aggregate.emit == Emit::Windows) stage.mayRearrange({groups_.layout.described(), {}});
  }

  void accumulate(const Row& row) const {
    const KeyedTable::Entry entry = find(row.select(aggregate_.keys), row.hash);
    accumulators_.update(entry.group, entry.data, row.columns, b_.int64(1));
  }

  void accumulateWindow(const WindowKeys& windows, const Row& row) const {
    const Datums keys = row.select(aggregate_.keys);
    windows.ifOpen(keys, [&] {
      const KeyedTable::Entry entry = find(keys, row.hash);
      b_.ifThen(entry.isNew, [&] { windows.await(entry, keys); });
      const Int64 weight = rows_ ? weightOf(row.kind) : b_.int64(1);
      accumulators_.update(entry.group, entry.data, row.columns, weight);
      if (rows_) rows_->add(entry.data, weight);
    });
  }

  void emitWindow(const KeyedTable::Entry& entry) const {
    b_.ifThen(rows_ ? b_.int64(0) < rows_->load(entry.data) : b_.boolean(true), [&] {
      emit(groups_.keysOf(entry.group, entry.data), results(entry.group, entry.data),
           rowKind(b_, RowKind::Insert));
    });
    accumulators_.release(entry.group, entry.data);
    groups_.erase(entry);
  }

  void emitGroups() const {
    const bool hasOneGroup = aggregate_.emit == Emit::Final && aggregate_.keys.empty();
    if (hasOneGroup) {
      b_.markCold();
      find({}, std::nullopt);
    }
    const bool whole = hasOneGroup || aggregate_.emit == Emit::Partial;
    stage_.forEachArrival(whole ? stage_.wholeGroup(groupFor(b_.int64(0))) : stage_.drainedGroup(),
                          [&](Ptr group, Int32 offset) {
                            const Ptr entry = runtime::writeEntry(b_, group, offset);
                            emit(groups_.keysOf(group, entry), results(group, entry),
                                 rowKind(b_, RowKind::Insert));
                          });
  }

 private:
  Ptr groupFor(Int64 hash) const {
    return aggregate_.emit == Emit::Partial ? runtime::scratchGroup(b_, stage_.frame, b_.int32(scratch_))
                                            : stage_.keyGroup(hash);
  }

  KeyedTable::Entry find(const Datums& keys, std::optional<Int64> exchangeHash) const {
    const Int64 hash = exchangeHash && aggregate_.emit != Emit::Partial ? *exchangeHash : hashOf(b_, keys);
    const Ptr group = groupFor(hash);
    return groups_.findOrInsert(group, hash, keys, [&](Int32 offset) {
      if (aggregate_.emit == Emit::Final || aggregate_.emit == Emit::Partial)
        runtime::noteArrival(b_, group, offset);
    });
  }

  Datums results(Ptr group, Ptr entry) const {
    return accumulators_.results(group, entry, aggregate_.results);
  }

  void emit(Datums keys, const Datums& results, Int8 kind) const {
    keys.insert(keys.end(), results.begin(), results.end());
    stage_.emit(node_, {keys, kind});
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::Aggregate& aggregate_;
  uint32_t scratch_;
  KeyedTable groups_;
  Accumulators accumulators_;
  std::optional<StoredCount> rows_;
};

/// A Partial without keys needs no table. Its one entry lies on the stack, and so mostly in registers.
void totalBlock(StageBuilder& stage, const ir::Node& node, const ir::Aggregate& aggregate, const Row& row) {
  Builder& b = stage.b;
  Layout layout;
  const int64_t hasRows = layout.add(1);
  const auto accumulators = std::make_shared<Accumulators>(stage, aggregate.accumulators, node.input().schema,
                                                           /*retracts=*/false, layout, /*hasOneGroup=*/true);
  const Ptr entry = b.zeroedStack(layout.size());
  const auto group = [&stage, scratch = stage.addScratchTable()] {
    return runtime::scratchGroup(stage.b, stage.frame, stage.b.int32(scratch));
  };
  b.store(b.boolean(true), entry + hasRows);
  accumulators->update(group(), entry, row.columns, b.int64(1));
  stage.atEndOfRun([=, &stage, &b, &node, &aggregate] {
    stage.forEachRow(toInt64(b.load<Bool>(entry + hasRows)), [&](Int64 /*index*/) {
      stage.emit(node,
                 {accumulators->results(group(), entry, aggregate.results), rowKind(b, RowKind::Insert)});
    });
  });
}

/// Whether it gets just one row for each block.
bool readsTotals(const ir::Node& node) {
  if (node.input().as<ir::Exchange>() != nullptr) return readsTotals(node.input());
  const auto* partial = node.input().as<ir::Aggregate>();
  return partial != nullptr && partial->emit == Emit::Partial && partial->keys.empty();
}

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Aggregate& aggregate, const Row& row) {
  // A routine's stack lasts for only one row.
  if (aggregate.emit == Emit::Partial && aggregate.keys.empty() && !stage.b.inRoutine())
    return totalBlock(stage, node, aggregate, row);
  if (readsTotals(node)) stage.b.markCold();
  if (aggregate.emit == Emit::Changes) return aggregateChanges(stage, node, row);
  const auto groupBy = std::make_shared<GroupBy>(stage, node, aggregate, row);
  if (aggregate.emit == Emit::Windows) {
    const WindowKeys windows(stage, node);
    groupBy->accumulateWindow(windows, row);
    return windows.onClose([groupBy](const Timer& timer) { groupBy->emitWindow(timer.entry); });
  }
  groupBy->accumulate(row);
  const auto emitGroups = [groupBy] { groupBy->emitGroups(); };
  aggregate.emit == Emit::Final ? stage.atEndOfInput(rt::StageSpec::Drain::Arrivals, emitGroups)
                                : stage.atEndOfRun(emitGroups);
}

}  // namespace headrace::codegen
