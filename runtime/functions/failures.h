#pragma once

#include <string>
#include <string_view>

#include "runtime/declare.h"
#include "runtime/values/format.h"

// The messages of functions that are inlined into generated code, which is spared their formatting.
namespace headrace::rt {

template <Formattable T>
std::string toString(T value) {
  char text[kMaxFormattedBytes + kSlack];
  return {text, formatValue(text, value)};
}

[[gnu::cold]] Failure failDivisionByZero(Context& context, Int128 dividend, int32_t scale);
/// `what` is a value or a calculation whose result is too large.
[[gnu::cold]] Failure failOverflow(Context& context, std::string_view what, ResultType type);
[[gnu::cold]] Failure failOverflow(Context& context, Int128 unscaled, int32_t scale, ResultType type);
[[gnu::cold]] Failure failRounding(Context& context, Int128 unscaled, int32_t scale, int32_t places,
                                   ResultType type);
[[gnu::cold]] Failure failToParse(Context& context, String text, TypeKind kind, ResultType type);

}  // namespace headrace::rt
