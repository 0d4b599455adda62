#pragma once

#include "codegen/state.h"

namespace headrace::codegen {

/// Mini-batch: the entries of a table that the current run has changed, each with a note of how it was
/// before. A batch is a run, and so one block of the input: it depends only on the bytes, and waits for
/// nothing.
class TouchedEntries {
 public:
  /// `note` has the layout of `notes`, and its strings lie in `scratch`.
  using Visit = absl::FunctionRef<void(const KeyedTable::Entry& entry, Ptr scratch, Ptr note)>;

  TouchedEntries(StageBuilder& stage, KeyedTable& table);

  Layout notes;

  /// Runs `onFirst` unless this run has touched the entry already.
  void touch(const KeyedTable::Entry& entry, Visit onFirst) const;
  /// For the end of the run. What `body` emits has the position of the row that first touched the entry, so
  /// that its order does not depend on the threads.
  void forEach(Visit body) const;

 private:
  Ptr scratch() const;

  StageBuilder& stage_;
  const KeyedTable& table_;
  uint32_t scratch_;
  StoredCount isTouched_;  // in the entry
  StoredCount hash_;
  StoredCount offset_;
  StoredCount position_;
};

}  // namespace headrace::codegen
