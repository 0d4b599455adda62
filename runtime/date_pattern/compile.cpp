#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/date_pattern/pattern.h"
#include "runtime/values/format.h"

namespace headrace::rt::dates {
namespace {

using Kind = Step::Kind;
using Sign = Step::Sign;

constexpr size_t kLongestPattern = 1000;
constexpr uint32_t kMostDigits = 19;

Step number(Field field, uint32_t fewest, uint32_t most, Sign sign = Sign::None) {
  return {.kind = Kind::Number, .field = field, .sign = sign, .width = fewest, .mostDigits = most};
}

Step twoDigitYear(Field field) {
  return {.kind = Kind::TwoDigitYear, .field = field, .width = 2, .mostDigits = 2};
}

/// Up to three letters abbreviate, four give the full name and five the narrow one.
Step name(Field field, uint32_t count) {
  return {.kind = Kind::Name, .field = field, .width = count <= 3 ? 1 : (count - 4) * 2};
}

Step offset(uint32_t count, bool zulu) { return {.kind = Kind::Offset, .width = count, .zulu = zulu}; }

std::optional<Step> within(bool allowed, const Step& step) {
  return allowed ? std::optional(step) : std::nullopt;
}

/// The letters that stand for the same number in both dialects.
std::optional<Field> sharedField(char letter) {
  switch (letter) {
    case 'M':
    case 'L': return Field::Month;
    case 'd': return Field::Day;
    case 'D': return Field::DayOfYear;
    case 'w': return Field::WeekOfYear;
    case 'W': return Field::WeekOfMonth;
    case 'H': return Field::Hour;
    case 'k': return Field::ClockHour;
    case 'K': return Field::HourOfHalfDay;
    case 'h': return Field::ClockHourOfHalfDay;
    case 'm': return Field::Minute;
    case 's': return Field::Second;
    default: return std::nullopt;
  }
}

std::optional<Step> strictStep(char letter, uint32_t count) {
  const auto small = [&](Field field) {
    return count == 1 ? number(field, 1, kMostDigits, Sign::Minus) : number(field, 2, 2);
  };
  const auto numberOrName = [&](Field field) {
    return within(count <= 5, count <= 2 ? small(field) : name(field, count));
  };
  const auto large = [&](Field field, Sign sign) {
    return within(count <= kMostDigits, number(field, count, kMostDigits, sign));
  };
  const auto year = [&](Field field) {
    return count == 2 ? twoDigitYear(field) : large(field, count < 4 ? Sign::Minus : Sign::PlusIfLong);
  };
  switch (letter) {
    case 'G': return within(count <= 5, name(Field::Era, count));
    case 'y': return year(Field::YearOfEra);
    case 'u': return year(Field::Year);
    case 'Y': return year(Field::WeekYear);
    case 'Q':
    case 'q': return numberOrName(Field::Quarter);
    case 'M':
    case 'L': return numberOrName(Field::Month);
    case 'w': return within(count <= 2, number(Field::WeekOfYear, count, 2));
    case 'W': return within(count == 1, number(Field::WeekOfMonth, 1, 1));
    case 'D':
      return within(count <= 3, count == 1 ? small(Field::DayOfYear) : number(Field::DayOfYear, count, 3));
    case 'F': return within(count == 1, small(Field::AlignedWeekday));
    case 'g': return large(Field::JulianDay, Sign::Minus);
    case 'E': return within(count <= 5, name(Field::Weekday, count));
    case 'c':
    case 'e':
      return within(count <= 5 && (letter == 'e' || count != 2),
                    count <= 2 ? number(Field::Weekday, count, count) : name(Field::Weekday, count));
    case 'a': return within(count == 1, name(Field::HalfDay, count));
    case 'B': return within(count == 1 || count == 4 || count == 5, name(Field::DayPeriod, count));
    case 'S': return within(count <= 9, {Kind::Fraction, Field::Nano, Sign::None, count, count});
    case 'n': return large(Field::Nano, Sign::None);
    case 'A': return large(Field::MilliOfDay, Sign::None);
    case 'N': return large(Field::NanoOfDay, Sign::None);
    case 'X':
    case 'x': return within(count <= 5, offset(count, letter == 'X'));
    case 'Z':
      if (count == 4) return Step{.kind = Kind::GmtOffset, .width = count};
      return within(count <= 5, count == 5 ? offset(5, true) : offset(2, false));
    case 'O': return within(count == 1 || count == 4, {.kind = Kind::GmtOffset, .width = count});
    case 'V': return within(count == 2, {.kind = Kind::ZoneId});
    case 'v': return within(count == 1 || count == 4, {.kind = Kind::ZoneName});
    case 'z': return within(count <= 4, {.kind = Kind::ZoneName});
    default:
      const std::optional<Field> field = sharedField(letter);
      return field ? within(count <= 2, small(*field)) : std::nullopt;
  }
}

std::optional<Step> lenientStep(char letter, uint32_t count) {
  const auto any = [&](Field field) { return number(field, count, kMostDigits); };
  switch (letter) {
    case 'G': return name(Field::Era, 1);
    case 'y': return count == 2 ? twoDigitYear(Field::YearOfEra) : any(Field::YearOfEra);
    case 'Y': return count == 2 ? twoDigitYear(Field::WeekYear) : any(Field::WeekYear);
    case 'M':
    case 'L': return count <= 2 ? any(Field::Month) : name(Field::Month, std::min(count, 4U));
    case 'F': return any(Field::WeekdayInMonth);
    case 'E': return name(Field::Weekday, std::min(count, 4U));
    case 'u': return any(Field::IsoWeekday);
    case 'a': return name(Field::HalfDay, 1);
    case 'S': return any(Field::Milli);
    case 'X': return within(count <= 3, offset(count, true));
    case 'Z': return offset(2, false);
    case 'z': return Step{.kind = Kind::ZoneName};
    default:
      const std::optional<Field> field = sharedField(letter);
      return field ? std::optional(any(*field)) : std::nullopt;
  }
}

bool isNumber(const Step& step) { return step.mostDigits > 0; }

std::optional<FixedLayout> fixedLayoutOf(std::span<const Step> steps, std::string_view texts) {
  FixedLayout layout;
  for (const Step& step : steps) {
    const bool digits =
        step.kind == Kind::Fraction || (step.kind == Kind::Number && step.field != Field::Nano);
    const bool fixed =
        step.kind == Kind::Nothing || (digits && step.padTo == 0 && layout.addField(step.field, step.width));
    if (!fixed || !layout.addText(texts.substr(step.textOffset, step.textSize))) return std::nullopt;
  }
  return layout;
}

}  // namespace

class Compiler {
 public:
  Compiler(Pattern& pattern, std::string_view source)
      : pattern_(pattern),
        steps_(pattern.steps_),
        rest_(source),
        strict_(pattern.dialect_ == Dialect::Strict) {}

