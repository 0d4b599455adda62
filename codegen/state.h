#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/sort_key.h"
#include "codegen/stage_builder.h"

// The building blocks of keyed state: values, counts, lists and ordered maps within the entries of a hash
// table. In all of them, `group` is the rt::KeyGroup that holds it.
namespace headrace::codegen {

using Types = std::vector<ir::Type>;
Types typesOf(std::span<const Datum> values);
Types typesOf(const ir::Schema& schema, const std::vector<int>& columns);
/// The columns from 0 up to `count` that are not among `taken`.
std::vector<int> otherColumns(size_t count, const std::vector<int>& taken);

/// Hands out the bytes of an entry. They start as zeros.
class Layout {
 public:
  int64_t add(size_t bytes) { return std::exchange(described_.size, described_.size + bytes); }
  /// Room for all of another.
  int64_t add(const Layout& inner);
  int32_t size() const { return described_.size; }

  /// Says which of rt::StateSpec::columns some of the bytes are for. Without bytes: those cannot be dropped.
  void markColumns(const std::vector<int>& columns, int64_t begin, int64_t end);
  const rt::EntryLayout& described() const { return described_; }

 private:
  rt::EntryLayout described_;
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
  void prefetchText(Ptr group, Ptr entry) const;

 private:
  ir::Type type_;
  std::vector<Machine> shape_;
  std::vector<int64_t> offsets_;
};

/// The same for several values.
class StoredRow {
 public:
  /// `columns` is as for Layout::markColumns, by value.
  StoredRow(Layout& layout, const Types& types, const std::vector<int>& columns = {});

  Datums load(Ptr group, Ptr entry) const;
  void store(Ptr group, Ptr entry, std::span<const Datum> values) const;
  Bool holds(Ptr group, Ptr entry, std::span<const Datum> values) const;
  void release(Ptr group, Ptr entry) const;
  bool hasText() const;
  void prefetchText(Ptr group, Ptr entry) const;

 private:
  std::vector<StoredValue> values_;
};

/// A number within an entry.
class StoredCount {
 public:
  explicit StoredCount(Layout& layout) : offset_(layout.add(sizeof(int64_t))) {}

  Int64 load(Ptr entry) const { return entry.builder->load<Int64>(entry + offset_); }
  void store(Ptr entry, Int64 count) const { entry.builder->store(count, entry + offset_); }
  /// Gives the new count.
  Int64 add(Ptr entry, Int64 amount) const;

 private:
  int64_t offset_;
};

/// A hash table of entries: what `start` holds, the key, and whatever is added to `layout` before its use.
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
  KeyedTable(uint32_t table, const Types& keys, Layout start = {}, const std::vector<int>& columns = {});

  Layout layout;

  /// Has an entry erased `ttl` after its insertion or its last noteWrite. That happens at the next look-up in
  /// its key group, and `release` frees what else it holds.
  void expireAfter(StageBuilder& stage, const ir::Ttl& ttl, std::function<void(const Entry&)> release);
  /// Erases what has expired. Every look-up begins with it.
  void expire(Ptr group) const;
  void noteWrite(const Entry& entry) const;
  /// Keeps an entry from expiring until its next noteWrite, as while a timer refers to it.
  void pin(const Entry& entry) const;

  /// Runs `body` if there is such an entry.
  void ifFound(Ptr group, Int64 hash, std::span<const Datum> keys,
               absl::FunctionRef<void(const Entry&)> body) const;
  /// Has the entries of coming rows prefetched, with their long keys, for an operator whose layout is
  /// complete. `more` is shown such a row and what is most likely its entry, after the operator has generated
  /// its code.
  using Nearing = std::function<void(Ptr group, Ptr entry, const Row&)>;
  void prefetchFor(StageBuilder& stage, const ir::Node& node, Nearing more = {}) const;
  /// `onInsert` runs for a new entry, off the hot path.
  Entry findOrInsert(Ptr group, Int64 hash, std::span<const Datum> keys,
                     const std::function<void(Int32 offset)>& onInsert = {}) const;
  /// An entry that is never looked up, and so is not in the index; and the end of such a one.
  Entry append(Ptr group, std::span<const Datum> keys) const;
  void discard(const Entry& entry) const;
  /// Whatever else it holds must have been released.
  void erase(const Entry& entry) const;
  Entry at(Ptr group, Int64 hash, Int32 offset) const;
  Datums keysOf(Ptr group, Ptr entry) const { return keys_.load(group, entry); }

 private:
  /// Gives the entry's offset and address, unless it takes `missing`.
  Entry probe(Ptr group, Int64 hash, std::span<const Datum> keys, const Exit& missing) const;

  struct Expiry {
    StageBuilder* stage;
    int64_t ttl;
    int32_t place;  // of the rt::Age
    std::function<void(const Entry&)> release;
  };

  uint32_t table_;
  StoredRow keys_;
  std::optional<Expiry> expiry_;
};

/// Other entries, in the order of their insertion. Each must start with `memberStart()`.
class StoredList {
 public:
  explicit StoredList(Layout& layout);
  static Layout memberStart();
  rt::StateSpec::Entries describe(const Layout& holder, const Layout& member) const;

  /// Zero when the list is empty.
  Int32 first(Ptr entry) const;
  Int32 last(Ptr entry) const;
  void append(Ptr group, Ptr entry, Int32 member) const;
  void remove(Ptr group, Ptr entry, Int32 member) const;
  /// `body` may remove the member that it is given.
  void forEach(Ptr group, Ptr entry, absl::FunctionRef<void(Ptr member, const Exit& stop)> body) const;

 private:
  int64_t offset_;
};

/// Payloads in the order of their sort keys, reached by rank: the number of keys that are less. Every
/// operation takes logarithmic time.
class StoredMap {
 public:
  explicit StoredMap(Layout& layout);

  Layout payload;
  rt::StateSpec::Entries describe(const Layout& holder) const;

  Int64 size(Ptr entry) const;
  void prefetch(Ptr group, Ptr entry) const;
  Int64 rank(Ptr group, Ptr entry, const SortKey& key) const;
  /// Whether there is a key of that rank, and it begins with `key`.
  Bool startsWith(Ptr group, Ptr entry, Int64 rank, const SortKey& key) const;
  Ptr at(Ptr group, Ptr entry, Int64 rank) const;
  Int64 keyBeginning(Ptr group, Ptr entry, Int64 rank) const;
  /// The offset that runtime::itemPayload takes.
  Int32 itemAt(Ptr group, Ptr entry, Int64 rank) const;
  Ptr insert(Ptr group, Ptr entry, Int64 rank, const SortKey& key) const;
  /// What the payload holds must have been released.
  void erase(Ptr group, Ptr entry, Int64 rank) const;

 private:
  int64_t offset_;
};

/// The same values with their strings copied to the arena, so that they outlast a change to the state.
Datums detach(StageBuilder& stage, Datums values);

}  // namespace headrace::codegen
