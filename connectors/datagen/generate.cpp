#include "connectors/datagen/generate.h"

#include <charconv>
#include <cstring>

namespace headrace::connectors {
namespace {

// Words 0 and 1 of a row's chance choose its length and whether it is NULL.
constexpr uint64_t kFirstFreeWord = 2;

// Fills whole words, of which the last may reach into the arena's slack.
rt::String fill(const Leaf& leaf, int64_t row, rt::Arena& arena, auto spell) {
  const auto length = static_cast<size_t>(leaf.integer(row));
  char* out = arena.reserve(length);
  for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
    const uint64_t word = spell(leaf.bits(row, kFirstFreeWord + at));
    std::memcpy(out + at, &word, sizeof word);
  }
  return arena.keep(out + length);
}

// The low half of each byte as a hexadecimal digit.
uint64_t hexDigits(uint64_t word) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const uint64_t values = word & (kEachByte * 0xF);
  const uint64_t isLetter = ((values + kEachByte * 6) >> 4) & kEachByte;
  return values + kEachByte * '0' + isLetter * ('a' - '0' - 10);
}

}  // namespace

void DatagenDecoder::begin(const rt::Block& block) { now_ = block.claimedAt; }

__int128 makeUnscaled(const Leaf& leaf, int64_t row, int32_t scale) {
  if (leaf.sequence) {
    __int128 unscaled = leaf.integer(row);
    for (int32_t i = 0; i < scale; ++i) unscaled *= 10;
    return unscaled;
  }
  if (leaf.span >> 64 == 0) return leaf.low + leaf.aboveLow(row);
  const unsigned __int128 chance =
      static_cast<unsigned __int128>(leaf.bits(row)) << 64 | leaf.bits(row, kFirstFreeWord);
  return static_cast<__int128>(leaf.low + chance % (leaf.span + 1));
}

rt::String makeText(const Leaf& leaf, int64_t row, rt::Arena& arena) {
  if (!leaf.sequence) return fill(leaf, row, arena, [](uint64_t word) { return hexDigits(word); });
  constexpr size_t kLongestNumber = 20;
  char* out = arena.reserve(kLongestNumber);
  return arena.keep(std::to_chars(out, out + kLongestNumber, leaf.integer(row)).ptr);
}

rt::Bytes makeBytes(const Leaf& leaf, int64_t row, rt::Arena& arena) {
  const rt::String bytes = fill(leaf, row, arena, [](uint64_t word) { return word; });
  return {bytes.data, bytes.size};
}

}  // namespace headrace::connectors
