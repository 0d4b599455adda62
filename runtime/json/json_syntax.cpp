#include "runtime/json/json_syntax.h"

#include <algorithm>

#include "runtime/json/json_scan.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/cpu_levels.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

constexpr std::string_view kEscaped = "\"\\/bfnrt";
constexpr std::string_view kUnescaped = "\"\\/\b\f\n\r\t";

char32_t hexUnit(const char* at) {
  return hexDigit(at[0]) << 12 | hexDigit(at[1]) << 8 | hexDigit(at[2]) << 4 | hexDigit(at[3]);
}

[[gnu::always_inline]] inline JsonStep skipValue(const char* at) {
  JsonVisitor nobody;
  return scanJson<JsonRules::Lenient>(at, nobody);
}

}  // namespace

const char* skipJsonEscape(const char* at) {
  if (at[1] != 'u') return std::ranges::count(kEscaped, at[1]) != 0 ? at + 2 : nullptr;
  return std::all_of(at + 2, at + 6, [](char digit) { return hexDigit(digit) >= 0; }) ? at + 6 : nullptr;
}

JsonStep finishJsonString(const char* at) {
  bool escaped = false;
  JsonStops<JsonRules::Lenient> stops;
  return scanJsonString(stops, at, escaped);
}

JsonStep readJsonKey(const char* at, std::string_view& key) {
  JsonKey read{key};
  JsonStops<JsonRules::Lenient> stops;
  const JsonStep value = scanJsonKey(stops, skipJsonSpace(at), read);
  key = read.text;
  return value;
}

JsonStep skipJsonValue(const char* at) { return withBestVectors<skipValue>(at); }

String unescapeJson(std::string_view text, Arena& arena) {
  char* out = arena.reserve(text.size());
  for (size_t escape = 0; (escape = text.find('\\')) != std::string_view::npos;) {
    out += text.copy(out, escape);
    text.remove_prefix(escape);
    if (text[1] != 'u') {
      *out++ = kUnescaped[kEscaped.find(text[1])];
      text.remove_prefix(2);
      continue;
    }
    char32_t character = hexUnit(&text[2]);
    text.remove_prefix(6);
    if (isHighSurrogate(character) && text.starts_with("\\u") && isLowSurrogate(hexUnit(&text[2]))) {
      character = joinSurrogates(character, hexUnit(&text[2]));
      text.remove_prefix(6);
    }
    // Half of a surrogate pair has no UTF-8; Java writes a question mark for it.
    out = putCharacter(out, isSurrogate(character) ? '?' : character);
  }
  return arena.keep(out + text.copy(out, text.size()));
}

String compactJson(std::string_view text, Arena& arena) {
  char* out = arena.reserve(text.size());
  for (const char* at = text.data(); at < text.data() + text.size(); at = skipJsonSpace(at)) {
    const char* end = *at == '"' ? finishJsonString(at + 1).at : at + 1;
    out = std::copy(at, end, out);
    at = end;
  }
  return arena.keep(out);
}

char* escapeJson(char* out, std::string_view text, JsonEscapes escapes) {
  const bool ascii = escapes == JsonEscapes::AllButAscii;
  const char* hex = ascii ? "0123456789abcdef" : "0123456789ABCDEF";
  const uint8_t firstEscaped = ascii ? 0x80 : escapes == JsonEscapes::Pairs ? 0xF0 : 0xFF;
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    const auto byte = static_cast<uint8_t>(*at);
    const bool isPlain = byte >= ' ' && byte != '"' && byte != '\\' && (byte != '/' || !ascii);
    if (isPlain && (byte < firstEscaped || at + characterSize(*at) > end)) {
      *out++ = *at++;
    } else if (const auto* known = std::ranges::find(kUnescaped, *at); known != kUnescaped.end()) {
      *out++ = '\\';
      *out++ = kEscaped[known - kUnescaped.begin()];
      ++at;
    } else {
      forEachUtf16Unit(takeCharacter(at), [&](char16_t unit) {
        out = std::copy_n("\\u", 2, out);
        for (int shift = 12; shift >= 0; shift -= 4) *out++ = hex[unit >> shift & 0xF];
      });
    }
  }
  return out;
}

char* quoteJson(char* out, String text, JsonEscapes escapes) {
  // Two functions, because choosing between masks of 32 bytes takes SSE2 a byte at a time.
  const auto always = [](const ByteVector<32>& bytes) {
    return bytes.below(' ') | bytes.equals('"') | bytes.equals('\\');
  };
  const auto atMost = [&](const ByteVector<32>& bytes) {
    return always(bytes) | bytes.equals('/') | bytes.nonAscii();
  };
  *out++ = '"';
  const bool special = escapes == JsonEscapes::Fewest ? copyAndFind(out, text.data, text.size, always)
                                                      : copyAndFind(out, text.data, text.size, atMost);
  out = special ? escapeJson(out, text.view(), escapes) : out + text.size;
  *out = '"';
  return out + 1;
}

}  // namespace headrace::rt
