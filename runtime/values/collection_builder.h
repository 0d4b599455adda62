#pragma once

#include <cstring>
#include <optional>
#include <string_view>

#include "runtime/arena.h"
#include "runtime/values/collection.h"

namespace headrace::rt {

/// Makes an ARRAY, MAP, MULTISET or ROW from its items in order. The arena may be used in between, also by
/// other builders. The items of a MAP are key, value, key, value: see withUniqueKeys.
class ListBuilder {
 public:
  explicit ListBuilder(Arena& arena) : arena_(arena) {}
  ListBuilder(const ListBuilder&) = delete;

  /// Copies an Any, or the C++ value of any SQL type.
  template <class T>
  void add(const T& value) {
    bytes_.append(arena_, encoded(value));
    endItem(0);
  }
  template <class T>
  void add(const std::optional<T>& value) {
    value ? add(*value) : addNull();
  }
  void addNull() { endItem(list::kNull); }
  /// The items of another list, from `begin` up to `end`.
  void addItems(const List& list, size_t begin, size_t end);
  void addItems(const List& list) { addItems(list, 0, list.items()); }

  size_t items() const { return ends_.size / sizeof(list::Word); }
  /// How large the list is so far. Whoever may get past list::kMaxBytes must stop there.
  size_t bytes() const { return bytes_.size + ends_.size; }

  /// Puts the list in the arena. T is Array, Map, Multiset, Row or Any.
  template <class T>
  T finish(const TypeInfo& type) {
    const String list = finish();
    return Any{list.data, list.size, &type}.as<T>();
  }
  String finish();

 private:
  /// Starts in the builder itself, and moves to the arena when it outgrows that.
  struct Stretch {
    char first[256];
    char* data = first;
    size_t size = 0;
    size_t capacity = sizeof(first);

    void append(Arena& arena, std::string_view more) {
      if (more.size() > capacity - size) [[unlikely]] {
        grow(arena, more.size());
      }
      std::memcpy(data + size, more.data(), more.size());
      size += more.size();
    }
    void grow(Arena& arena, size_t more);
  };

  void endItem(list::Word flag) {
    const list::Word end = static_cast<list::Word>(bytes_.size) | flag;
    ends_.append(arena_, encoded(end));
  }

  Arena& arena_;
  Stretch bytes_;
  Stretch ends_;
};

/// The C++ value of `type`, as an Any that lasts as long as the arena's other values.
template <class T>
Any box(Arena& arena, const T& value, const TypeInfo& type) {
  const std::string_view bytes = type.width == 0 ? encoded(value) : arena.copy(encoded(value)).view();
  return {bytes.data(), bytes.size(), &type};
}

/// A repeated key keeps its first place and its last value.
String withUniqueKeys(Arena& arena, String entries);
inline Map withUniqueKeys(Arena& arena, Map entries) {
  const String unique = withUniqueKeys(arena, String{entries.data, entries.size});
  return Any{unique.data, unique.size, entries.type}.as<Map>();
}

}  // namespace headrace::rt
