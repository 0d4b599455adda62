#include "runtime/functions/json_build.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/check.h"
#include "runtime/functions/text_limit.h"
#include "runtime/json/json_number.h"
#include "runtime/json/json_syntax.h"
#include "runtime/json/json_tree.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/format.h"
#include "runtime/values/parse.h"

namespace headrace::rt {
namespace {

using Kind = JsonNode::Kind;

Fallible<String> written(Context& context, const JsonNode& value) {
  if (const std::optional<String> text = writeJson(context.arena, value, kMaxTextBytes)) return *text;
  return context.fail(fmt::format("the JSON would be larger than {} MiB", kMaxTextBytes >> 20));
}

JsonNode embedded(std::optional<String> json) {
  return json ? JsonNode{.kind = Kind::Written, .text = *json} : JsonNode();
}

/// Turns SQL values into JSON ones. Its recursion goes by their type.
class Converter {
 public:
  explicit Converter(Arena& arena) : arena_(arena) {}

  JsonNode convert(std::optional<Any> value) {
    return value ? visit(*value, [&](auto typed) { return nodeOf(typed); }) : JsonNode();
  }
  bool metNullKey() const { return metNullKey_; }

 private:
  template <class T>
  String format(T value) {
    return arena_.keep(formatValue(arena_.reserve(kMaxFormattedBytes), value));
  }

  JsonNode nodeOf(bool value) {
    return {.kind = Kind::Boolean, .text = arena_.copy(value ? "true" : "false")};
  }
  static JsonNode nodeOf(String text) { return {.kind = Kind::String, .text = text}; }

  JsonNode nodeOf(Bytes bytes) {
    return nodeOf(arena_.keep(formatBase64(arena_.reserve(base64Size(bytes)), bytes)));
  }

  template <Number T>
  JsonNode nodeOf(T value) {
    if constexpr (Integer<T>) {
      return {.kind = Kind::Number, .text = format(value)};
    } else if constexpr (Floating<T>) {
      const String text = format(double{value});
      return std::isfinite(value) ? JsonNode{.kind = Kind::Number, .text = canonicalJsonNumber(arena_, text)}
                                  : nodeOf(text);
    } else {
      return {.kind = Kind::Number, .text = canonicalJsonNumber(arena_, format(value))};
    }
  }

  template <OneOf<Timestamp, Instant> T>
  JsonNode nodeOf(T value) {
    char* begin = arena_.reserve(kMaxFormattedBytes);
    char* end = formatTimestampTrimmed(begin, {value.millis, value.nanos, value.precision});
    std::replace(begin, end, ' ', 'T');
    *end = 'Z';
    return nodeOf(arena_.keep(end + OneOf<T, Instant>));
  }

  template <Nested T>
  JsonNode nodeOf(T list) {
    const std::span<JsonNode> items = arena_.allocate<JsonNode>(list.count());
    for (size_t i = 0; i < items.size(); ++i) {
      if constexpr (OneOf<T, Map, Multiset>) {
        items[i] = convert(list.value(i));
        const std::optional<Any> key = list.key(i);
        if (key) items[i].key = key->view();
        metNullKey_ = metNullKey_ || !key;
      } else {
        items[i] = convert(list[i]);
        if constexpr (OneOf<T, Row>) items[i].key = arena_.copy(list.type->child(i).name()).view();
      }
    }
    return OneOf<T, Array> ? jsonArray(items) : jsonObject(arena_, items);
  }

  template <OneOf<Date, Time, Months, Millis> T>
  static JsonNode nodeOf(T /*value*/) {
    internalError("the binder refuses a type that has no JSON");
  }

  Arena& arena_;
  bool metNullKey_ = false;
};

Failure failNullKey(Context& context) { return context.fail("the key of a JSON object cannot be NULL"); }

}  // namespace

Fallible<String> jsonString(Context& context, Any value) {
  Converter converter(context.arena);
  const JsonNode node = converter.convert(value);
  if (converter.metNullKey()) return failNullKey(context);
  if (node.kind == Kind::Number || node.kind == Kind::Boolean) return node.text;
  return written(context, node);
}

Fallible<String> jsonQuote(Context& context, String text) {
  char* out = context.arena.reserve(quotedJsonSize(text));
  const String quoted = context.arena.keep(quoteJson(out, text, JsonEscapes::AllButAscii));
  if (quoted.size > kMaxTextBytes) return failTooLong(context, text.view());
  return quoted;
}

Fallible<std::optional<String>> normalJson(Context& context, String text) {
  const String trimmed = withoutBlanks(text);
  if (trimmed.size == 0) return std::nullopt;
  JsonNode value;
  if (const char* expected = parseJson(context.arena, trimmed, value)) {
    return context.fail(
        fmt::format("{} is not valid JSON: expected {}", quoteForMessage(text.view()), expected));
  }
  if (const std::optional<String> normal = writeJson(context.arena, value, kMaxTextBytes)) return normal;
  return failTooLong(context, text.view());
}

Fallible<String> joinJsonObject(Context& context, JsonOnNull onNull,
                                Variadic<std::optional<String>> members) {
  const std::span<JsonNode> nodes = context.arena.allocate<JsonNode>(members.size() / 2);
  size_t count = 0;
  for (int32_t i = 0; i + 1 < members.size(); i += 2) {
    const std::optional<String> key = members[i];
    if (!key) return failNullKey(context);
    nodes[count] = embedded(members[i + 1]);
    nodes[count].key = key->view();
    count += nodes[count].kind != Kind::Null || onNull == JsonOnNull::Null;
  }
  return written(context, jsonObject(context.arena, nodes.first(count)));
}

Fallible<String> joinJsonArray(Context& context, JsonOnNull onNull, Variadic<std::optional<String>> values) {
  const std::span<JsonNode> nodes = context.arena.allocate<JsonNode>(values.size());
  size_t count = 0;
  for (int32_t i = 0; i < values.size(); ++i) {
    nodes[count] = embedded(values[i]);
    count += nodes[count].kind != Kind::Null || onNull == JsonOnNull::Null;
  }
  return written(context, jsonArray(nodes.first(count)));
}

}  // namespace headrace::rt
