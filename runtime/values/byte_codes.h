#pragma once

#include <cstddef>

#include "runtime/values/values.h"

// Bytes as text, and back. Each function writes at `out`, where there must be room for its result and kSlack
// more, and returns the end of what it wrote.
namespace headrace::rt {

enum class LetterCase : uint8_t { Lower, Upper };

/// The value of a hexadecimal digit, or -1.
constexpr int hexDigit(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  const char letter = static_cast<char>(character | 0x20);
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/// Two digits for each byte.
char* formatHex(char* out, Bytes bytes, LetterCase letters);

constexpr size_t formattedSize(Bytes bytes) { return 2 * bytes.size + 3; }
/// As a result shows bytes: x'6b69'.
char* formatBytes(char* out, Bytes bytes);

constexpr size_t base64Size(Bytes bytes) { return (bytes.size + 2) / 3 * 4; }
/// On one line, with its padding.
char* formatBase64(char* out, Bytes bytes);
/// Writes no more than `text.size` bytes. Gives null unless the text is base64, with all its padding or none.
char* parseBase64(char* out, String text);

}  // namespace headrace::rt
