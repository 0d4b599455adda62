#include "runtime/functions/printf_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/values/decimal.h"
#include "runtime/values/format.h"

namespace headrace::rt {
namespace {

/// The sign, then `prefix`, then zeros up to the width, then what `appendDigits` appends.
template <class AppendDigits>
void appendSigned(std::string& out, const Conversion& conversion, bool negative, std::string_view prefix,
                  AppendDigits appendDigits) {
  const size_t start = out.size();
  if (negative) {
    out += conversion.parentheses ? '(' : '-';
  } else if (conversion.plus || conversion.space) {
    out += conversion.plus ? '+' : ' ';
  }
  if (!prefix.empty()) out += prefix;
  const size_t digits = out.size();
  appendDigits();
  if (negative && conversion.parentheses) out += ')';
  const int64_t missing = conversion.width - static_cast<int64_t>(out.size() - start);
  if (conversion.zeros && missing > 0) out.insert(digits, missing, '0');
}

/// A number that is not negative, rounded as Java does: half up, from the digits that it prints.
class Digits {
 public:
  explicit Digits(Decimal value) : scale_(value.scale) { spell(magnitude(value.unscaled)); }

  /// The power of ten of the first digit.
  int64_t exponent() const { return number_ == 0 ? 0 : size_ - 1 - scale_; }

  void roundTo(int64_t places) {
    const int64_t dropped = scale_ - places;
    if (dropped <= 0) return;
    scale_ = places;
    spell(dropped > size_ ? 0 : divideRounded(static_cast<Int128>(number_), kPowersOfTen[dropped]));
  }

  void appendFixed(std::string& out, const Conversion& conversion, int64_t places) {
    roundTo(places);
    for (int64_t power = std::max<int64_t>(exponent(), 0); power >= 0; --power) {
      out += digitAt(power);
      if (conversion.grouped && power > 0 && power % 3 == 0) out += ',';
    }
    appendFraction(out, conversion, 0, places);
  }

  void appendScientific(std::string& out, const Conversion& conversion, int64_t places) {
    roundTo(places - exponent());
    out += digitAt(exponent());
    appendFraction(out, conversion, exponent(), places);
    out += exponent() < 0 ? "e-" : "e+";
    if (std::abs(exponent()) < 10) out += '0';
    out += std::to_string(std::abs(exponent()));
  }

 private:
  void spell(UInt128 number) {
    number_ = number;
    size_ = formatAnyMagnitude(text_, number) - text_;
  }

  char digitAt(int64_t power) const {
    const int64_t index = size_ - 1 - scale_ - power;
    return index >= 0 && index < size_ ? text_[index] : '0';
  }

  void appendFraction(std::string& out, const Conversion& conversion, int64_t power, int64_t places) const {
    if (places > 0 || conversion.alternate) out += '.';
    for (int64_t place = 1; place <= places; ++place) out += digitAt(power - place);
  }

  UInt128 number_ = 0;
  int64_t scale_;
  int64_t size_ = 0;
  char text_[kMaxFormattedBytes + kSlack];
};

bool appendReal(std::string& out, const Conversion& conversion, bool negative, Decimal value) {
  if (conversion.letter != 'e' && conversion.letter != 'f' && conversion.letter != 'g') return false;
  appendSigned(out, conversion, negative, "", [&] {
    Digits digits(value);
    const int64_t precision = conversion.precision < 0 ? 6 : conversion.precision;
    if (conversion.letter == 'f') return digits.appendFixed(out, conversion, precision);
    if (conversion.letter == 'e') return digits.appendScientific(out, conversion, precision);
    const int64_t places = std::max<int64_t>(precision - 1, 0);
    digits.roundTo(places - digits.exponent());
    if (digits.exponent() < -4 || digits.exponent() > places)
      return digits.appendScientific(out, conversion, places);
    digits.appendFixed(out, conversion, places - digits.exponent());
  });
  return true;
}

void appendHexadecimal(std::string& out, int32_t precision, double size) {
  constexpr int32_t kAllPlaces = 13;
  const int32_t places = std::max(precision, 1);
  int exponent = 0;
  if (precision >= 0 && places < kAllPlaces && size != 0) {
    exponent = std::ilogb(size);
    size = std::ldexp(std::nearbyint(std::ldexp(size, 4 * places - exponent)), -4 * places);
  }
  char text[kMaxFormattedBytes];
  const std::string_view spelt(text, std::to_chars(text, std::end(text), size, std::chars_format::hex).ptr);
  const std::string_view mantissa = spelt.substr(0, spelt.find('p'));
  out += mantissa;
  if (mantissa.size() == 1) out += '.';
  out.append(std::max<int64_t>(places - std::max<int64_t>(std::ssize(mantissa) - 2, 0), 0), '0');
  out += 'p';
  out += std::to_string(exponent + std::stoi(std::string(spelt.substr(mantissa.size() + 1))));
}

}  // namespace

bool appendNumber(std::string& out, const Conversion& conversion, int64_t value, int bits) {
  if (conversion.letter == 'd') {
    appendSigned(out, conversion, value < 0, "",
                 [&] { Digits({value, 19, 0}).appendFixed(out, conversion, 0); });
    return true;
  }
  const bool octal = conversion.letter == 'o';
  if ((!octal && conversion.letter != 'x') || conversion.plus || conversion.space || conversion.parentheses)
    return false;
  appendSigned(out, conversion, false,
               !conversion.alternate ? ""
               : octal               ? "0"
                                     : "0x",
               [&] {
                 char text[kMaxFormattedBytes];
                 out.append(
                     text,
                     std::to_chars(text, std::end(text), value & firstBytes(bits / 8), octal ? 8 : 16).ptr);
               });
  return true;
}

bool appendNumber(std::string& out, const Conversion& conversion, double value) {
  if (std::string_view("aefg").find(conversion.letter) == std::string_view::npos) return false;
  if (std::isnan(value)) {
    out += "NaN";
  } else if (std::isinf(value)) {
    Conversion unfilled = conversion;
    unfilled.zeros = false;
    appendSigned(out, unfilled, value < 0, "", [&] { out += "Infinity"; });
  } else if (conversion.letter == 'a') {
    appendSigned(out, conversion, std::signbit(value), "0x",
                 [&] { appendHexadecimal(out, conversion.precision, std::abs(value)); });
  } else {
    return appendReal(out, conversion, std::signbit(value), printedDigits(value));
  }
  return true;
}

bool appendNumber(std::string& out, const Conversion& conversion, Decimal value) {
  return appendReal(out, conversion, value.unscaled < 0, value);
}

}  // namespace headrace::rt
