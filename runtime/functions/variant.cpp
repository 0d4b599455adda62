#include "runtime/functions/variant.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/functions/text_limit.h"
#include "runtime/json/json_tree.h"
#include "runtime/values/format.h"
#include "runtime/values/parse.h"

namespace headrace::rt {
namespace {

/// Flink holds a number exactly if it has no exponent and fits a DECIMAL, and otherwise as a DOUBLE.
String spellNumber(Arena& arena, String number) {
  std::string_view text = number.view();
  const size_t point = std::min(text.find('.'), text.size());
  const size_t first = std::min(text.find_first_not_of("-0."), text.size());
  const size_t places = text.size() - std::min(point + 1, text.size());
  const size_t digits = text.size() - first - (first < point && places > 0);
  if (text.find_first_of("eE") != std::string_view::npos || std::max(digits, places) > kMaxDigits) {
    const double value = parseFloating<double>(number).value_or(0);
    return arena.keep(formatValue(arena.reserve(kMaxFormattedBytes), value));
  }
  if (digits == 0) return arena.copy("0");
  if (places > 0) text = text.substr(0, text.find_last_not_of('0') + 1);
  return {text.data(), text.size() - text.ends_with('.')};
}

struct Parsed {
  std::optional<Variant> value;
  /// Why there is none.
  const char* expected = nullptr;
};

Parsed parse(Arena& arena, String text, bool allowRepeatedKeys) {
  JsonNode tree;
  JsonReading reading{.spellNumber = spellNumber};
  if (const char* expected = parseJson(arena, text, tree, reading)) return {.expected = expected};
  if (reading.metRepeatedKey && !allowRepeatedKeys)
    return {.expected = "each key of an object once; PARSE_JSON(text, TRUE) takes the last"};
  const std::optional<String> json = writeJson(arena, tree, kMaxTextBytes);
  return json ? Parsed{Variant{json->data, json->size}} : Parsed{.expected = "at most 64 MiB"};
}

}  // namespace

Fallible<Variant> parseVariant(Context& context, String text, std::optional<bool> allowRepeatedKeys) {
  const auto [value, expected] = parse(context.arena, text, allowRepeatedKeys.value_or(false));
  if (value) return *value;
  return context.fail(
      fmt::format("cannot parse {} as JSON: expected {}", quoteForMessage(text.view()), expected));
}

std::optional<Variant> tryParseVariant(Context& context, String text, std::optional<bool> allowRepeatedKeys) {
  return parse(context.arena, text, allowRepeatedKeys.value_or(false)).value;
}

}  // namespace headrace::rt
