#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "runtime/arena.h"
#include "runtime/values/byte_vector.h"

// JSON's tokens. The text ends in a line feed and then zeros, at which every routine stops by itself.
namespace headrace::rt {

/// Where a token ends or, with `expected`, where and how it is broken.
struct JsonStep {
  const char* at;
  const char* expected = nullptr;
};

inline const char* skipJsonSpace(const char* at) {
  while (static_cast<uint8_t>(*at) <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
      [[unlikely]] {
    ++at;
  }
  return at;
}

[[gnu::always_inline]] inline const char* skipDigits(const char* at) {
  for (;; at += 32) {
    if (const uint32_t others = ~ByteVector<32>(at).digits()) return at + std::countr_zero(others);
  }
}

/// The first quote, backslash, control character or byte beyond ASCII.
[[gnu::always_inline]] inline const char* skipPlainText(const char* at) {
  for (;; at += 32) {
    const ByteVector<32> bytes(at);
    const uint32_t stops = bytes.equals('"') | bytes.equals('\\') | bytes.below(' ') | bytes.nonAscii();
    if (stops != 0) return at + std::countr_zero(stops);
  }
}

/// From a backslash to the end of its escape, or null.
const char* skipJsonEscape(const char* at);
/// From a place inside a string to just past its closing quote.
JsonStep finishJsonString(const char* at);
/// Any value, which is checked throughout.
JsonStep skipJsonValue(const char* at);
/// From before a key to the start of its value. `key` is left as it stands between the quotes.
JsonStep readJsonKey(const char* at, std::string_view& key);

/// The inside of a string that has been checked, with its escapes undone.
String unescapeJson(std::string_view text, Arena& arena);
/// A value that has been checked, without the space between its tokens.
String compactJson(std::string_view text, Arena& arena);

/// Flink has three ways to write a string.
enum class JsonEscapes : uint8_t {
  Fewest,       // quotes, backslashes and control characters: most functions
  Pairs,        // also what takes two units in UTF-16: the format
  AllButAscii,  // also slashes, and in lower case: JSON_QUOTE
};

/// Writes the inside of a string, at most six bytes for each of `text`.
char* escapeJson(char* out, std::string_view text, JsonEscapes escapes = JsonEscapes::Pairs);

constexpr size_t quotedJsonSize(String text) { return 6 * text.size + 2; }
/// Writes a whole string, in at most quotedJsonSize bytes.
char* quoteJson(char* out, String text, JsonEscapes escapes);

}  // namespace headrace::rt
