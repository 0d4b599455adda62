#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/stage_builder.h"

// The building blocks of keyed state. In all of them, `group` is the rt::KeyGroup that holds it.
namespace headrace::codegen {

/// Hands out the bytes of an entry. They start as zeros.
class Layout {
 public:
  int64_t add(size_t bytes) { return std::exchange(size_, size_ + bytes); }
  int32_t size() const { return size_; }

 private:
  int64_t size_ = 0;
};

/// A SQL value within an entry, which owns its strings.
class StoredValue {
 public:
  StoredValue(Layout& layout, const ir::Type& type);

  /// Its strings are borrowed until the next `store` or `release`.
  Datum load(Ptr group, Ptr entry) const;
  void store(Ptr group, Ptr entry, const Datum& value) const;
  Bool holds(Ptr group, Ptr entry, const Datum& value) const;
  void release(Ptr group, Ptr entry) const;
  bool hasText() const;

 private:
  ir::Type type_;
  std::vector<Machine> shape_;
  std::vector<int64_t> offsets_;
};

/// A number within an entry.
class StoredCount {
 public:
  explicit StoredCount(Layout& layout) : offset_(layout.add(sizeof(int64_t))) {}

  Int64 load(Ptr entry) const { return entry.builder->load<Int64>(entry + offset_); }
  /// Gives the new count.
  Int64 add(Ptr entry, Int64 amount) const;

 private:
  int64_t offset_;
};

/// A hash table of entries, each a key followed by whatever is added to `layout` before the first use.
class KeyedTable {
 public:
  struct Entry {
    Ptr group;
    Int64 hash;
    Int32 offset;
    Ptr data;
    Bool isNew;
  };

  /// `table` numbers it within its key group.
  KeyedTable(uint32_t table, std::span<const Datum> keys);

  Layout layout;

  /// `onInsert` runs for a new entry, off the hot path.
  Entry findOrInsert(Ptr group, Int64 hash, std::span<const Datum> keys,
                     const std::function<void(Int32 offset)>& onInsert = {}) const;
  /// Whatever follows the key must have been released.
  void erase(const Entry& entry) const;
  Datums keysOf(Ptr group, Ptr entry) const;

 private:
  uint32_t table_;
  std::vector<StoredValue> keys_;
};

/// Values within an entry, each with a count, in ascending order. Every change takes logarithmic time.
class StoredMultiset {
 public:
  StoredMultiset(Layout& layout, const ir::Type& type);

  /// Adds the value `times` times, which may be negative.
  void add(StageBuilder& stage, Ptr group, Ptr entry, const Datum& value, Int64 times) const;
  /// The least or the greatest value; NULL when there is none.
  Datum end(Ptr group, Ptr entry, bool greatest) const;

 private:
  ir::Type type_;
  int64_t root_;
  Layout payload_;
  StoredCount count_;
  StoredValue value_;
};

/// The same values with their strings copied to the arena, so that they outlast a change to the state.
Datums detach(StageBuilder& stage, Datums values);

}  // namespace headrace::codegen
