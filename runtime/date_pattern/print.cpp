#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/date_pattern/pattern.h"
#include "runtime/values/format.h"
#include "runtime/values/text.h"

namespace headrace::rt::dates {
namespace {

using Kind = Step::Kind;

char* append(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

/// Moves the text from `begin` to `end` to the right, so that it is at least `size` long.
char* fill(char* begin, char* end, size_t size, char filler) {
  const size_t missing = size - std::min<size_t>(size, end - begin);
  if (missing == 0) return end;
  std::memmove(begin + missing, begin, end - begin);
  std::memset(begin, filler, missing);
  return end + missing;
}

char* printPair(char* out, uint64_t number) {
  storeWord(out, splitPairs(number, 0x0F) | kZeros);
  return out + 2;
}

[[gnu::always_inline]] inline char* printNumber(char* out, int64_t value, const Step& step) {
  if (step.width == 2 && static_cast<uint64_t>(value) < 100) return printPair(out, value);
  if (step.width - 1 < 8 && static_cast<uint64_t>(value) < static_cast<uint64_t>(kPowersOfTen[step.width])) {
    storeWord(out, (splitDigits(value) | kZeros) >> (64 - 8 * step.width));
    return out + step.width;
  }
  if (value < 0) *out++ = '-';
  if (step.sign == Step::Sign::PlusIfLong && value >= kPowersOfTen[step.width]) *out++ = '+';
  return fill(out, formatInteger(out, std::abs(value)), step.width, '0');
}

/// "+05", "+0530", "+05:30", and the last two with seconds where there are any, as 'X' to 'XXXXX' print.
char* printOffset(char* out, int32_t offset, uint32_t count, Dialect dialect) {
  const uint32_t seconds = std::abs(offset) / 1000;
  *out++ = offset < 0 ? '-' : '+';
  out = printPair(out, seconds / 3600);
  const auto part = [&](uint32_t number) {
    *out = ':';
    out = printPair(out + (count == 3 || count == 5), number);
  };
  if (count > 1 || (dialect == Dialect::Strict && seconds / 60 % 60 != 0)) part(seconds / 60 % 60);
  if (count > 3 && seconds % 60 != 0) part(seconds % 60);
  return out;
}

/// "GMT+05:00", or in short "GMT+5".
char* printGmtOffset(char* out, int32_t offset, bool inFull) {
  out = append(out, "GMT");
  if (offset == 0) return out;
  char* end = printOffset(out, offset, 5, Dialect::Strict);
  if (inFull) return end;
  if (offset % kMillisPerHour == 0) end -= 3;
  return out[1] == '0' ? std::copy(out + 2, end, out + 1) : end;
}

bool hasZoneStep(std::span<const Step> steps, size_t section) {
  for (size_t i = section + 1; i < steps[section].end; ++i) {
    if (steps[i].kind > Kind::Section) return true;
    if (steps[i].kind == Kind::Section) i = steps[i].end - 1;
  }
  return false;
}

}  // namespace

String Pattern::print(Arena& arena, Timestamp local) const { return printIn(arena, local, Zoned{}); }

String Pattern::print(Arena& arena, Instant instant, const TimeZone& zone) const {
  const Timestamp local = zone.toLocal(instant);
  if (!needsZone_) return print(arena, local);
  return printIn(arena, local,
                 Zoned{zone.offsetAt(instant.millis), zone.abbreviationAt(instant.millis), zone.id()});
}

String Pattern::printIn(Arena& arena, Timestamp local, const Zoned& zone) const {
  char* out = arena.reserve(mostBytes_);
  if (char* end = fixed_ ? fixed_->print(out, local.millis) : nullptr) return arena.keep(end);
  const Moment moment(local);
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    char* const begin = out;
    switch (step.kind) {
      case Kind::Nothing: break;
      case Kind::Number: out = printNumber(out, moment[step.field], step); break;
      case Kind::TwoDigitYear: out = printPair(out, std::abs(moment[step.field]) % 100); break;
      case Kind::Fraction:
        *out = static_cast<char>('0' + moment[Field::Nano] / kEightDigits);
        formatEightDigits(out + 1, moment[Field::Nano] % kEightDigits);
        out += step.width;
        break;
      case Kind::Name: {
        const auto [first, names] = namesOf(step.field);
        out = append(out, names[moment[step.field] - first].forms[step.width]);
        break;
      }
      case Kind::Section:
        // Flink has no zone to show with a strict pattern, and so leaves these out.
        if (!hasZoneStep(steps_, i)) break;
        i = step.end - 1;
        continue;
      case Kind::Offset:
        out = step.zulu && zone.offset == 0 ? append(out, "Z")
                                            : printOffset(out, zone.offset, step.width, dialect_);
        break;
      case Kind::GmtOffset: out = printGmtOffset(out, zone.offset, step.width == 4); break;
      case Kind::ZoneId: out = append(out, zone.id.substr(0, kMaxFormattedBytes)); break;
      case Kind::ZoneName:
        out = !zone.abbreviation.empty() && absl::ascii_isalpha(zone.abbreviation.front())
                  ? append(out, zone.abbreviation.substr(0, kMaxFormattedBytes))
                  : printGmtOffset(out, zone.offset, true);
        break;
    }
    if (step.padTo > 0) out = fill(begin, out, step.padTo, ' ');
    out = copyText(out, {texts_.data() + step.textOffset, step.textSize});
  }
  return arena.keep(out);
}

}  // namespace headrace::rt::dates
