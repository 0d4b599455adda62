#pragma once

#include <new>

#include "runtime/declare.h"
#include "runtime/values/collection_builder.h"

// How generated code makes lists and takes them apart.
namespace headrace::rt {

/// An ARRAY of these elements, or a boxed ROW of these fields.
HEADRACE_SCALAR(Names("$LIST"), Returns::Given)
Fallible<Any> makeList(Context& context, const TypeInfo& type, Variadic<std::optional<Any>> items);

/// An item that the list is known to have, counted from 0.
HEADRACE_SCALAR(Names("$ITEM"), Returns::Given)
inline std::optional<Any> listItem(const TypeInfo& type, Bytes list, int32_t index) {
  return List{list.data, list.size, nullptr}.item(index, type);
}

HEADRACE_INTRINSIC inline size_t listItemCount(const char* list, size_t size) {
  return list::count({list, size});
}

/// For a result past list::kMaxBytes.
[[gnu::cold]] Failure failListTooLarge(Context& context);

/// These make a list whose length is known only at run time. `room` has the size of a ListBuilder.
HEADRACE_INTRINSIC inline void startList(Context& context, char* room) {
  new (room) ListBuilder(context.arena);
}

HEADRACE_SCALAR(Names("$ADD_ITEM"))
inline Fallible<bool> addListItem(Context& context, ListBuilder& items, std::optional<Any> item) {
  items.add(item);
  if (items.bytes() > list::kMaxBytes) return failListTooLarge(context);
  return true;
}

HEADRACE_SCALAR(Names("$FINISH_LIST"), Returns::Given)
inline Any finishList(const TypeInfo& type, ListBuilder& items) { return items.finish<Any>(type); }

}  // namespace headrace::rt
