#include "ir/text/literals.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/time/civil_time.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/check.h"

namespace headrace::ir {
namespace {

using Form = Spelling::Form;
using Int128 = __int128;

constexpr int kMillisDigits = 3;
constexpr int kNanosDigits = 9;
constexpr int64_t kNanosPerMilli = 1'000'000;
constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kNanosPerDay = 86'400 * kNanosPerSecond;
constexpr absl::CivilDay kEpoch(1970, 1, 1);

Int128 floorDivide(Int128 value, int64_t divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

bool fitsBits(Int128 value, int bits) { return value >> (bits - 1) == 0 || value >> (bits - 1) == -1; }

int bitsOf(TypeKind kind) {
  if (kind == TypeKind::TinyInt) return 8;
  if (kind == TypeKind::SmallInt) return 16;
  return kind == TypeKind::BigInt || kind == TypeKind::IntervalMillis ? 64 : 32;
}

int32_t fractionDigits(std::string_view text) {
  const size_t point = text.find('.');
  return point == std::string_view::npos ? 0 : static_cast<int32_t>(text.size() - point - 1);
}

/// `unscaled` / 10^`scale`, less the zeros at its end that lie past `keptDigits`.
std::string fixedPoint(Int128 unscaled, int scale, int keptDigits) {
  for (; scale > keptDigits && unscaled % 10 == 0; --scale) unscaled /= 10;
  const auto magnitude = static_cast<unsigned __int128>(unscaled);
  std::string digits = fmt::format("{:0{}}", unscaled < 0 ? -magnitude : magnitude, scale + 1);
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  return (unscaled < 0 ? "-" : "") + digits;
}

std::optional<Int128> readFixedPoint(std::string_view text, int scale) {
  const int sign = text.starts_with('-') ? -1 : 1;
  std::string digits(text.substr(sign < 0 ? 1 : 0));
  if (const size_t point = digits.find('.'); point != std::string::npos) digits.erase(point, 1);
  if (digits.empty() || fractionDigits(text) > scale) return std::nullopt;
  digits.append(scale - fractionDigits(text), '0');
  Int128 value = 0;
  for (const char digit : digits) {
    if (!absl::ascii_isdigit(digit) || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, sign * (digit - '0'), &value)) {
      return std::nullopt;
    }
  }
  return value;
}

std::string dateText(int64_t days) {
  const absl::CivilDay day = kEpoch + days;
  return fmt::format("{:04}-{:02}-{:02}", day.year(), day.month(), day.day());
}

std::optional<Int128> readDays(const std::string& text) {
  absl::CivilDay day;
  if (!absl::ParseCivilTime(text, &day) || !fitsBits(day.year(), 32)) return std::nullopt;
  return day - kEpoch;
}

std::string clockText(int64_t nanos, int precision) {
  const int64_t minutes = nanos / (60 * kNanosPerSecond);
  const int64_t rest = nanos % (60 * kNanosPerSecond);
  return fmt::format("{:02}:{:02}:{}{}", minutes / 60, minutes % 60, rest < 10 * kNanosPerSecond ? "0" : "",
                     fixedPoint(rest, kNanosDigits, precision));
}

std::optional<Int128> readClockNanos(std::string_view text) {
  if (text.size() < 8 || text[2] != ':' || text[5] != ':' || text.find('-') != std::string_view::npos)
    return std::nullopt;
  const std::optional<Int128> hours = readFixedPoint(text.substr(0, 2), 0);
  const std::optional<Int128> minutes = readFixedPoint(text.substr(3, 2), 0);
  const std::optional<Int128> nanos = readFixedPoint(text.substr(6), kNanosDigits);
  if (!hours || !minutes || !nanos || *hours >= 24 || *minutes >= 60 ||
      *nanos >= Int128{60} * kNanosPerSecond)
    return std::nullopt;
  return (*hours * 60 + *minutes) * 60 * kNanosPerSecond + *nanos;
}

std::string timestampText(TimestampValue value, int precision) {
  const Int128 nanos = Int128{value.millis} * kNanosPerMilli + value.nanos;
  const Int128 days = floorDivide(nanos, kNanosPerDay);
  return dateText(static_cast<int64_t>(days)) + " " +
         clockText(static_cast<int64_t>(nanos - days * kNanosPerDay), precision);
}

std::optional<Constant> readTimestamp(const std::string& text) {
  const size_t space = text.find(' ');
  if (space == std::string::npos) return std::nullopt;
  const std::optional<Int128> days = readDays(text.substr(0, space));
  const std::optional<Int128> clock = readClockNanos(std::string_view(text).substr(space + 1));
  if (!days || !clock) return std::nullopt;
  const Int128 millis = floorDivide(*days * kNanosPerDay + *clock, kNanosPerMilli);
  if (!fitsBits(millis, 64)) return std::nullopt;
  return TimestampValue{static_cast<int64_t>(millis), static_cast<int32_t>(*clock % kNanosPerMilli)};
}

/// The shortest digits that read back, and always an exponent: without one they would be a DECIMAL.
template <typename Floating>
Spelling spellFloating(Floating value) {
  std::string text = fmt::format("{}", value);
  if (!std::isfinite(value)) return {Form::String, text};
  std::erase(text, '+');
  return {Form::Number, text.find('e') == std::string::npos ? text + "e0" : text};
}

template <typename Floating>
std::optional<Constant> readFloating(const std::string& text) {
  Floating value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return double{value};
}

std::optional<Constant> asInteger(std::optional<Int128> value, TypeKind kind) {
  if (!value || !fitsBits(*value, bitsOf(kind))) return std::nullopt;
  return static_cast<int64_t>(*value);
}

std::optional<Constant> readNumber(const std::string& text, const Type& type) {
  if (isInteger(type.kind())) return asInteger(readFixedPoint(text, 0), type.kind());
  if (type.kind() != TypeKind::Decimal) return std::nullopt;
  const std::optional<Int128> unscaled = readFixedPoint(text, type.scale());
  return unscaled ? std::optional<Constant>(*unscaled) : std::nullopt;
}

std::optional<Constant> readTagged(const std::string& text, TypeKind kind) {
  switch (kind) {
    case TypeKind::VarBinary:
      if (text.size() % 2 != 0 || !std::ranges::all_of(text, absl::ascii_isxdigit)) return std::nullopt;
      return absl::HexStringToBytes(text);
    case TypeKind::Variant:
    case TypeKind::Keyword: return text;
    case TypeKind::Date: return asInteger(readDays(text), kind);
    case TypeKind::Time: {
      const std::optional<Int128> nanos = readClockNanos(text);
      if (!nanos || *nanos % kNanosPerMilli != 0) return std::nullopt;
      return asInteger(*nanos / kNanosPerMilli, kind);
    }
    case TypeKind::IntervalMonths: return asInteger(readFixedPoint(text, 0), kind);
    case TypeKind::IntervalMillis: return asInteger(readFixedPoint(text, kMillisDigits), kind);
    default: return readTimestamp(text);
  }
}

Type typeOfNumber(const std::string& text) {
  if (text.find('e') != std::string::npos) return Type(TypeKind::Double);
  if (const std::optional<Int128> whole = readFixedPoint(text, 0); whole && fitsBits(*whole, 64)) {
    return fitsBits(*whole, 32) ? Type::integer() : Type::bigint();
  }
  return Type::decimal(static_cast<int32_t>(std::ranges::count_if(text, absl::ascii_isdigit)),
                       fractionDigits(text));
}

Type typeAsWritten(const Spelling& spelling) {
  const std::string& text = spelling.text;
  switch (spelling.form) {
    case Form::Null: return Type();
    case Form::Boolean: return Type::boolean();
    case Form::Number: return typeOfNumber(text);
    case Form::String:
      return Type(TypeKind::Char, static_cast<int32_t>(std::ranges::count_if(
                                      text, [](char byte) { return (byte & 0xC0) != 0x80; })));
    case Form::Tagged: break;
  }
  if (spelling.tagged == TypeKind::VarBinary)
    return Type(TypeKind::Binary, static_cast<int32_t>(text.size() / 2));
  const bool hasPrecision =
      spelling.tagged != TypeKind::IntervalMillis && spelling.tagged != TypeKind::Variant;
  return Type(spelling.tagged, hasPrecision ? fractionDigits(text) : 0);
}

}  // namespace

Spelling spell(const Expr& literal) {
  if (isNullLiteral(literal)) return {Form::Null, "null"};
  const Constant& value = literal.value;
  const int precision = literal.type.precision();
  const TypeKind kind = runtimeKind(literal.type.kind());
  if (isInteger(kind)) return {Form::Number, std::to_string(std::get<int64_t>(value))};
  switch (kind) {
    case TypeKind::Boolean: return {Form::Boolean, std::get<bool>(value) ? "true" : "false"};
    case TypeKind::Float: return spellFloating(static_cast<float>(std::get<double>(value)));
    case TypeKind::Double: return spellFloating(std::get<double>(value));
    case TypeKind::Decimal:
      return {Form::Number, fixedPoint(std::get<Int128>(value), literal.type.scale(), literal.type.scale())};
    case TypeKind::VarChar: return {Form::String, std::get<std::string>(value)};
    case TypeKind::VarBinary:
      return {Form::Tagged, absl::BytesToHexString(std::get<std::string>(value)), kind};
    case TypeKind::Variant:
    case TypeKind::Keyword: return {Form::Tagged, std::get<std::string>(value), kind};
    case TypeKind::Date: return {Form::Tagged, dateText(std::get<int64_t>(value)), kind};
    case TypeKind::Time:
      return {Form::Tagged, clockText(std::get<int64_t>(value) * kNanosPerMilli, precision), kind};
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz:
      return {Form::Tagged, timestampText(std::get<TimestampValue>(value), precision), kind};
    case TypeKind::IntervalMonths: return {Form::Tagged, std::to_string(std::get<int64_t>(value)), kind};
    case TypeKind::IntervalMillis:
      return {Form::Tagged, fixedPoint(std::get<int64_t>(value), kMillisDigits, 0), kind};
    default: internalError("a literal of this type can only be NULL");
  }
}

Type evidentType(const Spelling& spelling, const Type* hint) {
  Type own = typeAsWritten(spelling);
  if (hint == nullptr) return own;
  const TypeKind kind = hint->kind();
  const bool alike = own.kind() == TypeKind::Null || (isInteger(own.kind()) && isInteger(kind)) ||
                     (isFloating(own.kind()) && isFloating(kind)) || (isText(own.kind()) && isText(kind));
  return alike ? hint->withNullable(true) : own;
}

std::optional<Constant> readConstant(const Spelling& spelling, const Type& type) {
  const TypeKind kind = runtimeKind(type.kind());
  const std::string& text = spelling.text;
  if (spelling.form == Form::Null) return Constant();
  if (kind == TypeKind::Float)
    return spelling.form == Form::Tagged ? std::nullopt : readFloating<float>(text);
  if (kind == TypeKind::Double)
    return spelling.form == Form::Tagged ? std::nullopt : readFloating<double>(text);
  if (spelling.form == Form::Number) return readNumber(text, type);
  if (spelling.form == Form::Boolean && kind == TypeKind::Boolean) return text == "true";
  if (spelling.form == Form::String && kind == TypeKind::VarChar) return text;
  if (spelling.form == Form::Tagged && kind == spelling.tagged) return readTagged(text, kind);
  return std::nullopt;
}

}  // namespace headrace::ir
