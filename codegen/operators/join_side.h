#pragma once

#include "codegen/state.h"

namespace headrace::codegen {

/// The stored rows of one input of a join: a list for each key. Rows that can be retracted are also in a
/// table of their own, once each with a count of copies, so that a retraction does not search the list.
/// Where the input has a unique key, that alone identifies a row, as in Flink: a deletion may hold nothing
/// else.
class JoinSide {
 public:
  struct Member {
    Datums columns;
    Int64 copies;
    Ptr data;
  };

  JoinSide(StageBuilder& stage, const ir::Node& join, int side, const Types& keyTypes);

  const KeyedTable& byKey() const { return byKey_; }
  Int64 rowCount(Ptr keyEntry) const { return rows_.load(keyEntry); }
  void forEach(Ptr group, Ptr keyEntry, const Datums& keys,
               absl::FunctionRef<void(const Member&, const Exit& stop)> body) const;

  /// A retraction with the values that the row was stored with; any other change as it is.
  Row asStored(Row row, Int64 hash, const Datums& keys) const;
  /// Adds a row, or with a negative weight removes it. `matches` counts its partners. Gives its key's entry.
  KeyedTable::Entry change(const Row& row, Int64 hash, const Datums& keys, Int64 weight, Int64 matches) const;
  /// Frees the rows that have outlived their time. It must come before any look at a key.
  void expire(Int64 hash) const {
    if (join_.ttl[side_] > 0) members_.expire(stage_.keyGroup(hash, side_));
  }
  /// Frees a key with all its rows.
  void erase(const KeyedTable::Entry& key) const;

  /// For a side that the join keeps rows of: the count of a row's partners, and where it is. With no
  /// condition, all the rows of a key share one.
  const StoredCount& matches() const { return *matches_; }
  Ptr matchesAt(Ptr keyEntry, Ptr member) const { return join_.condition ? member : keyEntry; }

 private:
  Datums identityOf(const Row& row, const KeyedTable::Entry& key) const;
  void forget(const KeyedTable::Entry& member) const;

  Builder& b_;
  StageBuilder& stage_;
  const ir::Join& join_;
  const ir::Node& input_;
  int side_;
  // The columns besides the join's keys: those that tell its rows apart, and the rest.
  std::vector<int> others_;
  std::vector<int> described_;
  bool counted_;
  KeyedTable byKey_;
  StoredCount rows_;
  StoredList list_;
  KeyedTable members_;
  StoredRow description_;
  std::optional<StoredCount> copies_;
  std::optional<StoredCount> matches_;
};

}  // namespace headrace::codegen
