#include "connectors/text/display_writers.h"

#include <fmt/core.h>

#include <string_view>

#include "runtime/functions/cast_collection.h"

namespace headrace::connectors {
namespace {

// "PT26H3M4.5S", with a sign on each part.
char* writeJavaDuration(char* out, int64_t millis) {
  out = fmt::format_to(out, "PT");
  if (const int64_t hours = millis / 3'600'000) out = fmt::format_to(out, "{}H", hours);
  if (const int64_t minutes = millis / 60'000 % 60) out = fmt::format_to(out, "{}M", minutes);
  if (millis % 60'000 == 0 && millis != 0) return out;
  return fmt::format_to(out, "{}S", static_cast<double>(millis % 60'000) / 1000);
}

void addAsJava(rt::Context& /*context*/, rt::TextBuilder& text, rt::Any scalar) {
  rt::visit(scalar, [&]<class T>(T value) {
    char* out = text.reserve(rt::kMaxFormattedBytes);
    if constexpr (rt::OneOf<T, rt::String>) {
      text.append(value.view());
    } else if constexpr (rt::OneOf<T, rt::Bytes>) {
      text.append("[");
      for (size_t index = 0; index < value.size; ++index) {
        if (index > 0) text.append(", ");
        text.setEnd(
            rt::formatValue(text.reserve(rt::kMaxFormattedBytes), static_cast<int8_t>(value.data[index])));
      }
      text.append("]");
    } else if constexpr (rt::OneOf<T, rt::Instant>) {
      text.setEnd(rt::formatInstantIso(out, value));
    } else if constexpr (rt::OneOf<T, rt::Months>) {
      text.setEnd(fmt::format_to(out, "P{}{}", value.count, value.count == 0 ? 'D' : 'M'));
    } else if constexpr (rt::OneOf<T, rt::Millis>) {
      text.setEnd(writeJavaDuration(out, value.count));
    } else if constexpr (rt::Formattable<T>) {
      text.setEnd(writePrintedValue(out, nullptr, value));
    }
  });
}

}  // namespace

char* writeEscapedCell(char* out, rt::String text) {
  constexpr std::string_view kSpecial = "\\\t\n\r";
  for (const char byte : text.view()) {
    const size_t special = kSpecial.find(byte);
    if (special != std::string_view::npos) *out++ = '\\';
    *out++ = special == std::string_view::npos ? byte : "\\tnr"[special];
  }
  return out;
}

char* writeJavaDecimal(char* out, rt::Decimal value) {
  char digits[rt::kMaxFormattedBytes + rt::kSlack];
  const rt::Decimal magnitude{value.unscaled < 0 ? -value.unscaled : value.unscaled, value.precision, 0};
  const std::string_view text(digits, rt::formatValue(digits, magnitude));
  const int exponent = static_cast<int>(text.size()) - 1 - value.scale;
  if (exponent >= -6) return rt::formatValue(out, value);
  return fmt::format_to(out, "{}{}{}{}E{}", value.unscaled < 0 ? "-" : "", text.front(),
                        text.size() > 1 ? "." : "", text.substr(1), exponent);
}

rt::String spellAsResult(rt::Context& context, const void* /*encoder*/, rt::Any value) {
  return rt::showValue(context, value);
}

rt::String spellAsJava(rt::Context& context, const void* /*encoder*/, rt::Any value) {
  return rt::spellValue(context, value, {"null", "+I[", "]", addAsJava});
}

}  // namespace headrace::connectors
