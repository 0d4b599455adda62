// Family: Other
#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

[[gnu::cold]] Failure failTooManyRows(Context& context, int64_t rows);

HEADRACE_SCALAR(Names("$AT_MOST_ONE_ROW"))
inline Fallible<bool> atMostOneRow(Context& context, int64_t rows) {
  if (rows > 1) return failTooManyRows(context, rows);
  return true;
}

}  // namespace headrace::rt