  /// Gives what is wrong with the pattern, or an empty text.
  std::string run() {
    if (rest_.size() > kLongestPattern) return fmt::format("it is longer than {} bytes", kLongestPattern);
    while (!rest_.empty() && fault_.empty()) next();
    while (!sections_.empty()) closeSection();
    return fault_;
  }

 private:
  void next() {
    const char first = rest_.front();
    if (absl::ascii_isalpha(first)) return letters();
    rest_.remove_prefix(1);
    if (first == '\'') return quoted();
    if (!strict_ || std::string_view("[]{}#").find(first) == std::string_view::npos) return literal(first);
    if (first == '[') {
      sections_.push_back(steps_.size());
      add({.kind = Kind::Section});
    } else if (first == ']' && !sections_.empty()) {
      closeSection();
    } else {
      fault_ = fmt::format("'{}' must be quoted", first);
    }
  }

  uint32_t takeRun() {
    const size_t count = std::min(rest_.find_first_not_of(rest_.front()), rest_.size());
    rest_.remove_prefix(count);
    return count;
  }

  void letters() {
    const uint32_t padTo = strict_ && rest_.front() == 'p' ? takeRun() : 0;
    if (rest_.empty() || !absl::ascii_isalpha(rest_.front())) {
      fault_ = "'p' must come before a field";
      return;
    }
    const char letter = rest_.front();
    const uint32_t count = takeRun();
    std::optional<Step> step = (strict_ ? strictStep : lenientStep)(letter, count);
    if (!step) {
      fault_ = fmt::format("'{}' stands for no field; quote it if it is text", std::string(count, letter));
      return;
    }
    step->padTo = padTo;
    add(*step);
  }

  void quoted() {
    if (takeQuote()) return literal('\'');
    while (!rest_.empty()) {
      const char byte = rest_.front();
      rest_.remove_prefix(1);
      if (byte == '\'' && !takeQuote()) return;
      literal(byte);
    }
    fault_ = "a quote is not closed";
  }

  bool takeQuote() {
    if (!rest_.starts_with('\'')) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void literal(char byte) {
    if (steps_.empty()) add({});
    pattern_.texts_ += byte;
    ++pattern_.mostBytes_;
    ++steps_.back().textSize;
    leader_.reset();
  }

  void closeSection() {
    steps_[sections_.back()].end = steps_.size();
    sections_.pop_back();
    add({});
  }

  /// Numbers that touch, as in 'yyyyMMdd', must share out their digits.
  void reserveDigits(const Step& step) {
    if (!strict_) {
      if (leader_ && isNumber(step)) steps_[*leader_].mostDigits = steps_[*leader_].width;
    } else if (leader_ && isNumber(step) && step.padTo == 0) {
      if (step.width == step.mostDigits && step.sign == Sign::None) {
        steps_[*leader_].reserved += step.width;
        return;
      }
      steps_[*leader_].reserved = 0;
    }
    leader_ = isNumber(step) && step.padTo == 0 ? std::optional(steps_.size()) : std::nullopt;
  }

  void add(Step step) {
    if (!strict_ && isNumber(step)) step.mostDigits = kLongestPattern;
    reserveDigits(step);
    step.textOffset = pattern_.texts_.size();
    pattern_.mostBytes_ += kMaxFormattedBytes + step.width + step.padTo;
    pattern_.needsZone_ |= step.kind > Kind::Section && sections_.empty();
    steps_.push_back(step);
  }

  Pattern& pattern_;
  std::vector<Step>& steps_;
  std::string_view rest_;
  const bool strict_;
  std::vector<size_t> sections_;
  /// The first of the numbers that the next step would touch.
  std::optional<size_t> leader_;
  std::string fault_;
};

Pattern::Pattern(std::string_view pattern, Dialect dialect) : dialect_(dialect) {
  if (const std::string fault = Compiler(*this, pattern).run(); !fault.empty())
    fault_ = fmt::format("{} is not a valid date pattern: {}", quoteForMessage(pattern), fault);
  texts_.resize(texts_.size() + kSlack);
  fixed_ = fixedLayoutOf(steps_, texts_);
}

}  // namespace headrace::rt::dates
