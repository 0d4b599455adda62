#pragma once

#include "codegen/state.h"

namespace headrace::codegen {

/// Payloads in the order of their times, within an entry. The latest, which most rows are for, is reached in
/// one step.
class Timeline {
 public:
  using Entry = KeyedTable::Entry;

  Timeline(StageBuilder& stage, Layout& layout);

  Layout& payload() { return map_.payload; }
  rt::StateSpec::Entries describe(const Layout& holder) const { return map_.describe(holder); }

  Int64 size(const Entry& entry) const { return map_.size(entry.data); }
  /// How many are earlier.
  Int64 rank(const Entry& entry, Int64 time) const;
  Ptr at(const Entry& entry, Int64 rank) const { return map_.at(entry.group, entry.data, rank); }
  Int64 timeOf(Ptr item) const { return time_.load(item); }
  /// Runs `body` unless there is none.
  void ifLast(const Entry& entry, absl::FunctionRef<void(Ptr)> body) const;

  /// `rank` must keep them in order.
  Ptr insert(const Entry& entry, Int64 rank, Int64 time) const;
  /// What the payload holds must have been released.
  void erase(const Entry& entry, Int64 rank) const;

 private:
  SortKey keyOf(Int64 time) const;
  void findLast(const Entry& entry) const;

  StageBuilder& stage_;
  StoredMap map_;
  int64_t last_;
  StoredCount time_;
};

/// Changes on a Timeline, those of one time as they came. Their keys are the entry's, and are not stored.
class TimedRows {
 public:
  using Entry = KeyedTable::Entry;

  /// `schema` must outlast this.
  TimedRows(StageBuilder& stage, Layout& layout, const ir::Schema& schema, std::vector<int> keys);

  Int64 size(const Entry& entry) const { return line_.size(entry); }
  Int64 timeAt(const Entry& entry, Int64 rank) const { return line_.timeOf(line_.at(entry, rank)); }
  /// How many are no later than `time`.
  Int64 countUpTo(const Entry& entry, Int64 time) const;
  Row load(const Entry& entry, Int64 rank, const Datums& keys) const;

  void add(const Entry& entry, Int64 time, const Row& row) const;
  void eraseFirst(const Entry& entry, Int64 count) const;

 private:
  Builder& b_;
  const ir::Schema& schema_;
  std::vector<int> keys_;
  std::vector<int> others_;
  Timeline line_;
  int64_t kind_;
  StoredRow row_;
};

}  // namespace headrace::codegen
