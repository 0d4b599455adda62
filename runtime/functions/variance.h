// Family: Other
#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

/// (squares - sum * sum / count) / divisor, with both quotients rounded down. The sum's square is never
/// formed, so nothing overflows that `squares` has room for.
HEADRACE_SCALAR(Names("$WHOLE_VARIANCE"), Returns::Given)
Decimal wholeVariance(Decimal squares, Decimal sum, int64_t count, int64_t divisor);

}  // namespace headrace::rt
