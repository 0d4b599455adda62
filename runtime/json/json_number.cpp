#include "runtime/json/json_number.h"

#include <algorithm>
#include <cstdint>

#include "runtime/values/format.h"

namespace headrace::rt {
namespace {

struct NumberParts {
  /// From the first digit that is not zero, or the last of a zero. There may be a point among them.
  std::string_view digits;
  /// The power of ten of the first of them.
  int64_t exponent = 0;
  int sign = 0;

  explicit NumberParts(std::string_view text) {
    const auto* mark = std::ranges::find_if(text, [](char byte) { return (byte | 0x20) == 'e'; });
    constexpr int64_t kBeyondAnyText = int64_t{1} << 50;
    for (const char digit : std::string_view(mark, text.end())) {
      if (digit >= '0' && digit <= '9') exponent = std::min(exponent * 10 + (digit - '0'), kBeyondAnyText);
    }
    if (mark != text.end() && mark[1] == '-') exponent = -exponent;
    const auto* point = std::find(text.begin(), mark, '.');
    const auto* first = std::find_if(text.begin(), mark - 1, [](char byte) { return byte > '0'; });
    digits = {first, mark};
    exponent += point - first - (first < point);
    if (*first != '0') sign = text.front() == '-' ? -1 : 1;
  }

  /// Zeros follow the last.
  char takeDigit() {
    if (digits.starts_with('.')) digits.remove_prefix(1);
    if (digits.empty()) return '0';
    const char digit = digits.front();
    digits.remove_prefix(1);
    return digit;
  }
};

}  // namespace

String canonicalJsonNumber(Arena& arena, String number) {
  const std::string_view text = number.view();
  const bool hasExponent = std::ranges::any_of(text, [](char byte) { return byte > '9'; });
  if (!hasExponent && text[text.front() == '-'] != '0') return number;

  NumberParts parts(text);
  const int64_t count = std::ssize(parts.digits) - std::ranges::count(parts.digits, '.');
  const bool isPlain = parts.exponent < count && parts.exponent >= -6;
  const int64_t whole = isPlain ? parts.exponent + 1 : 1;
  char* out = formatSign(arena.reserve(text.size() + kMaxFormattedBytes), parts.sign < 0);
  if (whole <= 0) *out++ = '0';
  for (int64_t place = std::min<int64_t>(whole, 0); place < count; ++place) {
    if (place == whole) *out++ = '.';
    *out++ = place < 0 ? '0' : parts.takeDigit();
  }
  if (isPlain) return arena.keep(out);
  return arena.keep(formatInteger(std::copy_n("E+", parts.exponent < 0 ? 1 : 2, out), parts.exponent));
}

std::strong_ordering compareJsonNumbers(std::string_view left, std::string_view right) {
  NumberParts first(left);
  NumberParts second(right);
  if (first.sign != second.sign || first.sign == 0) return first.sign <=> second.sign;
  std::strong_ordering sizes = first.exponent <=> second.exponent;
  while (std::is_eq(sizes) && !(first.digits.empty() && second.digits.empty())) {
    sizes = first.takeDigit() <=> second.takeDigit();
  }
  return first.sign < 0 ? 0 <=> sizes : sizes;
}

}  // namespace headrace::rt
