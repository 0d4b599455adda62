#pragma once

#include "codegen/state.h"

namespace headrace::codegen {

/// A hash set of values within an entry (rt::SlotTable). Each has a slot, with whatever is added to `slot`
/// before its use. A slot's address is good until the set next changes.
class StoredSet {
 public:
  StoredSet(Layout& layout, const ir::Type& type);

  Layout slot;

  struct Found {
    Ptr slot;
    Int64 index;
  };
  Found findOrInsert(Ptr group, Ptr entry, const Datum& value) const;
  void prefetch(Ptr group, Ptr entry, const Datum& value) const;
  void erase(Ptr group, Ptr entry, const Found& found) const;
  void release(Ptr group, Ptr entry) const;

  /// Call this before inserting another set's values. They come in the order of their hashes, and would
  /// pile up in a smaller table.
  void reserveLike(Ptr group, Ptr entry, Ptr other) const;
  void forEach(Ptr group, Ptr entry, absl::FunctionRef<void(Ptr slot, const Datum& value)> body) const;

 private:
  static Layout slotStart();
  Int64 slotBytes(Builder& b) const { return b.int64((slot.size() + 7) / 8 * 8); }

  int64_t offset_;
  StoredValue value_;
};

}  // namespace headrace::codegen
