#include "runtime/functions/cast_number.h"

#include <cmath>

namespace headrace::rt {

Fallible<Int128> castPrintedDigits(Context& context, double value, ResultType type) {
  if (const auto result = std::isfinite(value) ? rescale(printedDigits(value), type) : std::nullopt)
    return result->unscaled;
  return failOverflow(context, toString(value), type);
}

}  // namespace headrace::rt
