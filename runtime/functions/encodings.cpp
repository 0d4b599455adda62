#include "runtime/functions/encodings.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <array>
#include <bit>
#include <utility>

#include "runtime/functions/text_limit.h"
#include "runtime/prepared.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/text.h"
#include "runtime/values/unicode.h"

namespace headrace::rt {
namespace {

constexpr char16_t kByteOrderMark = 0xFEFF;

constexpr auto kHexValues = [] {
  std::array<int8_t, 256> values{};
  for (size_t byte = 0; byte < values.size(); ++byte) values[byte] = hexDigit(static_cast<char>(byte));
  return values;
}();

template <class T>
Fallible<T> keepWithinLimit(Context& context, char* end, std::string_view argument) {
  const String kept = context.arena.keep(end);
  if (kept.size > kMaxTextBytes) return failTooLong(context, argument);
  return T{kept.data, kept.size};
}

}  // namespace

template const Charset& prepare<Charset>(Context&, int32_t, String);

Charset::Charset(std::string_view name) {
  // With the other names that Java has for them.
  static constexpr std::pair<Kind, std::string_view> kNames[] = {
      {Kind::Ascii, " us-ascii ascii us ascii7 646 iso646-us cp367 ibm367 csascii ansi_x3.4-1968 "},
      {Kind::Latin1,
       " iso-8859-1 iso_8859-1 iso_8859_1 iso8859-1 iso8859_1 8859_1 latin1 l1 cp819 ibm819 819 "},
      {Kind::Utf8, " utf-8 utf8 unicode-1-1-utf-8 "},
      {Kind::Utf16, " utf-16 utf16 utf_16 unicode unicodebig "},
      {Kind::Utf16BigEndian, " utf-16be utf_16be x-utf-16be unicodebigunmarked iso-10646-ucs-2 "},
      {Kind::Utf16LittleEndian, " utf-16le utf_16le x-utf-16le unicodelittleunmarked "}};
  const std::string word = ' ' + absl::AsciiStrToLower(std::string(name)) + ' ';
  for (const auto& [kind, names] : kNames) {
    kind_ = kind;
    if (names.find(word) != std::string_view::npos) return;
  }
  fault_ = fmt::format(
      "the character set {} is unknown; there are 'US-ASCII', 'ISO-8859-1', 'UTF-8', 'UTF-16BE', 'UTF-16LE' "
      "and 'UTF-16'",
      quoteForMessage(name));
}

Fallible<Bytes> Charset::encode(Context& context, String text) const {
  if (!fault_.empty()) return context.fail(fault_);
  if (kind_ == Kind::Utf8 || text.size == 0 || (kind_ < Kind::Utf8 && isAscii(text)))
    return Bytes{text.data, text.size};
  char* out = context.arena.reserve(2 * text.size + 2);
  const auto putUnit = [&out, swapped = kind_ != Kind::Utf16LittleEndian](char16_t unit) {
    storeWord(out, swapped ? __builtin_bswap16(unit) : unit);
    out += 2;
  };
  if (kind_ == Kind::Utf16) putUnit(kByteOrderMark);
  for (const char* at = text.data; at < text.end();) {
    const char32_t code = takeCharacter(at);
    if (kind_ > Kind::Utf8) {
      forEachUtf16Unit(code, putUnit);
    } else {
      *out++ = static_cast<char>(code < (kind_ == Kind::Ascii ? 0x80 : 0x100) ? code : '?');
    }
  }
  return keepWithinLimit<Bytes>(context, out, text.view());
}

char* Charset::decodeUtf16(char* out, std::string_view bytes) const {
  const bool marked =
      kind_ == Kind::Utf16 && (bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE"));
  const bool littleEndian = marked ? bytes.front() == '\xFF' : kind_ == Kind::Utf16LittleEndian;
  if (marked) bytes.remove_prefix(2);
  const auto takeUnit = [&]() -> char32_t {
    const auto unit = static_cast<uint16_t>(loadWord(bytes.data()));
    const bool whole = bytes.size() >= 2;
    bytes.remove_prefix(whole ? 2 : bytes.size());
    return !whole ? kReplacementCharacter : littleEndian ? unit : __builtin_bswap16(unit);
  };
  while (!bytes.empty()) {
    char32_t code = takeUnit();
    if (isHighSurrogate(code)) {
      const char32_t low = takeUnit();
      if (isLowSurrogate(low)) code = joinSurrogates(code, low);
    }
    out = putCharacter(out, isSurrogate(code) ? kReplacementCharacter : code);
  }
  return out;
}

Fallible<String> Charset::decode(Context& context, Bytes bytes) const {
  if (!fault_.empty()) return context.fail(fault_);
  if (kind_ == Kind::Utf8) return repairUtf8(context.arena, bytes);
  if (kind_ < Kind::Utf8 && isAscii({bytes.data, bytes.size})) return String{bytes.data, bytes.size};
  char* out = context.arena.reserve(3 * bytes.size);
  if (kind_ > Kind::Utf8)
    return keepWithinLimit<String>(context, decodeUtf16(out, bytes.view()), bytes.view());
  for (const uint8_t byte : bytes.view())
    out = putCharacter(out, byte < 0x80 || kind_ == Kind::Latin1 ? byte : kReplacementCharacter);
  return keepWithinLimit<String>(context, out, bytes.view());
}

Fallible<String> encodeBase64(Context& context, Bytes bytes) {
  if (base64Size(bytes) > kMaxTextBytes) return failTooLong(context, bytes.view());
  return context.arena.keep(formatBase64(context.arena.reserve(base64Size(bytes)), bytes));
}

Fallible<String> decodeBase64(Context& context, String digits) {
  char* end = parseBase64(context.arena.reserve(digits.size), digits);
  if (end == nullptr) return context.fail(fmt::format("{} is not base64", quoteForMessage(digits.view())));
  const String bytes = context.arena.keep(end);
  return repairUtf8(context.arena, {bytes.data, bytes.size});
}

String toHex(Context& context, int64_t number) {
  char bytes[8 + kSlack] = {};
  storeWord(bytes, __builtin_bswap64(number));
  const String digits =
      context.arena.keep(formatHex(context.arena.reserve(16), {bytes, 8}, LetterCase::Upper));
  return textFrom(digits.data + std::countl_zero<uint64_t>(number | 1) / 4, digits);
}

Fallible<String> toHex(Context& context, String text) {
  if (2 * text.size > kMaxTextBytes) return failTooLong(context, text.view());
  return context.arena.keep(
      formatHex(context.arena.reserve(2 * text.size), {text.data, text.size}, LetterCase::Upper));
}

std::optional<Bytes> fromHex(Context& context, String digits) {
  const auto value = [&](size_t at) -> int { return kHexValues[static_cast<uint8_t>(digits.data[at])]; };
  char* out = context.arena.reserve(digits.size / 2 + 1);
  const size_t odd = digits.size % 2;
  int faults = odd == 0 ? 0 : value(0);
  *out = 0;
  out += odd;
  for (size_t at = odd; at < digits.size; at += 2) {
    const int byte = value(at) << 4 | value(at + 1);
    faults |= byte;
    *out++ = static_cast<char>(byte);
  }
  if (faults < 0) return std::nullopt;
  const String bytes = context.arena.keep(out);
  return Bytes{bytes.data, bytes.size};
}

String toBinary(Context& context, int64_t number) {
  const int count = std::bit_width<uint64_t>(number | 1);
  char* out = context.arena.reserve(count);
  uint64_t bits = static_cast<uint64_t>(number) << (64 - count);
  // The product has a copy of the byte in every nine bits, so that each byte ends in another of its bits.
  for (int at = 0; at < count; at += 8, bits <<= 8)
    storeWord(out + at, ((bits >> 56) * 0x8040'2010'0804'0201 >> 7 & eachByte(1)) | kZeros);
  return context.arena.keep(out + count);
}

}  // namespace headrace::rt
