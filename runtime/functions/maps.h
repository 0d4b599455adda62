// Family: Collections
#pragma once

#include "runtime/declare.h"
#include "runtime/values/collection_index.h"

namespace headrace::rt {

/// `map[key]`.
HEADRACE_SCALAR(Names("$VALUE_AT"), Returns::Given)
inline std::optional<Any> valueAt(Context& context, Map map, Any key) {
  const std::optional<size_t> position = findItem(context.arena, map, key);
  return position ? map.value(*position / 2) : std::nullopt;
}

/// `MAP[key, value, ...]`.
HEADRACE_SCALAR(Names("$MAP"), Returns::Given)
Fallible<Map> makeMap(Context& context, const TypeInfo& type, Variadic<std::optional<Any>> items);

/// The value with the entries of every MAP in it ordered by their keys' bytes, so that equal ones have equal
/// bytes.
HEADRACE_SCALAR(Names("$SORT_MAPS"), Returns::Given)
Any sortMaps(Context& context, Any value);

/// The keys, in the order of the entries.
HEADRACE_SCALAR(Names("MAP_KEYS"), Returns::KeysOfFirst, Example("MAP_KEYS(MAP['a', 1, 'b', 2])", "[a, b]"))
Array mapKeys(Context& context, const TypeInfo& type, Map map);

/// The values, in the order of the entries.
HEADRACE_SCALAR(Names("MAP_VALUES"), Returns::ValuesOfFirst,
                Example("MAP_VALUES(MAP['a', 1, 'b', 2])", "[1, 2]"))
Array mapValues(Context& context, const TypeInfo& type, Map map);

/// Each entry as a ROW with the fields `key` and `value`.
HEADRACE_SCALAR(Names("MAP_ENTRIES"), Returns::EntriesOfFirst,
                Example("MAP_ENTRIES(MAP['a', 1, 'b', 2])", "[(a, 1), (b, 2)]"))
Fallible<Array> mapEntries(Context& context, const TypeInfo& type, Map map);

/// Pairs keys with values. Arrays of different lengths are an error, and a repeated key keeps its last value.
HEADRACE_SCALAR(Names("MAP_FROM_ARRAYS"), Returns::MapOfArrays,
                Example("MAP_FROM_ARRAYS(ARRAY['a', 'b'], ARRAY[1, 2])", "{a=1, b=2}"))
Fallible<Map> mapFromArrays(Context& context, const TypeInfo& type, Array keys, Array values);

/// The entries of all the maps. A later map's entries come first, and hide those with the same keys.
HEADRACE_SCALAR(Names("MAP_UNION"), Operands::Alike, Returns::Common,
                Example("MAP_UNION(MAP['a', 1, 'b', 2], MAP['a', 3])", "{a=3, b=2}"))
Fallible<Map> mapUnion(Context& context, Variadic<Map> maps);

}  // namespace headrace::rt
