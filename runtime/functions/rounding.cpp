#include "runtime/functions/rounding.h"

#include <cmath>

namespace headrace::rt {

double roundPrintedDigits(double value, int32_t places) {
  if (!std::isfinite(value)) return value;
  const Decimal rounded = roundToPlaces(printedDigits(value), places);
  return nearestDouble(rounded.unscaled, rounded.scale);
}

double truncatePrintedDigits(double value, int32_t places) {
  // Flink first makes the number a DECIMAL with this scale, which must be too fine to matter to the short
  // cut.
  constexpr int32_t kScale = 18;
  if (const auto units = nearestUnits(value, places); units && places <= kScale - 4) {
    const auto count = static_cast<double>(units->count);
    const double nearest = count / kDoublePowersOfTen[places];
    if (nearest == value) return nearest;
    if (std::abs(units->rest) > NearestUnits::kError) {
      return (count - (units->rest * value < 0) * std::copysign(1.0, value)) / kDoublePowersOfTen[places];
    }
  }
  if (!std::isfinite(value)) return value;
  const Decimal kept = truncateToPlaces(roundToPlaces(printedDigits(value), kScale), places);
  return nearestDouble(kept.unscaled, kept.scale);
}

}  // namespace headrace::rt
