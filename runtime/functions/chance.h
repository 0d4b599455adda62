// Family: Mathematics
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/declare.h"

namespace headrace::rt {

/// The numbers of java.util.Random, whose algorithm Java specifies.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_(seed ^ kMultiplier) {}

  double nextDouble() {
    const uint64_t high = nextBits(26);
    return static_cast<double>(static_cast<int64_t>(high << 27 | nextBits(27))) * 0x1p-53;
  }
  Fallible<int32_t> nextBelow(Context& context, int32_t bound);

 private:
  static constexpr uint64_t kMultiplier = 0x5'DEEC'E66D;

  uint32_t nextBits(int count) {
    state_ = state_ * kMultiplier + 11;
    return state_ << 16 >> (64 - count);
  }

  uint64_t state_;
};

/// What a call with a constant seed keeps from one row to the next.
struct RandomSequence {
  explicit RandomSequence(std::string_view seed);

  mutable JavaRandom random;
};

/// A random number from 0 up to, but not including, 1.
HEADRACE_SCALAR(Names("RAND"), Effects::Volatile, Example("FLOOR(RAND())", "0.0"))
double randomFraction();

/// With a constant seed, the next number of java.util.Random's sequence for it; the job then runs on one
/// thread. With any other, the first number for each row's seed.
HEADRACE_SCALAR(Names("RAND"), Example("RAND(11)", "0.7303407149712222"))
inline double randomFraction(int32_t seed) { return JavaRandom(seed).nextDouble(); }

HEADRACE_SCALAR(Names("$NEXT_RAND"), Effects::Sequential)
inline double nextFraction(Prepared<RandomSequence> sequence) { return sequence->random.nextDouble(); }

/// A random integer from 0 up to, but not including, `bound`, which must be positive.
HEADRACE_SCALAR(Names("RAND_INTEGER"), Effects::Volatile, Example("RAND_INTEGER(1)", "0"))
Fallible<int32_t> randomInteger(Context& context, int32_t bound);

/// The same with a seed, which acts as it does for RAND.
HEADRACE_SCALAR(Names("RAND_INTEGER"), Example("RAND_INTEGER(11, 100)", "38"))
inline Fallible<int32_t> randomInteger(Context& context, int32_t seed, int32_t bound) {
  return JavaRandom(seed).nextBelow(context, bound);
}

HEADRACE_SCALAR(Names("$NEXT_RAND_INTEGER"), Effects::Sequential)
inline Fallible<int32_t> nextInteger(Context& context, Prepared<RandomSequence> sequence, int32_t bound) {
  return sequence->random.nextBelow(context, bound);
}

}  // namespace headrace::rt
