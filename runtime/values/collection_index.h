#pragma once

#include <cstdint>
#include <optional>

#include "runtime/arena.h"
#include "runtime/values/collection.h"

namespace headrace::rt {

/// Finds items of a list by their encodings, in constant time. It lives in the arena.
class ItemIndex {
 public:
  /// Has room for every item of the list, and holds none yet.
  ItemIndex(Arena& arena, const List& list);

  /// The position of an item that it holds and that is the same as this one. NULL is the same as NULL.
  std::optional<size_t> find(std::optional<std::string_view> item) const;
  /// Holds the list's item at `position`, unless it has the same one. Gives the position of the one held.
  size_t insert(size_t position);

 private:
  /// Where the item is, or would go.
  list::Word& slotOf(std::optional<std::string_view> item) const;

  std::string_view list_;
  /// Each is a position plus one, or 0.
  list::Word* slots_;
  size_t mask_;
};

}  // namespace headrace::rt
