#include "runtime/functions/time_arithmetic.h"

#include <fmt/core.h>

namespace headrace::rt {

Failure failInterval(Context& context, double length, const char* unit) {
  return context.fail(fmt::format("an interval cannot be {} {} long", toString(length), unit));
}

}  // namespace headrace::rt
