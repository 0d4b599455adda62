#include "runtime/functions/failures.h"

#include <fmt/core.h>

#include "base/type_name.h"

namespace headrace::rt {

Failure failDivisionByZero(Context& context, Int128 dividend, int32_t scale) {
  return context.fail(
      fmt::format("division by zero: cannot divide {} by 0", toString(Decimal{dividend, kMaxDigits, scale})));
}

Failure failOverflow(Context& context, std::string_view what, ResultType type) {
  return context.fail(
      fmt::format("{} does not fit in {}", what, typeName(TypeKind::Decimal, type.precision, type.scale)));
}

Failure failOverflow(Context& context, Int128 unscaled, int32_t scale, ResultType type) {
  return failOverflow(context, toString(Decimal{unscaled, kMaxDigits, scale}), type);
}

Failure failRounding(Context& context, Int128 unscaled, int32_t scale, int32_t places, ResultType type) {
  return failOverflow(
      context, fmt::format("ROUND({}, {})", toString(Decimal{unscaled, kMaxDigits, scale}), places), type);
}

Failure failToParse(Context& context, String text, TypeKind kind, ResultType type) {
  return context.fail(fmt::format("cannot cast {} to {}", quoteForMessage(text.view()),
                                  typeName(kind, type.precision, type.scale)));
}

}  // namespace headrace::rt
