#include "runtime/functions/chance.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdlib>

#include "runtime/prepared.h"
#include "runtime/values/digits.h"

namespace headrace::rt {
namespace {

/// xoshiro256++, seeded by the system once for each thread.
uint64_t randomBits() {
  constinit thread_local std::array<uint64_t, 4> state{};
  auto& [a, b, c, d] = state;
  if ((a | b) == 0) [[unlikely]] {
    arc4random_buf(state.data(), sizeof(state));
  }
  const uint64_t bits = std::rotl(a + d, 23) + a;
  state = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, std::rotl(b ^ d, 45)};
  return bits;
}

Failure failBound(Context& context, int32_t bound) {
  return context.fail(fmt::format("the bound of RAND_INTEGER must be positive, not {}", bound));
}

int64_t wholeNumber(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

}  // namespace

Fallible<int32_t> JavaRandom::nextBelow(Context& context, int32_t bound) {
  if (bound <= 0) return failBound(context, bound);
  const auto count = static_cast<uint32_t>(bound);
  if (std::has_single_bit(count)) return static_cast<int32_t>(uint64_t{count} * nextBits(31) >> 31);
  for (;;) {
    // The last, incomplete run of `count` numbers would favour the low ones.
    const uint32_t bits = nextBits(31);
    if (bits - bits % count + count <= uint32_t{1} << 31) return static_cast<int32_t>(bits % count);
  }
}

RandomSequence::RandomSequence(std::string_view seed) : random(wholeNumber(seed)) {}

template const RandomSequence& prepare<RandomSequence>(Context&, int32_t, String);

double randomFraction() { return static_cast<double>(static_cast<int64_t>(randomBits() >> 11)) * 0x1p-53; }

Fallible<int32_t> randomInteger(Context& context, int32_t bound) {
  if (bound <= 0) return failBound(context, bound);
  return static_cast<int32_t>(UInt128{randomBits()} * static_cast<uint32_t>(bound) >> 64);
}

}  // namespace headrace::rt
