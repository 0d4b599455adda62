#include "runtime/values/decimal.h"

#include <fast_float/fast_float.h>

#include "runtime/values/format.h"
#include "runtime/values/parse.h"

namespace headrace::rt {

UInt128 divideLarge(UInt128 dividend, UInt128 divisor) { return dividend / divisor; }

double nearestDouble(Int128 unscaled, int32_t scale) {
  // The digits that fit in a word nearly always settle it: the next number of that length gives the same
  // double.
  const UInt128 size = magnitude(unscaled);
  const int32_t cut = size >> 64 == 0 ? 0 : (std::bit_width(static_cast<uint64_t>(size >> 64)) * 77 >> 8) + 1;
  const auto first = static_cast<uint64_t>(cut == 0 ? size : size / kPowersOfTen[cut]);
  const auto convert = [&](uint64_t digits) {
    return fast_float::compute_float<fast_float::binary_format<double>>(int64_t{cut} - scale, digits);
  };
  if (const auto binary = convert(first); binary.power2 >= 0 && (cut == 0 || binary == convert(first + 1))) {
    double value = 0;
    fast_float::to_float(unscaled < 0, binary, value);
    return value;
  }
  char text[2 * kMaxFormattedBytes + kSlack];
  char* end = formatAnyDecimal(text, unscaled, 0);
  *end++ = 'e';
  end = formatValue(end, -scale);
  return *parseAnyFloating<double>({text, static_cast<size_t>(end - text)});
}

}  // namespace headrace::rt
