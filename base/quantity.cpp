#include "base/quantity.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace headrace {
namespace {

struct Unit {
  const char* names;
  int64_t factor;
};

constexpr int64_t kNanosPerMilli = 1'000'000;
constexpr int64_t kNanosPerSecond = 1000 * kNanosPerMilli;
constexpr Unit kDurationUnits[] = {
    {"ns|nano|nanos|nanosecond|nanoseconds", 1},
    {"µs|micro|micros|microsecond|microseconds", 1000},
    {"|ms|milli|millis|millisecond|milliseconds", kNanosPerMilli},
    {"s|sec|secs|second|seconds", kNanosPerSecond},
    {"m|min|minute|minutes", 60 * kNanosPerSecond},
    {"h|hour|hours", 3600 * kNanosPerSecond},
    {"d|day|days", 86'400 * kNanosPerSecond},
};
constexpr Unit kSizeUnits[] = {
    {"|b|bytes", 1},
    {"k|kb|kibibytes", int64_t{1} << 10},
    {"m|mb|mebibytes", int64_t{1} << 20},
    {"g|gb|gibibytes", int64_t{1} << 30},
    {"t|tb|tebibytes", int64_t{1} << 40},
};

// As a count of `per` times the smallest unit.
std::optional<int64_t> quantity(std::string_view spelling, std::span<const Unit> units, int64_t per) {
  std::string text = absl::AsciiStrToLower(std::string(spelling));
  absl::StripAsciiWhitespace(&text);
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  int64_t count = 0;
  if (!absl::SimpleAtoi(text.substr(0, digits), &count)) return std::nullopt;
  text.erase(0, digits);
  absl::StripLeadingAsciiWhitespace(&text);
  for (const Unit& unit : units) {
    const std::vector<std::string> names = absl::StrSplit(unit.names, '|');
    const __int128 total = static_cast<__int128>(count) * unit.factor / per;
    if (std::ranges::count(names, text) != 0 && total <= std::numeric_limits<int64_t>::max())
      return static_cast<int64_t>(total);
  }
  return std::nullopt;
}

}  // namespace

std::optional<int64_t> parseMillis(std::string_view text) {
  return quantity(text, kDurationUnits, kNanosPerMilli);
}

std::optional<int64_t> parseBytes(std::string_view text) { return quantity(text, kSizeUnits, 1); }

}  // namespace headrace
