#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// Eight bytes at a time, in one word. The first byte of a text is the word's lowest.
namespace headrace::rt {

static_assert(std::endian::native == std::endian::little);

using Int128 = __int128;
using UInt128 = unsigned __int128;

constexpr uint64_t eachByte(uint8_t byte) { return 0x0101'0101'0101'0101 * uint64_t{byte}; }

constexpr uint64_t kHighBits = eachByte(0x80);
/// Turns digits into their characters, and back.
constexpr uint64_t kZeros = eachByte('0');
/// Adding it carries each byte that is above 9 into its high bit.
constexpr uint64_t kAboveNine = eachByte(0x80 - 10);
constexpr uint64_t kEightDigits = 100'000'000;

inline uint64_t loadWord(const char* bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

inline void storeWord(char* out, uint64_t word) { std::memcpy(out, &word, sizeof(word)); }

/// Covers the first `count` bytes of a word, from none to all eight.
constexpr uint64_t firstBytes(size_t count) { return (uint64_t{1} << (4 * count) << (4 * count)) - 1; }

/// The digits of the 1 to 8 characters at `text`, after as many zeros as fill the word.
inline uint64_t loadDigits(const char* text, size_t count) {
  return (loadWord(text) ^ kZeros) << (64 - 8 * count);
}

/// Has the high bit of each byte that is above 9.
constexpr uint64_t nonDigits(uint64_t digits) { return ((digits + kAboveNine) | digits) & kHighBits; }

/// The number that eight digits spell. Each step joins neighbours: into pairs, fours, then all eight.
constexpr uint32_t joinDigits(uint64_t digits) {
  const uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00FF'00FF'00FF'00FF;
  const uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000'FFFF'0000'FFFF;
  return fours * (uint64_t{10'000} << 32 | 1) >> 32;
}

/// Splits every number below 100 in `pairs` into its byte and the next. `lanes` has 0x0F where they are.
constexpr uint64_t splitPairs(uint64_t pairs, uint64_t lanes) {
  const uint64_t tens = (pairs * 103 >> 10) & lanes;
  return tens | (pairs - 10 * tens) << 8;
}

/// The eight digits of a number below kEightDigits.
constexpr uint64_t splitDigits(uint32_t number) {
  const uint64_t fours = number / 10'000 | uint64_t{number % 10'000} << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007F'0000'007F;
  return splitPairs(hundreds | (fours - 100 * hundreds) << 16, 0x000F'000F'000F'000F);
}

template <class T, size_t Count>
constexpr std::array<T, Count> powersOfTen() {
  std::array<T, Count> powers{1};
  for (size_t i = 1; i < Count; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}

inline constexpr auto kPowersOfTen = powersOfTen<Int128, 39>();
/// All that a double holds exactly.
inline constexpr auto kDoublePowersOfTen = powersOfTen<double, 23>();

}  // namespace headrace::rt
