#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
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

/// Finds where the plain text of a string stops. One comparison serves several short strings, which spares
/// each the wait for a vector's result.
template <JsonRules Rules>
class JsonStops {
 public:
  [[gnu::always_inline]] const char* next(const char* at) {
    for (;; at = from_ + kBytes) {
      if (reinterpret_cast<uintptr_t>(at) - reinterpret_cast<uintptr_t>(from_) >= kBytes) {
        const ByteVector<kBytes> bytes(from_ = at);
        stops_ = bytes.equals('"') | bytes.equals('\\') |
                 (Rules == JsonRules::Strict ? bytes.below(' ') : bytes.equals('\n'));
      }
      if (const uint64_t ahead = stops_ >> (at - from_)) return at + std::countr_zero(ahead);
    }
  }

 private:
  static constexpr size_t kBytes = 64;

  const char* from_ = nullptr;
  uint64_t stops_ = 0;
};

/// From a place inside a string to just past its closing quote.
template <JsonRules Rules>
[[gnu::always_inline]] inline JsonStep scanJsonString(JsonStops<Rules>& stops, const char* at,
                                                      bool& escaped) {
  for (;;) {
    at = stops.next(at);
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
[[gnu::always_inline]] inline JsonStep scanJsonScalar(JsonStops<Rules>& stops, const char* at,
                                                      bool& escaped) {
  if (*at == '"') return scanJsonString(stops, at + 1, escaped);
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
[[gnu::always_inline]] inline JsonStep scanJsonKey(JsonStops<Rules>& stops, const char* at, JsonKey& key) {
  if (*at != '"') return {at, "a key in double quotes"};
  key.escaped = false;
  const JsonStep closed = scanJsonString(stops, at + 1, key.escaped);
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
  JsonStops<Rules> stops;
  char closer = 0;
  size_t depth = 0;
  for (;;) {
    if (closer == '}') {
      JsonKey key;
      const JsonStep value = scanJsonKey(stops, at, key);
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
      const JsonStep scalar = scanJsonScalar(stops, at, escaped);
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

}  // namespace headrace::rt
