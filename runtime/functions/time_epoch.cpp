#include "runtime/functions/time_epoch.h"

#include <fmt/core.h>

namespace headrace::rt {

Failure failEpochPrecision(Context& context, int32_t precision) {
  return context.fail(fmt::format(
      "the precision of TO_TIMESTAMP_LTZ must be 0 for seconds or 3 for milliseconds, not {}", precision));
}

}  // namespace headrace::rt
