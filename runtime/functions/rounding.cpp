#include "runtime/functions/rounding.h"

#include <cmath>

namespace headrace::rt {

double roundPrintedDigits(double value, int32_t places) {
  if (places >= 0 && places < std::ssize(kDoublePowersOfTen)) {
    // Below 10^12 the product is off by less than a thousandth, so only a near tie needs the digits.
    const double scaled = value * kDoublePowersOfTen[places];
    if (std::abs(scaled) < 1e12) {
      const auto nearest = static_cast<double>(static_cast<int64_t>(scaled + std::copysign(0.5, scaled)));
      if (std::abs(scaled - nearest) < 0.499) return nearest / kDoublePowersOfTen[places];
    }
  }
  if (!std::isfinite(value)) return value;
  const Decimal rounded = roundToPlaces(printedDigits(value), places);
  return nearestDouble(rounded.unscaled, rounded.scale);
}

}  // namespace headrace::rt
