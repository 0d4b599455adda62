#pragma once

#include "codegen/state.h"

namespace headrace::codegen {

class WindowKeys;

/// What every kind of Top-N has: an entry for each partition.
class Partitions {
 protected:
  Partitions(StageBuilder& stage, const ir::Node& node, const ir::TopN& top);

  /// A new partition waits for the end of the input, or of its window.
  KeyedTable::Entry find(const Row& row, const WindowKeys* windows = nullptr) const;
  void emit(const Datums& keys, const Datums& others, Int64 rank, Int8 kind) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::TopN& top_;
  std::vector<int> others_;
  KeyedTable partitions_;
};

/// Each partition's rows in order, with their arrival as the last key.
class RankedRows : protected Partitions {
 protected:
  RankedRows(StageBuilder& stage, const ir::Node& node, const ir::TopN& top);

  SortKey keyOf(const Row& row, Int64 arrival) const;
  void erase(const KeyedTable::Entry& partition, Int64 rank) const;
  /// Erases the rows from that rank on.
  void cutTo(const KeyedTable::Entry& partition, Int64 size) const;

  int64_t end_;  // the rank after the last one that is emitted, from zero
  StoredCount arrivals_;
  StoredMap ranked_;
  StoredRow row_;
};

}  // namespace headrace::codegen
