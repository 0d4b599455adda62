#pragma once

#include <array>
#include <bit>
#include <cctype>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "runtime/json/json_syntax.h"

// Everything here is inlined, so that it takes on the vectors of its caller: see cpu_levels.h.
namespace headrace::rt {

constexpr size_t kMaxJsonDepth = 1000;

enum class JsonRules : uint8_t {
  /// Of the format. Strings may hold control characters but for a line feed, and NaN and Infinity are
  /// numbers.
  Lenient,
  /// Of the functions. A zero byte is enough to end the text.
  Strict,
};

/// From a backslash to the end of its escape, or null.
const char* skipJsonEscape(const char* at);

/// From a place inside a string to just past its closing quote.
template <JsonRules Rules>
[[gnu::always_inline]] inline JsonStep scanJsonString(const char* at, bool& escaped) {
  for (;;) {
    const ByteVector<32> bytes(at);
    const uint32_t stops = bytes.equals('"') | bytes.equals('\\') |
                           (Rules == JsonRules::Strict ? bytes.below(' ') : bytes.equals('\n'));
    at += std::countr_zero(stops);
    if (stops == 0) continue;
    if (*at == '"') [[likely]] {
      return {at + 1};
    }
    if (*at != '\\') return {at, "the closing quote of a string"};
    const char* next = skipJsonEscape(at);
    if (next == nullptr) return {at, R"(an escape that JSON has, such as \\ or \u00e9)"};
    at = next;
    escaped = true;
  }
}

constexpr bool isJsonDigit(char byte) { return byte >= '0' && byte <= '9'; }

template <JsonRules Rules>
[[gnu::always_inline]] inline JsonStep scanJsonNumber(const char* at) {
  const char* digits = at + (*at == '-');
  at = skipDigits(digits);
  if (*digits == '0' && at - digits > 1) return {digits, "a number without leading zeros"};
  if (*at == '.') {
    digits = at + 1;
    at = skipDigits(digits);
  }
  if (at != digits && (*at | 0x20) == 'e') {
    digits = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
    at = skipDigits(digits);
    if (Rules == JsonRules::Strict && at - digits > 9) return {digits, "an exponent of at most nine digits"};
  }
  return {at, at == digits ? "a digit" : nullptr};
}

template <JsonRules Rules>
[[gnu::always_inline]] inline JsonStep scanJsonScalar(const char* at, bool& escaped) {
  if (*at == '"') return scanJsonString<Rules>(at + 1, escaped);
  if (isJsonDigit(*at) || (*at == '-' && isJsonDigit(at[1]))) return scanJsonNumber<Rules>(at);
  constexpr std::string_view kWords[] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};
#pragma unroll
  for (size_t i = 0; i < (Rules == JsonRules::Strict ? 3 : std::size(kWords)); ++i) {
    if (std::memcmp(at, kWords[i].data(), kWords[i].size()) == 0) return {at + kWords[i].size()};
  }
  return {at, "a value"};
}

/// What stands between the quotes of a string.
struct JsonKey {
  std::string_view text;
  bool escaped = false;
};

/// From a key to the start of its value.
template <JsonRules Rules>
[[gnu::always_inline]] inline JsonStep scanJsonKey(const char* at, JsonKey& key) {
  if (*at != '"') return {at, "a key in double quotes"};
  key.escaped = false;
  const JsonStep closed = scanJsonString<Rules>(at + 1, key.escaped);
  if (closed.expected != nullptr) return closed;
  key.text = {at + 1, closed.at - 1};
  at = skipJsonSpace(closed.at);
  return *at == ':' ? JsonStep{skipJsonSpace(at + 1)} : JsonStep{at, "':'"};
}

/// What scanJson tells. A value's depth is the count of arrays and objects around it.
struct JsonVisitor {
  /// A value begins at `at`. Outside an object, its key is null.
  void enter(size_t /*depth*/, const JsonKey* /*key*/, const char* /*at*/) {}
  /// It ends before `at`. If it is a string, it may have had escapes.
  void leave(size_t /*depth*/, bool /*escaped*/, const char* /*at*/) {}
};

/// Checks the value that begins at `at` throughout.
template <JsonRules Rules, class Visitor>
[[gnu::always_inline]] inline JsonStep scanJson(const char* at, Visitor& visitor) {
  std::array<char, kMaxJsonDepth> outerClosers;
  char closer = 0;
  size_t depth = 0;
  for (;;) {
    if (closer == '}') {
      JsonKey key;
      const JsonStep value = scanJsonKey<Rules>(at, key);
      if (value.expected != nullptr) return value;
      at = value.at;
      visitor.enter(depth, &key, at);
    } else {
      visitor.enter(depth, nullptr, at);
    }
    if (*at == '{' || *at == '[') {
      if (depth == kMaxJsonDepth) return {at, "at most 1000 levels of nesting"};
      outerClosers[depth++] = closer;
      closer = *at == '{' ? '}' : ']';
      at = skipJsonSpace(at + 1);
      if (*at != closer) continue;
    } else {
      bool escaped = false;
      const JsonStep scalar = scanJsonScalar<Rules>(at, escaped);
      if (scalar.expected != nullptr) return scalar;
      visitor.leave(depth, escaped, scalar.at);
      if (depth == 0) return scalar;
      at = skipJsonSpace(scalar.at);
    }
    for (; *at != ','; at = skipJsonSpace(at)) {
      if (*at != closer) return {at, closer == '}' ? "',' or '}'" : "',' or ']'"};
      closer = outerClosers[--depth];
      visitor.leave(depth, false, ++at);
      if (depth == 0) return {at};
    }
    at = skipJsonSpace(at + 1);
  }
}

/// Scans a function's argument, or rather a copy of it that stays in the arena. Gives what was expected where
/// it is broken, or null. As in Flink, what follows the first value is not read.
template <class Visitor>
[[gnu::always_inline]] inline const char* scanJsonText(Arena& arena, String text, Visitor& visitor) {
  char* copy = arena.reserve(text.size + 1);
  std::memcpy(copy, text.data, text.size);
  copy[text.size] = 0;
  arena.keep(copy + text.size + 1);
  const char* begin = skipJsonSpace(copy);
  const auto [end, expected] = scanJson<JsonRules::Strict>(begin, visitor);
  if (expected != nullptr || *begin == '{' || *begin == '[' || *begin == '"') return expected;
  const bool wordEnds = *begin > '9' && std::ispunct(static_cast<uint8_t>(*end)) != 0;
  return end == copy + text.size || skipJsonSpace(end) != end || wordEnds ? nullptr
                                                                          : "a space after the value";
}

}  // namespace headrace::rt
