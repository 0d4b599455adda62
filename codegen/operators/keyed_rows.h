#pragma once

#include <functional>
#include <optional>

#include "codegen/operators/touched_entries.h"

namespace headrace::codegen {

/// The changelog of an operator that shows at most one row for each entry of a table: +I when the row
/// appears, -U and +U when it changes, -D when it goes. The entry is then erased.
///
/// As in Flink, a row that stays as it was emits nothing, unless state expires: what follows needs the write.
/// Under mini-batch the row is looked at before an entry's first update in a run, and again at the run's end.
class KeyedRows {
 public:
  /// What the operator knows of its entries.
  struct Contents {
    /// The types of the row's columns other than the keys.
    Types types;
    /// Where the keys are in the row.
    std::vector<int> keyColumns;
    /// Whether the entry has a row.
    std::function<Bool(Ptr entry)> exists;
    /// Those other columns. They may be borrowed from the entry.
    std::function<Datums(Ptr group, Ptr entry)> values;
    /// Frees what the entry holds besides its keys.
    std::function<void(Ptr group, Ptr entry)> release;
  };

  KeyedRows(StageBuilder& stage, const ir::Node& node, KeyedTable& table, const ir::Ttl& ttl, bool merges,
            Contents contents);

  /// Finds or makes the entry of these keys, lets `update` change it, and emits what follows.
  void change(const Datums& keys, std::optional<Int64> knownHash,
              absl::FunctionRef<void(const KeyedTable::Entry&)> update) const;
  /// Under mini-batch, this must end each run.
  void emitMerged() const;

 private:
  struct Merging {
    Merging(StageBuilder& stage, KeyedTable& table, const Types& types)
        : touched(stage, table), existed(touched.notes), before(touched.notes, types) {}

    TouchedEntries touched;
    StoredCount existed;
    StoredRow before;
  };

  Datums valuesIf(Bool condition, absl::FunctionRef<Datums()> compute) const;
  void emit(const KeyedTable::Entry& entry, const Datums& keys, Bool existed, const Datums& before) const;

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const KeyedTable& table_;
  Contents contents_;
  bool repeats_;
  std::optional<Merging> merging_;
};

}  // namespace headrace::codegen
