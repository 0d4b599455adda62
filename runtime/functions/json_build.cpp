#include "runtime/functions/json_build.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "base/check.h"
#include "runtime/functions/text_limit.h"
#include "runtime/json/json_number.h"
#include "runtime/json/json_syntax.h"
#include "runtime/json/json_tree.h"
#include "runtime/prepared.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/format.h"
#include "runtime/values/parse.h"
#include "runtime/values/text.h"

namespace headrace::rt {
namespace {

using Kind = JsonNode::Kind;

Failure failTooLarge(Context& context) {
  return context.fail(fmt::format("the JSON would be larger than {} MiB", kMaxTextBytes >> 20));
}

Fallible<String> written(Context& context, const JsonNode& value) {
  if (const std::optional<String> text = writeJson(context.arena, value, kMaxTextBytes)) return *text;
  return failTooLarge(context);
}

JsonNode embedded(std::optional<String> json) {
  return json ? JsonNode{.kind = Kind::Written, .text = *json} : JsonNode();
}

/// Turns SQL values into JSON ones. Its recursion goes by their type.
class Converter {
 public:
  explicit Converter(Arena& arena) : arena_(arena) {}

  JsonNode convert(std::optional<Any> value) {
    if (!value) return {};
    if (value->type->kind == TypeKind::Variant) return embedded(value->as<String>());
    return visit(*value, [&](auto typed) { return nodeOf(typed); });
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

/// Writes an array or object whose values are JSON already.
class Joiner {
 public:
  Joiner(Context& context, JsonOnNull onNull, char opener)
      : context_(context), onNull_(onNull), opener_(opener) {}

  /// `labels` is the most bytes that all the labels have together. False if the result would be too large.
  bool begin(size_t labels, int32_t count, const auto& values) {
    size_t most = labels + 2;
    for (int32_t i = 0; i < count; ++i) most += (values[i] ? values[i]->size : kNull.size()) + 1;
    if (most > kMaxTextBytes) return false;
    begin_ = out_ = context_.arena.reserve(most);
    return true;
  }

  /// Says whether the value counts.
  bool add(String label, std::optional<String> value) {
    if (!value && onNull_ == JsonOnNull::Absent) return false;
    *out_ = ',';
    out_ = copyText(out_ + 1, label);
    out_ = value ? copyText(out_, *value) : std::ranges::copy(kNull, out_).out;
    return true;
  }

  String finish(char closer) {
    *begin_ = opener_;  // in place of the first comma
    out_ += out_ == begin_;
    *out_ = closer;
    return context_.arena.keep(out_ + 1);
  }

 private:
  static constexpr std::string_view kNull = "null";

  Context& context_;
  JsonOnNull onNull_;
  char opener_;
  char* begin_ = nullptr;
  char* out_ = nullptr;
};

std::optional<String> textOf(std::optional<Any> item) {
  return item ? std::optional(item->as<String>()) : std::nullopt;
}

struct Texts {
  Array array;
  std::optional<String> operator[](size_t index) const { return textOf(array[index]); }
};

Fallible<String> arrayOf(Context& context, JsonOnNull onNull, int32_t count, const auto& values) {
  static constexpr char kNoLabel[kSlack] = {};
  Joiner array(context, onNull, '[');
  if (!array.begin(0, count, values)) return failTooLarge(context);
  for (int32_t i = 0; i < count; ++i) array.add({kNoLabel, 0}, values[i]);
  return array.finish(']');
}

enum class RepeatedKeys : bool { Replace, Fail };

/// `memberAt` gives each key, with the JSON of its value.
Fallible<String> objectOf(Context& context, JsonOnNull onNull, RepeatedKeys repeated, size_t size,
                          const auto& memberAt) {
  const std::span<JsonNode> nodes = context.arena.allocate<JsonNode>(size);
  size_t count = 0;
  for (size_t i = 0; i < size; ++i) {
    const auto [key, value] = memberAt(i);
    if (!key) return failNullKey(context);
    nodes[count] = embedded(value);
    nodes[count].key = key->view();
    count += nodes[count].kind != Kind::Null || onNull == JsonOnNull::Null;
  }
  const std::span<JsonNode> members = nodes.first(count);
  if (repeated == RepeatedKeys::Fail) {
    std::ranges::sort(members, {}, &JsonNode::key);
    if (const auto twice = std::ranges::adjacent_find(members, {}, &JsonNode::key); twice != members.end())
      return context.fail(fmt::format("JSON_OBJECTAGG got the key {} twice", quoteForMessage(twice->key)));
  }
  return written(context, jsonObject(context.arena, members));
}

}  // namespace

/// The constant keys of a JSON_OBJECT, quoted and in order.
class JsonKeys {
 public:
  struct Key {
    String label;  // "key":
    int32_t value;
    /// The one before it is the same key, given later.
    bool repeats;
  };

  explicit JsonKeys(Array texts) {
    const auto textOf = [&](int32_t index) { return texts.item(index).value_or(Any{}).view(); };
    std::vector<int32_t> order(texts.count());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](int32_t left, int32_t right) {
      return textOf(left) == textOf(right) ? left > right
                                           : std::is_lt(compareLikeJava(textOf(left), textOf(right)));
    });
    for (const int32_t index : order) {
      const String text{textOf(index).data(), textOf(index).size()};
      char* end = quoteJson(memory_.reserve(quotedJsonSize(text) + 1), text, JsonEscapes::Fewest);
      *end = ':';
      keys.push_back(
          {memory_.keep(end + 1), index, !keys.empty() && textOf(keys.back().value) == text.view()});
      bytes += keys.back().label.size;
    }
  }

  std::vector<Key> keys;
  size_t bytes = 0;

 private:
  Arena memory_;
};

template const JsonKeys& prepare<JsonKeys>(Context&, int32_t, Array);

Fallible<String> jsonString(Context& context, String value) {
  const String quoted =
      context.arena.keep(quoteJson(context.arena.reserve(quotedJsonSize(value)), value, JsonEscapes::Fewest));
  if (quoted.size > kMaxTextBytes) return failTooLarge(context);
  return quoted;
}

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
  return objectOf(context, onNull, RepeatedKeys::Replace, members.size() / 2,
                  [&](int32_t i) { return std::pair(members[2 * i], members[2 * i + 1]); });
}

Fallible<String> joinJsonObject(Context& context, JsonOnNull onNull, Prepared<JsonKeys, 1, Array> keys,
                                Variadic<std::optional<String>> values) {
  Joiner object(context, onNull, '{');
  if (!object.begin(keys->bytes, values.size(), values)) return failTooLarge(context);
  bool isWritten = false;
  for (const JsonKeys::Key& key : keys->keys)
    isWritten = (key.repeats && isWritten) || object.add(key.label, values[key.value]);
  return object.finish('}');
}

Fallible<String> joinJsonArray(Context& context, JsonOnNull onNull, Variadic<std::optional<String>> values) {
  return arrayOf(context, onNull, values.size(), values);
}

Fallible<String> collectJsonArray(Context& context, JsonOnNull onNull, std::optional<Array> values) {
  const Array all = values.value_or(Array{});
  return arrayOf(context, onNull, all.count(), Texts{all});
}

Fallible<String> collectJsonObject(Context& context, JsonOnNull onNull, std::optional<Array> members) {
  const Array all = members.value_or(Array{});
  return objectOf(context, onNull, RepeatedKeys::Fail, all.count(), [&](size_t i) {
    const Row member = all[i]->as<Row>();
    return std::pair(textOf(member[0]), textOf(member[1]));
  });
}

}  // namespace headrace::rt
