// Family: Binary and hashes
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/declare.h"

namespace headrace::rt {

class Charset {
 public:
  explicit Charset(std::string_view name);

  const std::string& fault() const { return fault_; }
  bool isUtf8() const { return kind_ == Kind::Utf8; }
  Fallible<Bytes> encode(Context& context, String text) const;
  Fallible<String> decode(Context& context, Bytes bytes) const;

 private:
  enum class Kind : uint8_t { Ascii, Latin1, Utf8, Utf16, Utf16BigEndian, Utf16LittleEndian };

  char* decodeUtf16(char* out, std::string_view bytes) const;

  Kind kind_ = Kind::Utf8;
  std::string fault_;
};

/// The text's bytes in 'US-ASCII', 'ISO-8859-1', 'UTF-8', 'UTF-16BE', 'UTF-16LE' or 'UTF-16'. A character
/// that the set lacks becomes '?'.
HEADRACE_SCALAR(Names("ENCODE"), Example("ENCODE('né', 'ISO-8859-1')", "x'6ee9'"))
inline Fallible<Bytes> encodeText(Context& context, String text, Prepared<Charset> charset) {
  return charset->encode(context, text);
}

/// Reads bytes in one of the character sets of ENCODE. Those that spell no character become U+FFFD.
HEADRACE_SCALAR(Names("DECODE"), Example("DECODE(x'006e00e9', 'UTF-16BE')", "né"))
inline Fallible<String> decodeText(Context& context, Bytes bytes, Prepared<Charset> charset) {
  return charset->decode(context, bytes);
}

Fallible<String> encodeBase64(Context& context, Bytes bytes);
Fallible<String> decodeBase64(Context& context, String digits);

/// The bytes, or a text's UTF-8, in base64.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("TO_BASE64"), Example("TO_BASE64('lock')", "bG9jaw=="))
Fallible<String> toBase64(Context& context, T value) {
  return encodeBase64(context, {value.data, value.size});
}

/// The text whose UTF-8 this base64 spells. The padding may be left out; anything else amiss is an error.
template <OneOf<String, Bytes> T>
HEADRACE_SCALAR(Names("FROM_BASE64"), Example("FROM_BASE64('bG9jaw==')", "lock"))
Fallible<String> fromBase64(Context& context, T digits) {
  return decodeBase64(context, {digits.data, digits.size});
}

/// In hexadecimal. A negative number has all 16 digits of its two's complement.
HEADRACE_SCALAR(Names("HEX"), Example("HEX(255)", "FF"))
String toHex(Context& context, int64_t number);

/// Two hexadecimal digits for each byte of the text's UTF-8.
HEADRACE_SCALAR(Names("HEX"), Example("HEX('né')", "6EC3A9"))
Fallible<String> toHex(Context& context, String text);

/// The bytes that hexadecimal digits spell, or NULL if there is anything else. As in Flink, an odd digit at
/// the start gives a zero byte.
HEADRACE_SCALAR(Names("UNHEX"), Example("UNHEX('C0FFEE')", "x'c0ffee'"))
std::optional<Bytes> fromHex(Context& context, String digits);

/// In binary. A negative number has all 64 digits of its two's complement.
HEADRACE_SCALAR(Names("BIN"), Example("BIN(12)", "1100"))
String toBinary(Context& context, int64_t number);

}  // namespace headrace::rt
