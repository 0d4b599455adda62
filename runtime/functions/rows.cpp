#include "runtime/functions/rows.h"

#include "runtime/values/collection_builder.h"

namespace headrace::rt {

Fallible<Any> makeList(Context& context, const TypeInfo& type, Variadic<std::optional<Any>> items) {
  ListBuilder list(context.arena);
  for (int32_t index = 0; index < items.size(); ++index) {
    const std::optional<Any> item = items[index];
    if (item && list.bytes() + item->size > list::kMaxBytes) return failListTooLarge(context);
    list.add(item);
  }
  return list.finish<Any>(type);
}

Failure failListTooLarge(Context& context) {
  return context.fail("an ARRAY, MAP or ROW cannot be larger than 1 GiB");
}

}  // namespace headrace::rt
