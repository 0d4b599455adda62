#pragma once

#include <cstdint>
#include <optional>

#include "runtime/declare.h"
#include "runtime/state/key_group.h"
#include "runtime/values/collection.h"

namespace headrace::rt {

/// Numbers and how often each occurs, within one entry. All zeros is an empty one. A change and a percentile
/// each take logarithmic time. New numbers wait in an array, so that the tree is never built for one that is
/// asked only once.
struct [[gnu::packed]] Distribution {
  Offset root;
  uint32_t waiting;
  Offset array;
  uint32_t capacity;
  bool asked;
};

/// A negative frequency takes occurrences away. Fails if there are then more than a BIGINT can count.
HEADRACE_SCALAR(Names("$ADD_OCCURRENCES"))
Fallible<bool> addOccurrences(Context& context, KeyGroup& group, Distribution& numbers, double number,
                              int64_t frequency);
HEADRACE_SCALAR(Names("$MERGE_OCCURRENCES"))
Fallible<bool> mergeOccurrences(Context& context, KeyGroup& group, Distribution& into,
                                const Distribution& from);
HEADRACE_INTRINSIC void releaseOccurrences(KeyGroup& group, Distribution& numbers);

/// One for each fraction, interpolated between the two nearest numbers. NULL without numbers or fractions.
HEADRACE_SCALAR(Names("$PERCENTILES"), Returns::Given)
Fallible<std::optional<Array>> percentiles(Context& context, const TypeInfo& type, KeyGroup& group,
                                           Distribution& numbers, Array fractions);

}  // namespace headrace::rt
