#include "runtime/functions/failures.h"

#include <fmt/core.h>

#include "base/check.h"

namespace headrace::rt {
namespace {

std::string typeName(TypeKind kind, ResultType type) {
  switch (kind) {
    case TypeKind::Boolean: return "BOOLEAN";
    case TypeKind::TinyInt: return "TINYINT";
    case TypeKind::SmallInt: return "SMALLINT";
    case TypeKind::Int: return "INT";
    case TypeKind::BigInt: return "BIGINT";
    case TypeKind::Float: return "FLOAT";
    case TypeKind::Double: return "DOUBLE";
    case TypeKind::Decimal: return fmt::format("DECIMAL({}, {})", type.precision, type.scale);
    case TypeKind::Date: return "DATE";
    case TypeKind::Time: return fmt::format("TIME({})", type.precision);
    case TypeKind::Timestamp: return fmt::format("TIMESTAMP({})", type.precision);
    default: internalError("no text is parsed as this type");
  }
}

}  // namespace

Failure failDivisionByZero(Context& context, Int128 dividend, int32_t scale) {
  return context.fail(
      fmt::format("division by zero: cannot divide {} by 0", toString(Decimal{dividend, kMaxDigits, scale})));
}

Failure failOverflow(Context& context, std::string_view what, ResultType type) {
  return context.fail(fmt::format("{} does not fit in {}", what, typeName(TypeKind::Decimal, type)));
}

Failure failOverflow(Context& context, Int128 unscaled, int32_t scale, ResultType type) {
  return failOverflow(context, toString(Decimal{unscaled, kMaxDigits, scale}), type);
}

Failure failRounding(Context& context, Int128 unscaled, int32_t scale, int32_t places, ResultType type) {
  return failOverflow(
      context, fmt::format("ROUND({}, {})", toString(Decimal{unscaled, kMaxDigits, scale}), places), type);
}

Failure failToParse(Context& context, String text, TypeKind kind, ResultType type) {
  return context.fail(
      fmt::format("cannot cast {} to {}", quoteForMessage(text.view()), typeName(kind, type)));
}

}  // namespace headrace::rt
