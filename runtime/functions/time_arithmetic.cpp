#include "runtime/functions/time_arithmetic.h"

#include <fmt/core.h>

namespace headrace::rt {

Failure failInterval(Context& context, double length, const char* unit) {
  return context.fail(fmt::format("an interval cannot be {} {} long", toString(length), unit));
}

Failure failTooManyUnits(Context& context, int64_t count, int64_t most) {
  return context.fail(
      fmt::format("TIMESTAMPADD cannot move a time by {} of this unit; the limit is {}", count, most));
}

}  // namespace headrace::rt
