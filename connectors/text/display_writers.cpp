#include "connectors/text/display_writers.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace headrace::connectors {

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

char* writeJavaTime(char* out, rt::Time value) {
  constexpr size_t kDateBytes = std::string_view("1970-01-01T").size();
  char* end = rt::formatTimestampIso(out, {value.millis, 0, 3});
  return std::copy(out + kDateBytes, end, out);
}

}  // namespace headrace::connectors
