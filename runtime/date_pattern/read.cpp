#include <absl/strings/ascii.h>
#include <strings.h>

#include <algorithm>
#include <utility>

#include "runtime/date_pattern/pattern.h"
#include "runtime/date_pattern/resolve.h"
#include "runtime/values/text.h"

namespace headrace::rt::dates {
namespace {

using Kind = Step::Kind;
using Sign = Step::Sign;

/// In minutes.
// clang-format off
constexpr std::pair<std::string_view, int32_t> kAbbreviations[] = {
    {"EST", -300}, {"EDT", -240}, {"CST", -360}, {"CDT", -300}, {"MST", -420}, {"MDT", -360}, {"PST", -480},
    {"PDT", -420}, {"AKST", -540}, {"AKDT", -480}, {"HST", -600}, {"WET", 0}, {"WEST", 60}, {"BST", 60},
    {"CET", 60}, {"CEST", 120}, {"EET", 120}, {"EEST", 180}, {"MSK", 180}, {"HKT", 480}, {"SGT", 480},
    {"JST", 540}, {"KST", 540}, {"AEST", 600}, {"AEDT", 660}, {"NZST", 720}, {"NZDT", 780}};
// clang-format on

/// The offset that a zone's name or abbreviation stands for at a local time.
std::optional<int32_t> offsetOfName(std::string_view name, int64_t local, const TimeZone& session) {
  constexpr int64_t kHalfYear = int64_t{183} * kMillisPerDay;
  const std::string upper = absl::AsciiStrToUpper({name.data(), name.size()});
  for (const int64_t season : {local, local - kHalfYear}) {
    if (session.abbreviationAt(season) == upper) return session.offsetAt(season);
  }
  const auto* known = std::ranges::find(kAbbreviations, upper, [](const auto& entry) { return entry.first; });
  if (known != std::end(kAbbreviations)) return known->second * kMillisPerMinute;
  const std::optional<TimeZone> zone = TimeZone::find(name);
  return zone ? std::optional(zone->offsetOfLocal(local)) : std::nullopt;
}

}  // namespace

/// Takes the fields out of a text, step by step.
class Scanner {
 public:
  Scanner(const Pattern& pattern, Context& context, String text)
      : pattern_(pattern), context_(context), strict_(pattern.dialect_ == Dialect::Strict) {
    state_.rest = text.view();
  }

  std::optional<Reading> run() {
    if (!scan(0, pattern_.steps_.size()) || (strict_ && !state_.rest.empty())) return std::nullopt;
    std::optional<Timestamp> local = (strict_ ? resolveStrictly : resolveLeniently)(state_.fields);
    if (local && local->millis < centuryStart_) {
      for (const Field year : {Field::YearOfEra, Field::WeekYear}) {
        if (state_.fields.has(year)) state_.fields.replace(year, state_.fields.get(year) + 100);
      }
      local = resolveLeniently(state_.fields);
    }
    if (!local) return std::nullopt;
    if (state_.zoneName.empty()) return Reading{*local, state_.offset};
    const std::optional<int32_t> offset = offsetOfName(state_.zoneName, local->millis, context_.session.zone);
    if (!offset) return std::nullopt;
    return Reading{*local, state_.offset.value_or(*offset)};
  }

 private:
  struct State {
    std::string_view rest;
    Fields fields;
    std::optional<int32_t> offset;
    std::string_view zoneName;
  };

  bool scan(size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      const Step& step = pattern_.steps_[i];
      if (step.kind == Kind::Section) {
        const State before = state_;
        if (!literal(step) || !scan(i + 1, step.end)) state_ = before;
        i = step.end - 1;
      } else if (!(step.padTo > 0 ? padded(step) : field(step)) || !literal(step)) {
        return false;
      }
    }
    return true;
  }

  bool literal(const Step& step) {
    if (state_.rest.size() < step.textSize ||
        !sameBytes(state_.rest.data(), pattern_.texts_.data() + step.textOffset, step.textSize)) {
      return false;
    }
    state_.rest.remove_prefix(step.textSize);
    return true;
  }

  bool take(std::string_view text) {
    if (!state_.rest.starts_with(text)) return false;
    state_.rest.remove_prefix(text.size());
    return true;
  }

  bool padded(const Step& step) {
    if (state_.rest.size() < step.padTo) return false;
    const std::string_view after = state_.rest.substr(step.padTo);
    state_.rest = state_.rest.substr(0, step.padTo);
    while (take(" ")) continue;
    const bool filled = field(step) && state_.rest.empty();
    state_.rest = after;
    return filled;
  }

  [[gnu::always_inline]] bool field(const Step& step) {
    if (step.kind == Kind::Nothing) return true;
    const size_t before = state_.rest.size();
    while (!strict_ && step.kind != Kind::Name && (take(" ") || take("\t"))) continue;
    switch (step.kind) {
      case Kind::Name: return name(step);
      case Kind::Offset: return offset(step) || (!strict_ && !step.zulu && zoneName());
      case Kind::GmtOffset: return state_.rest.starts_with("GMT") && zoneName();
      case Kind::ZoneId:
      case Kind::ZoneName: return zoneName();
      default: return strict_ ? strictNumber(step) : lenientNumber(step, before - state_.rest.size());
    }
  }

  bool set(Field field, int64_t value) {
    if (strict_ && state_.fields.get(field, value) != value) return false;
    state_.fields.set(field, value);
    return true;
  }

  size_t countDigits(size_t most) const {
    size_t count = 0;
    most = std::min(most, state_.rest.size());
    while (count < most && static_cast<uint8_t>(state_.rest[count] - '0') < 10) ++count;
    return count;
  }

