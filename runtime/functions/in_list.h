#pragma once

#include "runtime/declare.h"
#include "runtime/values/collection_index.h"

namespace headrace::rt {

/// The elements of an array, in a hash table.
class ValueSet {
 public:
  explicit ValueSet(Array values);

  bool contains(Any value) const { return index_.find(value).has_value(); }

 private:
  Arena memory_;
  ItemIndex index_;
};

/// IN, for a long list of constants that are not NULL.
HEADRACE_SCALAR(Names("$IN"))
inline bool isInList(Any value, Prepared<ValueSet, 1, Array> list) { return list->contains(value); }

}  // namespace headrace::rt
