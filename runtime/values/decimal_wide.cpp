#include "runtime/values/decimal_wide.h"

#include <algorithm>
#include <array>
#include <bit>

// The compiler divides integers of this size a bit at a time, so here they are divided a word at a time.
namespace headrace::rt {
namespace {

using Words = std::array<uint64_t, 4>;

constexpr int32_t kWordDigits = 19;
constexpr int32_t kWideDigits = 76;
constexpr auto kWidePowersOfTen = powersOfTen<UInt256, kWideDigits + 1>();

constexpr UInt128 joinWords(uint64_t high, uint64_t low) { return UInt128{high} << 64 | low; }

/// Leaves the quotient in `words`, and gives the rest.
uint64_t divideByWord(Words& words, uint64_t divisor) {
  uint64_t rest = 0;
#pragma unroll
  for (size_t i = words.size(); i-- > 0;) {
    const UInt128 part = joinWords(rest, words[i]);
    words[i] = part < divisor ? 0 : static_cast<uint64_t>(part / divisor);
    rest = static_cast<uint64_t>(part) - words[i] * divisor;
  }
  return rest;
}

/// One step of long division (Knuth's algorithm D): takes in the word `next` and gives a word of the
/// quotient. The divisor has its highest bit set.
uint64_t divideStep(UInt128& rest, uint64_t next, UInt128 divisor) {
  const auto high = static_cast<uint64_t>(divisor >> 64);
  const auto low = static_cast<uint64_t>(divisor);
  // The high word alone gives a guess that is at most two too large.
  auto guess = rest < high ? 0 : rest >> 64 == high ? ~uint64_t{0} : static_cast<uint64_t>(rest / high);
  UInt128 left = rest - UInt128{guess} * high;
  for (; left >> 64 == 0 && UInt128{guess} * low > (left << 64 | next); left += high) --guess;
  rest = (left << 64 | next) - UInt128{guess} * low;
  return guess;
}

}  // namespace

WideQuotient divideWide(UInt256 dividend, UInt128 divisor) {
  auto words = std::bit_cast<Words>(dividend);
  if (divisor >> 64 == 0) {
    const uint64_t rest = divideByWord(words, static_cast<uint64_t>(divisor));
    return {std::bit_cast<UInt256>(words), rest};
  }
  const int shift = std::countl_zero(static_cast<uint64_t>(divisor >> 64));
  const auto shifted = [&](uint64_t word, uint64_t below) {
    return word << shift | below >> 1 >> (63 - shift);
  };
  UInt128 rest = joinWords(shifted(0, words[3]), shifted(words[3], words[2]));
  divisor <<= shift;
  words[3] = 0;
  words[2] = divideStep(rest, shifted(words[2], words[1]), divisor);
  words[1] = divideStep(rest, shifted(words[1], words[0]), divisor);
  words[0] = divideStep(rest, shifted(words[0], 0), divisor);
  return {std::bit_cast<UInt256>(words), rest >> shift};
}

std::optional<UInt256> shiftDigits(UInt256 size, int32_t digits) {
  if (digits == 0 || size == 0) return size;
  if (digits > 0) {
    if (digits > kWideDigits || size >= kWidePowersOfTen[kWideDigits - digits]) return std::nullopt;
    return size * kWidePowersOfTen[digits];
  }
  if (digits < -kWideDigits - 1) return 0;
  // The highest of the digits that go decides the rounding, and it goes last.
  auto words = std::bit_cast<Words>(size);
  bool roundsUp = false;
  for (; digits < 0; digits += kWordDigits) {
    const auto divisor = static_cast<uint64_t>(kPowersOfTen[std::min(-digits, kWordDigits)]);
    roundsUp = divideByWord(words, divisor) >= divisor / 2;
  }
  return std::bit_cast<UInt256>(words) + roundsUp;
}

}  // namespace headrace::rt
