#pragma once

#include <cstring>
#include <span>

#include "runtime/declare.h"
#include "runtime/state/hash.h"
#include "runtime/values/collection_index.h"

namespace headrace::rt {

/// The elements of an array, which has some and none that is NULL, in a hash table.
class ValueSet {
 public:
  explicit ValueSet(Array values);

  bool contains(Any value) const {
    if (!fitsWord(*value.type)) return index_.find(value).has_value();
    const uint64_t word = wordOf(value);
    return words_[slotOf(word)] == word;
  }

 private:
  static bool fitsWord(const TypeInfo& type) {
    return type.bitwise && type.width != 0 && type.width <= sizeof(uint64_t);
  }
  static uint64_t wordOf(Any value) {
    uint64_t word = 0;
    std::memcpy(&word, value.data, value.size);
    return word;
  }
  /// Where the word is, or would go.
  size_t slotOf(uint64_t word) const {
    size_t slot = hashWord(0, word) & (words_.size() - 1);
    while (words_[slot] != word && words_[slot] != vacant_) slot = (slot + 1) & (words_.size() - 1);
    return slot;
  }

  Arena memory_;
  ItemIndex index_;
  /// The table for integers and dates. One of the values marks the vacant slots, and so is found in any.
  std::span<uint64_t> words_;
  uint64_t vacant_ = 0;
};

/// IN, for a long list of constants that are not NULL.
HEADRACE_SCALAR(Names("$IN"))
inline bool isInList(Any value, Prepared<ValueSet, 1, Array> list) { return list->contains(value); }

}  // namespace headrace::rt
