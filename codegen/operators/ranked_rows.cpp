#include "codegen/operators/ranked_rows.h"

#include <algorithm>
#include <limits>

#include "codegen/operators/window_bounds.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {

Partitions::Partitions(StageBuilder& stage, const ir::Node& node, const ir::TopN& top)
    : stage_(stage),
      b_(stage.b),
      node_(node),
      top_(top),
      others_(otherColumns(node.input().schema.size(), top.keys)),
      partitions_(stage.addStateTable(), typesOf(node.input().schema, top.keys)) {}

KeyedTable::Entry Partitions::find(const Row& row, const WindowKeys* windows) const {
  const Datums keys = row.select(top_.keys);
  const Int64 hash = row.hash ? *row.hash : hashOf(b_, keys);
  const Ptr group = stage_.keyGroup(hash);
  const KeyedTable::Entry partition = partitions_.findOrInsert(group, hash, keys, [&](Int32 offset) {
    if (top_.emit == ir::TopN::Emit::Final) runtime::noteArrival(b_, group, offset);
  });
  if (windows != nullptr) b_.ifThen(partition.isNew, [&] { windows->await(partition, keys); });
  return partition;
}

void Partitions::emit(const Datums& keys, const Datums& others, Int64 rank, Int8 kind) const {
  Row row{Datums(node_.input().schema.size()), kind};
  row.place(top_.keys, keys);
  row.place(others_, others);
  if (top_.rank) row.columns.push_back(Datum::of(TypeKind::BigInt, rank + 1));
  stage_.emit(node_, row);
}

RankedRows::RankedRows(StageBuilder& stage, const ir::Node& node, const ir::TopN& top)
    : Partitions(stage, node, top),
      end_(top.offset + std::min(top.count, std::numeric_limits<int64_t>::max() - top.offset)),
      arrivals_(partitions_.layout),
      ranked_(partitions_.layout),
      row_(ranked_.payload, typesOf(node.input().schema, others_), others_) {
  if (top.keys.empty()) return;
  partitions_.prefetchFor(stage, node, [ranked = ranked_](Ptr group, Ptr partition, const Row& /*row*/) {
    ranked.prefetch(group, partition);
  });
}

SortKey RankedRows::keyOf(const Row& row, Int64 arrival) const {
  return SortKey(stage_, row.columns, top_.order)
      .add(row.columns, top_.order)
      .add(Datum::of(TypeKind::BigInt, arrival), top_.newestFirst);
}

void RankedRows::erase(const KeyedTable::Entry& partition, Int64 rank) const {
  row_.release(partition.group, ranked_.at(partition.group, partition.data, rank));
  ranked_.erase(partition.group, partition.data, rank);
}

void RankedRows::cutTo(const KeyedTable::Entry& partition, Int64 size) const {
  const Int64 before = ranked_.size(partition.data);
  b_.forRange(b_.int64(0), before - size, [&](Int64 erased) { erase(partition, before - 1 - erased); });
}

}  // namespace headrace::codegen
