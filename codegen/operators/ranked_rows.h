#pragma once

#include "codegen/state.h"

namespace headrace::codegen {

/// The state of a Top-N: each partition's rows in order, with their arrival as the last key.
class RankedRows {
 protected:
  RankedRows(StageBuilder& stage, const ir::Node& node, const ir::TopN& top);

  SortKey keyOf(const Row& row, Int64 arrival) const;
  void erase(const KeyedTable::Entry& partition, Int64 rank) const;
  /// Erases the rows from that rank on.
  void cutTo(const KeyedTable::Entry& partition, Int64 size) const;
  void emit(const Datums& keys, const Datums& others, Int64 rank, Int8 kind) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::TopN& top_;
  int64_t end_;  // the rank after the last one that is emitted, from zero
  std::vector<int> others_;
  KeyedTable partitions_;
  StoredCount arrivals_;
  StoredMap ranked_;
  StoredRow row_;
};

}  // namespace headrace::codegen
