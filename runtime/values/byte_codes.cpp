#include "runtime/values/byte_codes.h"

#include <array>
#include <cstring>

#include "runtime/values/digits.h"

namespace headrace::rt {
namespace {

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The two digits of each twelve bits.
constexpr auto kBase64Pairs = [] {
  std::array<std::array<char, 2>, 1 << 12> pairs{};
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {kBase64Digits[i >> 6], kBase64Digits[i & 63]};
  return pairs;
}();

/// The value of each digit, and -1 for any other byte.
constexpr auto kBase64Values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t value = 0; const char digit : kBase64Digits) values[digit] = value++;
  return values;
}();

void formatThreeBytes(char* out, uint32_t word) {
  const uint32_t bits = __builtin_bswap32(word);
  std::memcpy(out, kBase64Pairs[bits >> 20].data(), 2);
  std::memcpy(out + 2, kBase64Pairs[bits >> 8 & 0xFFF].data(), 2);
}

/// The result is negative if a byte is no digit.
int32_t parseFourDigits(char* out, const char* digits) {
  const auto value = [&](int index) -> int32_t { return kBase64Values[static_cast<uint8_t>(digits[index])]; };
  const int32_t bits = value(0) << 18 | value(1) << 12 | value(2) << 6 | value(3);
  storeWord(out, __builtin_bswap32(bits << 8));
  return bits;
}

}  // namespace

char* formatHex(char* out, Bytes bytes, LetterCase letters) {
  using Vector = uint8_t __attribute__((ext_vector_type(16)));
  const uint8_t pastNine = (letters == LetterCase::Lower ? 'a' : 'A') - '0' - 10;
  for (size_t at = 0; at < bytes.size; at += 8) {
    Vector vector;
    std::memcpy(&vector, bytes.data + at, sizeof(vector));
    const Vector digits = __builtin_shufflevector(vector >> 4, vector & 15, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                                                  5, 21, 6, 22, 7, 23);
    vector = digits + '0' + (__builtin_convertvector(digits > 9, Vector) & pastNine);
    std::memcpy(out + 2 * at, &vector, sizeof(vector));
  }
  return out + 2 * bytes.size;
}

char* formatBytes(char* out, Bytes bytes) {
  *out++ = 'x';
  *out++ = '\'';
  out = formatHex(out, bytes, LetterCase::Lower);
  *out++ = '\'';
  return out;
}

char* formatBase64(char* out, Bytes bytes) {
  size_t at = 0;
  for (; at + 3 <= bytes.size; at += 3, out += 4) formatThreeBytes(out, loadWord(bytes.data + at));
  const size_t rest = bytes.size - at;
  if (rest == 0) return out;
  formatThreeBytes(out, loadWord(bytes.data + at) & firstBytes(rest));
  std::memset(out + rest + 1, '=', 2);
  return out + 4;
}

char* parseBase64(char* out, String text) {
  if (text.size % 4 == 0) text.size -= text.view().ends_with('=') + text.view().ends_with("==");
  int32_t faults = 0;
  size_t at = 0;
  for (; at + 4 <= text.size; at += 4, out += 3) faults |= parseFourDigits(out, text.data + at);
  const size_t rest = text.size - at;
  char last[] = "AAAA";
  std::memcpy(last, text.data + at, rest);
  faults |= parseFourDigits(out, last);
  return faults < 0 || rest == 1 ? nullptr : out + rest * 3 / 4;
}

}  // namespace headrace::rt
