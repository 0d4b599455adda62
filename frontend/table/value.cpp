#include "headrace/value.h"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/text/display_writers.h"
#include "frontend/binder/names.h"
#include "frontend/table/errors.h"
#include "frontend/table/values.h"
#include "runtime/context.h"
#include "runtime/values/calendar.h"
#include "runtime/values/parse.h"

namespace headrace {
namespace {

using table::refuse;

// By Value::Variant's index.
constexpr const char* kAlternatives[] = {"NULL",    "bool",   "int8_t", "int16_t",   "int32_t",
                                         "int64_t", "float",  "double", "Decimal",   "std::string",
                                         "Bytes",   "Date",   "Time",   "Timestamp", "Instant",
                                         "Months",  "Millis", "Array",  "Map",       "Row"};
static_assert(std::size(kAlternatives) == std::variant_size_v<Value::Variant>);

template <class T>
void appendScalar(std::string& out, T value) {
  char text[rt::kMaxFormattedBytes + rt::kSlack];
  out.append(text, connectors::writePrintedValue(text, nullptr, value));
}

template <class T>
void appendSpelt(std::string& out, const T& value, TypeKind kind) {
  rt::Context context;
  const TypeInfo type{.kind = kind, .width = encodedWidth(kind), .precision = 9};
  const std::string_view bytes = rt::encoded(value);
  out += connectors::spellAsJava(context, nullptr, {bytes.data(), bytes.size(), &type}).view();
}

void appendList(std::string& out, const Array& values) {
  out += '[';
  for (const Value& value : values) table::appendPrinted(&value == values.data() ? out : out += ", ", value);
  out += ']';
}

/// Hands each scalar to the code of the print connector, so that the two spell alike.
struct Printer {
  std::string& out;

  void operator()(std::monostate /*null*/) const { out += "null"; }
  template <rt::Formattable T>
  void operator()(T value) const {
    appendScalar(out, value);
  }
  void operator()(const Decimal& value) const {
    if (value.scale >= 0 && value.scale <= rt::kMaxDigits)
      return appendScalar(out, rt::Decimal{value.unscaled, rt::kMaxDigits, value.scale});
    out += fmt::format("{}E{:+}", Decimal{value.unscaled}.toString(), -int64_t{value.scale});
  }
  void operator()(const std::string& value) const { out += value; }
  void operator()(const Bytes& value) const {
    appendSpelt(out, rt::Bytes{value.data.data(), value.data.size()}, TypeKind::VarBinary);
  }
  void operator()(Date value) const { appendScalar(out, rt::Date{value.days}); }
  void operator()(Time value) const { appendScalar(out, rt::timeOfDay(value.millis, 3)); }
  void operator()(Timestamp value) const {
    appendScalar(out, rt::Timestamp{value.millis, withinMilli(value.nanos), 9});
  }
  void operator()(Instant value) const {
    appendSpelt(out, rt::Instant{value.millis, withinMilli(value.nanos), 9}, TypeKind::TimestampLtz);
  }
  void operator()(Months value) const { appendSpelt(out, value.count, TypeKind::IntervalMonths); }
  void operator()(Millis value) const { appendSpelt(out, value.count, TypeKind::IntervalMillis); }
  void operator()(const Array& value) const { appendList(out, value); }
  void operator()(const Row& value) const { table::appendPrinted(out, value); }
  void operator()(const Map& map) const {
    out += '{';
    for (size_t index = 0; index < std::min(map.keys.size(), map.values.size()); ++index) {
      table::appendPrinted(index == 0 ? out : out += ", ", map.keys[index]);
      table::appendPrinted(out += '=', map.values[index]);
    }
    out += '}';
  }