  /// One that is too large for any field stays so.
  int64_t takeDigits(size_t count) {
    constexpr int64_t kTooLarge = 100'000'000'000'000'000;
    int64_t value = 0;
    for (const char digit : state_.rest.substr(0, count))
      value = std::min(value * 10 + (digit - '0'), kTooLarge);
    state_.rest.remove_prefix(count);
    return value;
  }

  bool strictNumber(const Step& step) {
    const bool negative = step.sign != Sign::None && take("-");
    const bool plus = !negative && step.sign == Sign::PlusIfLong && take("+");
    const size_t available = countDigits(step.mostDigits + step.reserved);
    if (available < step.width) return false;
    const size_t count = std::max<size_t>(available, step.width + step.reserved) - step.reserved;
    if (step.sign == Sign::PlusIfLong && !negative && plus != (count > step.width)) return false;
    int64_t value = takeDigits(count);
    if (step.kind == Kind::TwoDigitYear) value += 2000;
    if (step.kind == Kind::Fraction) value *= static_cast<int64_t>(kPowersOfTen[9 - count]);
    return !(negative && value == 0) && set(step.field, negative ? -value : value);
  }

  /// Where numbers touch, the blanks before one count towards its width.
  bool lenientNumber(const Step& step, size_t blanks) {
    const bool touches = step.mostDigits == step.width;
    if (touches && (blanks >= step.width || blanks + state_.rest.size() < step.width)) return false;
    const bool negative = take("-");
    const size_t count = countDigits(touches ? step.width - blanks - negative : state_.rest.size());
    const int64_t value = takeDigits(count);
    if (count == 0 || value >= kNanosPerSecond) return false;
    const bool isYear = step.field == Field::YearOfEra || step.field == Field::WeekYear;
    if (isYear && step.width <= 2 && count == 2 && !negative) return set(step.field, nearYear(value));
    return set(step.field, negative ? -value : value);
  }

  /// The century is the one that began 80 years ago.
  int64_t nearYear(int64_t twoDigits) {
    centuryStart_ = plusMonths(context_.rowTime(), -80 * 12);
    const int64_t first = Moment({centuryStart_, 0, 3})[Field::Year];
    return first + floorRemainder(twoDigits - first, 100);
  }

  bool name(const Step& step) {
    const auto [first, names] = namesOf(step.field);
    // Leniently, a name may be in full or abbreviated, and in either case.
    for (uint32_t form = strict_ ? step.width : step.field == Field::Era; form <= (strict_ ? step.width : 1);
         ++form) {
      for (size_t i = names.size(); i-- > 0;) {
        const std::string_view name = names[i].forms[form];
        const std::string_view found = state_.rest.substr(0, name.size());
        if (found.size() < name.size() || (found.front() | 0x20) != (name.front() | 0x20)) continue;
        if (strict_ ? found != name : ::strncasecmp(found.data(), name.data(), name.size()) != 0) continue;
        state_.rest.remove_prefix(name.size());
        return set(step.field, first + static_cast<int64_t>(i));
      }
    }
    return false;
  }

  bool offset(const Step& step) {
    const std::string_view text = state_.rest;
    state_.offset = step.zulu && take("Z") ? 0 : numericOffset(step);
    if (!state_.offset) state_.rest = text;
    return state_.offset.has_value();
  }

  std::optional<int32_t> numericOffset(const Step& step) {
    const char* const begin = state_.rest.data();
    const auto pair = [&](bool afterColon) {
      const std::string_view before = state_.rest;
      if ((!afterColon || take(":")) && countDigits(2) == 2) return takeDigits(2) >= 0;
      state_.rest = before;
      return false;
    };
    const bool colons = step.width == 3 || step.width == 5;
    if (!(take("+") || take("-")) || !pair(false)) return std::nullopt;
    const bool hasMinutes = (strict_ || step.width > 1) && pair(colons);
    if (step.width > 1 && !hasMinutes) return std::nullopt;
    if (step.width > 3) pair(colons);
    return parseOffset({begin, state_.rest.data()});
  }

  /// Anything that names a zone: "+0530", "GMT-8", "CEST" or "Europe/Oslo".
  bool zoneName() {
    const std::string_view text = state_.rest;
    const auto skip = [&](size_t from, auto belongs) {
      return static_cast<size_t>(std::find_if_not(text.begin() + from, text.end(), belongs) - text.begin());
    };
    size_t size = skip(0, absl::ascii_isalpha);
    if (text.substr(size).starts_with('/')) {
      size = skip(size, [](char byte) {
        return absl::ascii_isalnum(byte) || std::string_view("/_+-").find(byte) != std::string_view::npos;
      });
    } else if (size <= 3 && (text.substr(size).starts_with('+') || text.substr(size).starts_with('-'))) {
      const size_t end = skip(size + 1, [](char byte) { return absl::ascii_isdigit(byte) || byte == ':'; });
      // An offset alone has its minutes.
      if (end >= (size == 0 ? 5 : size + 2)) size = end;
    }
    state_.zoneName = text.substr(0, size);
    state_.rest.remove_prefix(size);
    return size > 0;
  }

  const Pattern& pattern_;
  Context& context_;
  const bool strict_;
  State state_;
  /// A time before it, whose year had two digits, is meant for a century later.
  int64_t centuryStart_ = INT64_MIN;
};

std::optional<Reading> Pattern::read(Context& context, String text) const {
  if (const std::optional<int64_t> millis = fixed_ ? fixed_->read(text) : std::nullopt)
    return Reading{{*millis, 0, 3}, std::nullopt};
  return Scanner(*this, context, text).run();
}

}  // namespace headrace::rt::dates
