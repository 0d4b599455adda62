#pragma once

#include "runtime/declare.h"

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

/// For a result past list::kMaxBytes.
[[gnu::cold]] Failure failListTooLarge(Context& context);

}  // namespace headrace::rt
