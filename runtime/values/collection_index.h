#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/arena.h"
#include "runtime/values/collection.h"

// Equality of encoded values of one type. It is that of `=`, so NaN equals nothing and -0.0 equals 0.0, but
// a NULL item equals a NULL item. The order of a MAP's entries does not count.
namespace headrace::rt {

bool equalByParts(Arena& arena, Any left, Any right);

inline bool equalValues(Arena& arena, Any left, Any right) {
  return right.type->bitwise ? left.view() == right.view() : equalByParts(arena, left, right);
}

inline bool equalItems(Arena& arena, const std::optional<Any>& left, const std::optional<Any>& right) {
  return left && right ? equalValues(arena, *left, *right) : !left && !right;
}

/// The position of the first element of an ARRAY, or key of a MAP, that equals `wanted`.
inline std::optional<size_t> findItem(Arena& arena, const List& list, const std::optional<Any>& wanted) {
  const size_t count = list.items();
  for (size_t position = 0; position < count; position += list.type->childCount) {
    if (equalItems(arena, list.item(position, list.type->child(0)), wanted)) return position;
  }
  return std::nullopt;
}

/// Finds elements of an ARRAY, or keys of a MAP, in constant time. It lives in the arena.
class ItemIndex {
 public:
  /// Has room for them all, and holds none yet.
  ItemIndex(Arena& arena, const List& list);

  /// The position in the list of an equal item that it holds.
  std::optional<size_t> find(const std::optional<Any>& item) const;
  /// Holds the list's item at `position`, unless it has an equal one. Gives the position of the one held.
  size_t insert(size_t position);
  void insertAll();

 private:
  /// Where the item is, or would go.
  list::Word& slotOf(const std::optional<Any>& item) const;

  Arena& arena_;
  List list_;
  /// Each is a position plus one, or 0.
  std::span<list::Word> slots_;
};

}  // namespace headrace::rt
