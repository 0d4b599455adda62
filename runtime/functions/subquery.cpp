#include "runtime/functions/subquery.h"

#include <fmt/core.h>

namespace headrace::rt {

Failure failTooManyRows(Context& context, int64_t rows) {
  return context.fail(fmt::format("this subquery stands for one value, but it has {} rows", rows));
}

}  // namespace headrace::rt
