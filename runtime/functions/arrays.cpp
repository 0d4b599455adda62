#include "runtime/functions/arrays.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/functions/comparison.h"
#include "runtime/functions/rows.h"
#include "runtime/values/collection_builder.h"

namespace headrace::rt {
namespace {

template <class Keep>
Array filter(Context& context, Array array, Keep keep) {
  ListBuilder kept(context.arena);
  size_t run = 0;
  for (size_t index = 0; index < array.count(); ++index) {
    if (keep(index)) continue;
    kept.addItems(array, run, index);
    run = index + 1;
  }
  if (run == 0) return array;
  kept.addItems(array, run, array.count());
  return kept.finish<Array>(*array.type);
}

/// The distinct elements of `left` that are in `right`, or that are not.
Array distinctWhere(Context& context, Array left, Array right, bool inRight) {
  ItemIndex others(context.arena, right);
  others.insertAll();
  ItemIndex seen(context.arena, left);
  return filter(context, left, [&](size_t index) {
    return others.find(left[index]).has_value() == inRight && seen.insert(index) == index;
  });
}

bool fitsWith(Array array, const std::optional<Any>& element) {
  return array.size + (element ? element->size : 0) <= list::kMaxBytes;
}

template <bool Greatest>
std::optional<Any> extreme(Array array) {
  return visitKind(array.type->child(0).kind, [&]<class T>(std::type_identity<T>) {
    const auto precedes = [](Any left, Any right) {
      if constexpr (Nested<T>) {
        return orderOf(left, right) < 0;
      } else {
        return isLess(left.as<T>(), right.as<T>());
      }
    };
    std::optional<Any> best;
    for (size_t index = 0; index < array.count(); ++index) {
      const std::optional<Any> element = array[index];
      if (element && (!best || (Greatest ? precedes(*best, *element) : precedes(*element, *best))))
        best = element;
    }
    return best;
  });
}

template <class T>
void addInOrder(ListBuilder& list, std::span<T> values, size_t nulls, bool ascending, bool nullsFirst) {
  std::ranges::sort(values, [](const T& left, const T& right) { return comesBefore(left, right); });
  if (!ascending) std::ranges::reverse(values);
  for (; nullsFirst && nulls > 0; --nulls) list.addNull();
  for (const T& value : values) list.add(value);
  for (; nulls > 0; --nulls) list.addNull();
}

Fallible<String> join(Context& context, Array texts, String separator,
                      std::optional<std::string_view> forNull) {
  const size_t count = texts.count();
  size_t most = texts.size + count * separator.size;
  for (size_t index = 0; forNull && index < count; ++index) most += texts[index] ? 0 : forNull->size();
  if (most > list::kMaxBytes) return context.fail("the result of ARRAY_JOIN cannot be larger than 1 GiB");
  char* out = context.arena.reserve(most);
  bool first = true;
  for (size_t index = 0; index < count; ++index) {
    std::optional<std::string_view> text = list::item(texts.view(), index);
    if (!text) text = forNull;
    if (!text) continue;
    if (!std::exchange(first, false)) out = copyText(out, separator);
    out = copyText(out, {text->data(), text->size()});
  }
  return context.arena.keep(out);
}

}  // namespace

Fallible<std::optional<Any>> onlyElement(Context& context, Array array) {
  if (array.count() > 1) {
    return context.fail(
        fmt::format("ELEMENT needs an array of at most one element, but this has {}", array.count()));
  }
  return elementAt(array, 1);
}

Fallible<Array> arrayAppend(Context& context, Array array, std::optional<Any> element) {
  if (!fitsWith(array, element)) return failListTooLarge(context);
  ListBuilder longer(context.arena);
  longer.addItems(array);
  longer.add(element);
  return longer.finish<Array>(*array.type);
}

Fallible<Array> arrayPrepend(Context& context, Array array, std::optional<Any> element) {
  if (!fitsWith(array, element)) return failListTooLarge(context);
  ListBuilder longer(context.arena);
  longer.add(element);
  longer.addItems(array);
  return longer.finish<Array>(*array.type);
}

Array arrayRemove(Context& context, Array array, std::optional<Any> element) {
  return filter(context, array,
                [&](size_t index) { return !equalItems(context.arena, array[index], element); });
}

Fallible<Array> arrayConcat(Context& context, Variadic<Array> arrays) {
  ListBuilder all(context.arena);
  for (int32_t index = 0; index < arrays.size(); ++index) {
    if (all.bytes() + arrays[index].size > list::kMaxBytes) return failListTooLarge(context);
    all.addItems(arrays[index]);
  }
  return all.finish<Array>(*arrays[0].type);
}

Array arrayDistinct(Context& context, Array array) {
  ItemIndex seen(context.arena, array);
  return filter(context, array, [&](size_t index) { return seen.insert(index) == index; });
}

Fallible<Array> arrayUnion(Context& context, Array left, Array right) {
  if (!fitsWith(left, right.any())) return failListTooLarge(context);
  ListBuilder both(context.arena);
  both.addItems(left);
  both.addItems(right);
  return arrayDistinct(context, both.finish<Array>(*left.type));
}

Array arrayIntersect(Context& context, Array left, Array right) {
  return distinctWhere(context, left, right, true);
}

Array arrayExcept(Context& context, Array left, Array right) {
  return distinctWhere(context, left, right, false);
}

Array arrayReverse(Context& context, Array array) {
  ListBuilder reversed(context.arena);
  for (size_t index = array.count(); index > 0; --index) reversed.add(array[index - 1]);
  return reversed.finish<Array>(*array.type);
}

Array arraySlice(Context& context, Array array, int64_t first, int64_t last) {
  const auto count = static_cast<int64_t>(array.count());
  const auto fromFront = [&](int64_t position) {
    if (position < 0) position += count + 1;
    return position == 0 ? 1 : position;
  };
  ListBuilder slice(context.arena);
  slice.addItems(array, std::max<int64_t>(fromFront(first), 1) - 1,
                 std::clamp<int64_t>(fromFront(last), 0, count));
  return slice.finish<Array>(*array.type);
}

Array arraySort(Context& context, Array array, bool ascending, bool nullsFirst) {
  ListBuilder sorted(context.arena);
  visitKind(array.type->child(0).kind, [&]<class T>(std::type_identity<T>) {
    // The everyday types are sorted as themselves. One general sort serves the others.
    using Sorted = std::conditional_t<OneOf<T, int32_t, int64_t, double, String>, T, Any>;
    const std::span<Sorted> room = context.arena.allocate<Sorted>(array.count());
    size_t present = 0;
    for (size_t index = 0; index < room.size(); ++index) {
      if (const std::optional<Any> element = array[index]) room[present++] = element->as<Sorted>();
    }
    addInOrder(sorted, room.first(present), room.size() - present, ascending, nullsFirst);
  });
  return sorted.finish<Array>(*array.type);
}

std::optional<Any> arrayMin(Array array) { return extreme<false>(array); }

std::optional<Any> arrayMax(Array array) { return extreme<true>(array); }

Fallible<String> arrayJoin(Context& context, Array texts, String separator) {
  return join(context, texts, separator, std::nullopt);
}

Fallible<String> arrayJoin(Context& context, Array texts, String separator, String forNull) {
  return join(context, texts, separator, forNull.view());
}

}  // namespace headrace::rt