  static int32_t withinMilli(int32_t nanos) { return std::clamp(nanos, 0, rt::kNanosPerMilli - 1); }
};

}  // namespace

const char* table::symbolOf(RowKind kind) {
  constexpr const char* kSymbols[] = {"+I", "-U", "+U", "-D"};
  return kSymbols[static_cast<size_t>(kind)];
}

void table::appendPrinted(std::string& out, const Value& value) { std::visit(Printer{out}, value.variant); }
void table::appendPrinted(std::string& out, const Row& row) {
  appendList(out += symbolOf(row.kind), row.values);
}

Decimal Decimal::parse(std::string_view text, Location where) {
  // The scale is the count of digits after the point, less the exponent.
  const std::string padded = std::string(text).append(rt::kSlack, '\0');
  const size_t exponent = std::min(text.find_first_of("eE"), text.size());
  const size_t point = std::min(text.find('.'), exponent);
  const int64_t shift =
      exponent < text.size()
          ? std::clamp<int64_t>(std::strtoll(&padded[exponent + 1], nullptr, 10), -1000, 1000)
          : 0;
  const int64_t scale =
      std::max<int64_t>(std::max<int64_t>(static_cast<int64_t>(exponent - point) - 1, 0) - shift, 0);
  const std::optional<rt::Decimal> value =
      scale > rt::kMaxDigits
          ? std::nullopt
          : rt::parseAnyDecimal({padded.data(), text.size()}, {rt::kMaxDigits, static_cast<int32_t>(scale)});
  if (!value)
    refuse(where,
           fmt::format("{} is not a decimal of up to {} digits", rt::quoteForMessage(text), rt::kMaxDigits));
  return {value->unscaled, value->scale};
}

std::string Decimal::toString() const {
  if (scale < 0 || scale > rt::kMaxDigits) return Value(*this).toString();
  char text[rt::kMaxFormattedBytes + rt::kSlack];
  return {text, rt::formatAnyDecimal(text, unscaled, scale)};
}

Date Date::of(int year, int month, int day, Location where) {
  if (year < 0 || year > 9999 || month < 1 || month > 12 || day < 1 ||
      static_cast<uint32_t>(day) > rt::daysInMonth(year, month))
    refuse(where, fmt::format("there is no date {:04}-{:02}-{:02}", year, month, day));
  return {static_cast<int32_t>(
      rt::daysFromCivil({year, static_cast<uint32_t>(month), static_cast<uint32_t>(day)}))};
}

Time Time::of(int hour, int minute, int second, int millis, Location where) {
  if (std::min({hour, minute, second, millis}) < 0 || hour > 23 || minute > 59 || second > 59 || millis > 999)
    refuse(where, fmt::format("there is no time {:02}:{:02}:{:02}.{:03}", hour, minute, second, millis));
  return {((hour * 60 + minute) * 60 + second) * 1000 + millis};
}

bool Map::operator==(const Map& other) const { return keys == other.keys && values == other.values; }

const Value& Row::getField(size_t position) const {
  if (position >= values.size())
    throw TableException(fmt::format("error: a row of {} has none at position {}",
                                     frontend::counted(values.size(), "field"), position));
  return values[position];
}

const Value& Row::getField(std::string_view name) const {
  if (!names) throw TableException("error: the fields of this row have no names");
  const auto found = std::ranges::find(*names, name);
  if (found == names->end())
    table::checked<TableException>(
        {"", 0}, [&] { frontend::unknownName("field", {.text = std::string(name)}, *names); });
  return getField(found - names->begin());
}

std::string Row::toString() const {
  std::string text;
  table::appendPrinted(text, *this);
  return text;
}

bool Row::operator==(const Row& other) const { return kind == other.kind && values == other.values; }

std::string Value::toString() const {
  std::string text;
  table::appendPrinted(text, *this);
  return text;
}

bool Value::operator==(const Value& other) const { return variant == other.variant; }

void Value::refuseToBe(const Value& wanted) const {
  throw TableException(fmt::format("error: this value holds {}, not {}", kAlternatives[variant.index()],
                                   kAlternatives[wanted.variant.index()]));
}

}  // namespace headrace
