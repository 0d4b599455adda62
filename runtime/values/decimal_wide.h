#pragma once

#include <cstdint>
#include <optional>

#include "runtime/values/digits.h"

// Magnitudes of up to 77 digits: room for the product of two DECIMALs, or for one at the scale of another.
namespace headrace::rt {

using UInt256 = unsigned _BitInt(256);

struct WideQuotient {
  UInt256 quotient;
  UInt128 rest;
};

/// The divisor is not zero.
WideQuotient divideWide(UInt256 dividend, UInt128 divisor);

/// `size` times ten to the power of `digits`, which may be any number. A tie is rounded up. Gives nothing
/// only for a result of more than 76 digits.
std::optional<UInt256> shiftDigits(UInt256 size, int32_t digits);

}  // namespace headrace::rt
