#include "runtime/functions/maps.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/functions/rows.h"
#include "runtime/values/collection_builder.h"

namespace headrace::rt {
namespace {

Array everyOtherItem(Context& context, const TypeInfo& type, Map map, size_t first) {
  ListBuilder chosen(context.arena);
  for (size_t index = first; index < map.items(); index += 2) chosen.add(map.item(index));
  return chosen.finish<Array>(type);
}

}  // namespace

Fallible<Map> makeMap(Context& context, const TypeInfo& type, Variadic<std::optional<Any>> items) {
  const Fallible<Any> entries = makeList(context, type, items);
  if (!entries.ok()) return Failure();
  return withUniqueKeys(context.arena, (*entries).as<Map>());
}

Any sortMaps(Context& context, Any value) {
  const TypeInfo& type = *value.type;
  if (type.bitwise || type.childCount == 0) return value;
  const List list{value.data, value.size, &type};
  ListBuilder inPlace(context.arena);
  for (size_t index = 0; index < list.items(); ++index) {
    const std::optional<Any> item = list.item(index);
    item ? inPlace.add(sortMaps(context, *item)) : inPlace.addNull();
  }
  if (type.kind != TypeKind::Map && type.kind != TypeKind::Multiset) return inPlace.finish<Any>(type);

  const auto map = inPlace.finish<Map>(type);
  std::vector<size_t> order(map.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t entry) { return list::item(map.view(), 2 * entry); });
  ListBuilder sorted(context.arena);
  for (const size_t entry : order) sorted.addItems(map, 2 * entry, 2 * entry + 2);
  return sorted.finish<Any>(type);
}

Array mapKeys(Context& context, const TypeInfo& type, Map map) {
  return everyOtherItem(context, type, map, 0);
}

Array mapValues(Context& context, const TypeInfo& type, Map map) {
  return everyOtherItem(context, type, map, 1);
}

Fallible<Array> mapEntries(Context& context, const TypeInfo& type, Map map) {
  if (map.size + map.items() * sizeof(list::Word) > list::kMaxBytes) return failListTooLarge(context);
  ListBuilder entries(context.arena);
  for (size_t index = 0; index < map.items(); index += 2) {
    ListBuilder entry(context.arena);
    entry.addItems(map, index, index + 2);
    entries.add(entry.finish());
  }
  return entries.finish<Array>(type);
}

Fallible<Map> mapFromArrays(Context& context, const TypeInfo& type, Array keys, Array values) {
  if (keys.count() != values.count()) {
    return context.fail(fmt::format("MAP_FROM_ARRAYS needs as many values as keys, but has {} for {}",
                                    values.count(), keys.count()));
  }
  if (keys.size + values.size > list::kMaxBytes) return failListTooLarge(context);
  ListBuilder entries(context.arena);
  for (size_t index = 0; index < keys.count(); ++index) {
    entries.add(keys[index]);
    entries.add(values[index]);
  }
  return withUniqueKeys(context.arena, entries.finish<Map>(type));
}

Fallible<Map> mapUnion(Context& context, Variadic<Map> maps) {
  ListBuilder latestFirst(context.arena);
  for (int32_t index = maps.size() - 1; index >= 0; --index) {
    if (latestFirst.bytes() + maps[index].size > list::kMaxBytes) return failListTooLarge(context);
    latestFirst.addItems(maps[index]);
  }
  const auto all = latestFirst.finish<Map>(*maps[0].type);
  ItemIndex seen(context.arena, all);
  ListBuilder kept(context.arena);
  for (size_t key = 0; key < all.items(); key += 2) {
    if (seen.insert(key) == key) kept.addItems(all, key, key + 2);
  }
  return kept.finish<Map>(*all.type);
}

}  // namespace headrace::rt
