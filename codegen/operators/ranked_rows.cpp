#include "codegen/operators/ranked_rows.h"

#include <algorithm>
#include <limits>

namespace headrace::codegen {

RankedRows::RankedRows(StageBuilder& stage, const ir::Node& node, const ir::TopN& top)
    : stage_(stage),
      b_(stage.b),
      node_(node),
      top_(top),
      end_(top.offset + std::min(top.count, std::numeric_limits<int64_t>::max() - top.offset)),
      others_(otherColumns(node.input().schema.size(), top.keys)),
      partitions_(stage.addStateTable(), typesOf(node.input().schema, top.keys)),
      arrivals_(partitions_.layout),
      ranked_(partitions_.layout),
      row_(ranked_.payload, typesOf(node.input().schema, others_)) {}

SortKey RankedRows::keyOf(const Row& row, Int64 arrival) const {
  Datums ordered;
  for (const ir::OrderKey& key : top_.order) ordered.push_back(row.columns[key.column]);
  return SortKey(stage_, ordered)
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

void RankedRows::emit(const Datums& keys, const Datums& others, Int64 rank, Int8 kind) const {
  Row row{Datums(node_.input().schema.size()), kind};
  row.place(top_.keys, keys);
  row.place(others_, others);
  if (top_.rank) row.columns.push_back(Datum::of(TypeKind::BigInt, rank + 1));
  stage_.emit(node_, row);
}

}  // namespace headrace::codegen
