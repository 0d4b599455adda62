#include "runtime/functions/cast_collection.h"

#include "runtime/values/byte_codes.h"
#include "runtime/values/format.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

void addValue(Context& context, TextBuilder& text, std::optional<Any> value, const ValueStyle& style) {
  if (!value) return text.append(style.null);
  const TypeKind kind = value->type->kind;
  if (!isNested(kind)) return style.addScalar(context, text, *value);
  const bool pairs = kind == TypeKind::Map || kind == TypeKind::Multiset;
  const List list = value->as<List>();
  text.append(kind == TypeKind::Row ? style.openRow : pairs ? "{" : "[");
  for (size_t index = 0; index < list.items(); ++index) {
    if (index > 0) pairs&& index % 2 == 1 ? text.append("=") : text.append(", ");
    if (list.type->structured) {
      text.append(list.itemType(index).name());
      text.append("=");
    }
    addValue(context, text, list.item(index), style);
  }
  text.append(kind == TypeKind::Row ? style.closeRow : pairs ? "}" : "]");
}

void addShown(Context& context, TextBuilder& text, Any scalar) {
  visit(scalar, [&]<class T>(T value) {
    if constexpr (OneOf<T, String>) {
      text.append(value.view());
    } else if constexpr (OneOf<T, Bytes>) {
      text.setEnd(formatBytes(text.reserve(formattedSize(value)), value));
    } else if constexpr (OneOf<T, Instant>) {
      text.setEnd(formatValue(text.reserve(kMaxFormattedBytes), context.session.zone.toLocal(value)));
    } else if constexpr (OneOf<T, Months, Millis>) {
      text.setEnd(formatInterval(text.reserve(kMaxFormattedBytes), value));
    } else if constexpr (Formattable<T>) {
      text.setEnd(formatValue(text.reserve(kMaxFormattedBytes), value));
    }
  });
}

void addCast(Context& context, TextBuilder& text, Any scalar) {
  if (!isBinary(scalar.type->kind)) return addShown(context, text, scalar);
  text.append(repairUtf8(context.arena, scalar.as<Bytes>()).view());
}

}  // namespace

String spellValue(Context& context, Any value, const ValueStyle& style) {
  TextBuilder text(context.arena);
  addValue(context, text, value, style);
  return text.text();
}

String showValue(Context& context, Any value) {
  return spellValue(context, value, {"NULL", "(", ")", addShown});
}

String castListToText(Context& context, Any value, ResultType type) {
  const String text = spellValue(context, value, {"NULL", "(", ")", addCast});
  return text.size <= static_cast<size_t>(type.precision) ? text : firstCharacters(text, type.precision);
}

}  // namespace headrace::rt
