#include "runtime/json/json_syntax.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <bitset>
#include <charconv>
#include <cstring>

namespace headrace::rt {
namespace {

constexpr size_t kMaxDepth = 1000;
constexpr std::string_view kEscaped = "\"\\/bfnrt";
constexpr std::string_view kUnescaped = "\"\\/\b\f\n\r\t";

bool startsWith(const char* at, std::string_view word) {
  return std::memcmp(at, word.data(), word.size()) == 0;
}

JsonStep skipScalar(const char* at) {
  if (*at == '"') return finishJsonString(at + 1);
  if (absl::ascii_isdigit(at[*at == '-'])) return skipJsonNumber(at);
  // The last three are not JSON, but Python writes them.
  for (const std::string_view word : {"null", "true", "false", "NaN", "Infinity", "-Infinity"}) {
    if (startsWith(at, word)) return {at + word.size()};
  }
  return {at, "a value"};
}

uint32_t hexUnit(const char* at) {
  uint32_t unit = 0;
  std::from_chars(at, at + 4, unit, 16);
  return unit;
}

}  // namespace

JsonStep finishJsonString(const char* at) {
  for (;;) {
    const ByteVector<32> bytes(at);
    const uint32_t stops = bytes.equals('"') | bytes.equals('\\') | bytes.equals('\n');
    at += std::countr_zero(stops);
    if (stops == 0) continue;
    if (*at == '"') return {at + 1};
    if (*at == '\n') return {at, "the closing quote of a string"};
    if (at[1] == 'u' && std::all_of(at + 2, at + 6, absl::ascii_isxdigit)) {
      at += 6;
    } else if (kEscaped.find(at[1]) != std::string_view::npos) {
      at += 2;
    } else {
      return {at, "an escape that JSON has, such as \\\\ or \\u00e9"};
    }
  }
}

JsonStep skipJsonNumber(const char* at) {
  const char* digits = at + (*at == '-');
  at = skipDigits(digits);
  if (*digits == '0' && at - digits > 1) return {digits, "a number without leading zeros"};
  if (*at == '.') {
    digits = at + 1;
    at = skipDigits(digits);
  }
  if (at != digits && (*at == 'e' || *at == 'E')) {
    digits = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
    at = skipDigits(digits);
  }
  return {at, at == digits ? "a digit" : nullptr};
}

JsonStep readJsonKey(const char* at, std::string_view& key) {
  at = skipJsonSpace(at);
  if (*at != '"') return {at, "a key in double quotes"};
  const JsonStep closed = finishJsonString(at + 1);
  if (closed.expected != nullptr) return closed;
  key = {at + 1, closed.at - 1};
  at = skipJsonSpace(closed.at);
  return *at == ':' ? JsonStep{skipJsonSpace(at + 1)} : JsonStep{at, "':'"};
}

JsonStep skipJsonValue(const char* at) {
  if (*at != '{' && *at != '[') return skipScalar(at);
  std::bitset<kMaxDepth> isObject;
  size_t depth = 0;
  const auto closer = [&] { return isObject[depth - 1] ? '}' : ']'; };
  for (;;) {
    bool opened = *at == '{' || *at == '[';
    if (opened) {
      if (depth == kMaxDepth) return {at, "at most 1000 levels of nesting"};
      isObject[depth++] = *at++ == '{';
    } else {
      const JsonStep scalar = skipScalar(at);
      if (scalar.expected != nullptr) return scalar;
      at = scalar.at;
    }
    for (at = skipJsonSpace(at); *at == closer(); at = skipJsonSpace(at + 1)) {
      if (--depth == 0) return {at + 1};
      opened = false;
    }
    if (!opened && *at != ',') return {at, isObject[depth - 1] ? "',' or '}'" : "',' or ']'"};
    at = skipJsonSpace(at + !opened);
    if (isObject[depth - 1]) {
      std::string_view key;
      const JsonStep value = readJsonKey(at, key);
      if (value.expected != nullptr) return value;
      at = value.at;
    }
  }
}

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
    uint32_t character = hexUnit(&text[2]);
    text.remove_prefix(6);
    if ((character & 0xFC00) == 0xD800 && text.starts_with("\\u") && (hexUnit(&text[2]) & 0xFC00) == 0xDC00) {
      character = 0x10000 + ((character & 0x3FF) << 10) + (hexUnit(&text[2]) & 0x3FF);
      text.remove_prefix(6);
    }
    // Half of a surrogate pair has no UTF-8; Java writes a question mark for it.
    if (!utf8proc_codepoint_valid(character)) character = '?';
    out += utf8proc_encode_char(character, reinterpret_cast<utf8proc_uint8_t*>(out));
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

char* escapeJson(char* out, std::string_view text) {
  constexpr std::string_view kShortEscapes = "\"\\\b\f\n\r\t";
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    utf8proc_int32_t character = 0;
    if (byte >= 0xF0 && utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                                         text.size() - at, &character) == 4) {
      // Flink writes these as surrogate pairs.
      out = fmt::format_to(out, "\\u{:04X}\\u{:04X}", 0xD800 + ((character - 0x10000) >> 10),
                           0xDC00 + (character & 0x3FF));
      at += 3;
    } else if (byte >= ' ' && byte != '"' && byte != '\\') {
      *out++ = text[at];
    } else if (const size_t known = kShortEscapes.find(text[at]); known != std::string_view::npos) {
      *out++ = '\\';
      *out++ = "\"\\bfnrt"[known];
    } else {
      out = fmt::format_to(out, "\\u{:04X}", byte);
    }
  }
  return out;
}

}  // namespace headrace::rt
