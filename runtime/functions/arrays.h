// Family: Collections
#pragma once

#include "runtime/declare.h"
#include "runtime/values/collection_index.h"

namespace headrace::rt {

/// `array[position]`.
HEADRACE_SCALAR(Names("$ELEMENT_AT"), Returns::Given)
inline std::optional<Any> elementAt(Array array, int64_t position) {
  const uint64_t index = static_cast<uint64_t>(position) - 1;
  return index < array.count() ? array[index] : std::nullopt;
}

/// How many elements or entries there are.
template <OneOf<Array, Map> T>
HEADRACE_SCALAR(Names("CARDINALITY"), Example("CARDINALITY(ARRAY[4, NULL, 6])", "3"))
int32_t cardinality(T collection) { return static_cast<int32_t>(collection.count()); }

/// The only element, or NULL if there is none. More than one is an error.
HEADRACE_SCALAR(Names("ELEMENT"), Returns::ElementOfFirst, Example("ELEMENT(ARRAY['fig'])", "fig"))
Fallible<std::optional<Any>> onlyElement(Context& context, Array array);

/// Whether an element equals `element`. NULL finds a NULL element.
HEADRACE_SCALAR(Names("ARRAY_CONTAINS"), Operands::Alike, Example("ARRAY_CONTAINS(ARRAY[4, 5], 5)", "TRUE"))
inline bool arrayContains(Context& context, Array array, std::optional<Any> element) {
  return findItem(context.arena, array, element).has_value();
}

/// Where `element` first occurs, counted from 1; or 0.
HEADRACE_SCALAR(Names("ARRAY_POSITION"), Operands::Alike, Example("ARRAY_POSITION(ARRAY[4, 5, 5], 5)", "2"))
inline int32_t arrayPosition(Context& context, Array array, Any element) {
  const std::optional<size_t> index = findItem(context.arena, array, element);
  return index ? static_cast<int32_t>(*index + 1) : 0;
}

/// The array with one more element at its end.
HEADRACE_SCALAR(Names("ARRAY_APPEND"), Operands::Alike, Returns::Common,
                Example("ARRAY_APPEND(ARRAY[4, 5], 6)", "[4, 5, 6]"))
Fallible<Array> arrayAppend(Context& context, Array array, std::optional<Any> element);

/// The array with one more element at its front.
HEADRACE_SCALAR(Names("ARRAY_PREPEND"), Operands::Alike, Returns::Common,
                Example("ARRAY_PREPEND(ARRAY[4, 5], 3)", "[3, 4, 5]"))
Fallible<Array> arrayPrepend(Context& context, Array array, std::optional<Any> element);

/// The array without the elements that equal `element`. NULL removes the NULL elements.
HEADRACE_SCALAR(Names("ARRAY_REMOVE"), Operands::Alike, Returns::FirstArgument,
                Example("ARRAY_REMOVE(ARRAY[4, 5, 4], 4)", "[5]"))
Array arrayRemove(Context& context, Array array, std::optional<Any> element);

/// The elements of each array in turn.
HEADRACE_SCALAR(Names("ARRAY_CONCAT"), Operands::Alike, Returns::Common,
                Example("ARRAY_CONCAT(ARRAY[1, 2], ARRAY[2])", "[1, 2, 2]"))
Fallible<Array> arrayConcat(Context& context, Variadic<Array> arrays);

/// The first occurrence of each element.
HEADRACE_SCALAR(Names("ARRAY_DISTINCT"), Returns::FirstArgument,
                Example("ARRAY_DISTINCT(ARRAY[3, 1, 3])", "[3, 1]"))
Array arrayDistinct(Context& context, Array array);

/// The elements that are in either array, each once.
HEADRACE_SCALAR(Names("ARRAY_UNION"), Operands::Alike, Returns::Common,
                Example("ARRAY_UNION(ARRAY[3, 1], ARRAY[1, 2])", "[3, 1, 2]"))
Fallible<Array> arrayUnion(Context& context, Array left, Array right);

/// The elements of `left` that are also in `right`, each once.
HEADRACE_SCALAR(Names("ARRAY_INTERSECT"), Operands::Alike, Returns::Common,
                Example("ARRAY_INTERSECT(ARRAY[3, 1, 1], ARRAY[1, 2])", "[1]"))
Array arrayIntersect(Context& context, Array left, Array right);

/// The elements of `left` that are not in `right`, each once.
HEADRACE_SCALAR(Names("ARRAY_EXCEPT"), Operands::Alike, Returns::Common,
                Example("ARRAY_EXCEPT(ARRAY[3, 1, 3], ARRAY[1, 2])", "[3]"))
Array arrayExcept(Context& context, Array left, Array right);

/// The elements from last to first.
HEADRACE_SCALAR(Names("ARRAY_REVERSE"), Returns::FirstArgument,
                Example("ARRAY_REVERSE(ARRAY[1, 2, 3])", "[3, 2, 1]"))
Array arrayReverse(Context& context, Array array);

/// The elements from position `first` to position `last`, or to the end. Positions count from 1, and negative
/// ones from the end; 0 is the same as 1.
HEADRACE_SCALAR(Names("ARRAY_SLICE"), Returns::FirstArgument,
                Example("ARRAY_SLICE(ARRAY[4, 5, 6, 7], 2, -2)", "[5, 6]"))
Array arraySlice(Context& context, Array array, int64_t first, int64_t last);

HEADRACE_SCALAR(Names("ARRAY_SLICE"), Returns::FirstArgument)
inline Array arraySlice(Context& context, Array array, int64_t first) {
  return arraySlice(context, array, first, -1);
}

/// The elements in order. It ascends unless told otherwise, and NULL counts as the least value unless
/// `nullsFirst` is given.
HEADRACE_SCALAR(Names("ARRAY_SORT"), Operands::Ordered, Returns::FirstArgument,
                Example("ARRAY_SORT(ARRAY[3, NULL, 1])", "[NULL, 1, 3]"))
Array arraySort(Context& context, Array array, bool ascending, bool nullsFirst);

HEADRACE_SCALAR(Names("ARRAY_SORT"), Operands::Ordered, Returns::FirstArgument)
inline Array arraySort(Context& context, Array array, bool ascending) {
  return arraySort(context, array, ascending, ascending);
}

HEADRACE_SCALAR(Names("ARRAY_SORT"), Operands::Ordered, Returns::FirstArgument)
inline Array arraySort(Context& context, Array array) { return arraySort(context, array, true); }

/// The least element that is not NULL, or NULL if there is none.
HEADRACE_SCALAR(Names("ARRAY_MIN"), Operands::Ordered, Returns::ElementOfFirst,
                Example("ARRAY_MIN(ARRAY[3, NULL, 1])", "1"))
std::optional<Any> arrayMin(Array array);

/// The greatest element that is not NULL, or NULL if there is none.
HEADRACE_SCALAR(Names("ARRAY_MAX"), Operands::Ordered, Returns::ElementOfFirst,
                Example("ARRAY_MAX(ARRAY[3, NULL, 1])", "3"))
std::optional<Any> arrayMax(Array array);

/// The texts of an array, with `separator` between them. A NULL element is left out, or replaced by
/// `forNull`.
HEADRACE_SCALAR(Names("ARRAY_JOIN"), Example("ARRAY_JOIN(ARRAY['a', NULL, 'b'], '-')", "a-b"))
Fallible<String> arrayJoin(Context& context, Array texts, String separator);

HEADRACE_SCALAR(Names("ARRAY_JOIN"))
Fallible<String> arrayJoin(Context& context, Array texts, String separator, String forNull);

}  // namespace headrace::rt
