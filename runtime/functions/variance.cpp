#include "runtime/functions/variance.h"

namespace headrace::rt {

Decimal wholeVariance(Decimal squares, Decimal sum, int64_t count, int64_t divisor) {
  if (count < 1 || divisor < 1) return {0, sum.precision, 0};
  const __int128 mean = sum.unscaled / count, rest = sum.unscaled % count;
  return {(squares.unscaled - mean * (sum.unscaled + rest) - rest * rest / count) / divisor, sum.precision,
          0};
}

}  // namespace headrace::rt
