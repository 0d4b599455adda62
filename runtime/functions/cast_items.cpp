#include "runtime/functions/cast_items.h"

#include "base/check.h"
#include "runtime/functions/rows.h"
#include "runtime/values/collection_builder.h"

namespace headrace::rt {
namespace {

Cell cellFor(const TypeInfo& type) {
  return {.precision = type.precision, .scale = type.scale, .type = &type};
}

/// Casts a value that is not NULL, and adds the result to a list. False means that the Context holds an
/// error.
bool addCast(Context& context, Any value, const TypeInfo& type, ListBuilder& list) {
  const TypeInfo& from = *value.type;
  if (from.kind == type.kind && from.precision == type.precision && from.scale == type.scale &&
      !isNested(type.kind)) {
    list.add(value);
    return true;
  }
  Cell cells[] = {cellFor(type), cellFor(from)};
  storeCell(cells[1], value);
  const Stub cast = castStub(runtimeKind(from.kind), runtimeKind(type.kind));
  HEADRACE_CHECK(cast != nullptr);
  if (!cast(&context, cells, 1)) return false;
  if (type.kind == TypeKind::Char || type.kind == TypeKind::Binary) {
    cells[1] = cells[0];
    if (!padStub(runtimeKind(type.kind), runtimeKind(type.kind))(&context, cells, 1)) return false;
  }
  const auto result = loadCell<std::optional<Any>>(cells[0]);
  if (result && list.bytes() + result->size > list::kMaxBytes) {
    failListTooLarge(context);
    return false;
  }
  list.add(result);
  return true;
}

}  // namespace

Fallible<Any> castItems(Context& context, const TypeInfo& type, Any value) {
  const auto from = value.as<List>();
  const List shape{nullptr, 0, &type};
  ListBuilder items(context.arena);
  for (size_t index = 0; index < from.items(); ++index) {
    const std::optional<Any> item = from.item(index);
    if (!item) {
      items.addNull();
    } else if (!addCast(context, *item, shape.itemType(index), items)) {
      return Failure();
    }
  }
  const auto cast = items.finish<Any>(type);
  if (type.kind == TypeKind::Array || type.kind == TypeKind::Row) return cast;
  return withUniqueKeys(context.arena, cast.as<Map>()).any();
}

}  // namespace headrace::rt
