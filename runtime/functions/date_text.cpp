#include "runtime/functions/date_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "runtime/date_pattern/pattern.h"
#include "runtime/functions/arithmetic.h"
#include "runtime/functions/failures.h"
#include "runtime/prepared.h"
#include "runtime/values/parse.h"

namespace headrace::rt {

using dates::Dialect;
using dates::Pattern;
using dates::Reading;

class StrictPattern : public Pattern {
 public:
  explicit StrictPattern(std::string_view pattern) : Pattern(pattern, Dialect::Strict) {}

  /// Most rows have the day or the minute of the row before. Each thread has patterns of its own.
  String printAgain(Arena& arena, Timestamp local) const {
    if (local.millis >= last_.from && local.millis < last_.to) {
      char* out = arena.reserve(sizeof last_.text);
      std::memcpy(out, last_.text, sizeof last_.text);
      return arena.keep(out + last_.size);
    }
    const String text = print(arena, local);
    if (resolution_ > 1 && text.size <= sizeof last_.text && ++misses_ % kMissesPerTry == 0) {
      const int64_t from = local.millis - floorRemainder(local.millis, resolution_);
      last_ = {from, from + resolution_, text.size};
      std::memcpy(last_.text, text.data, sizeof last_.text);
    }
    return text;
  }

 private:
  static constexpr uint32_t kMissesPerTry = 8;  // so that scattered times pay little

  struct Printed {
    int64_t from = 0;
    int64_t to = 0;
    size_t size = 0;
    char text[32] = {};
  };

  const int64_t resolution_ = resolution();
  mutable Printed last_;
  mutable uint32_t misses_ = 0;
};

class LenientPattern : public Pattern {
 public:
  explicit LenientPattern(std::string_view pattern) : Pattern(pattern, Dialect::Lenient) {}
};

class NamedZone {
 public:
  explicit NamedZone(std::string_view name) : name(name), zone(TimeZone::find(name)) {}

  Failure fail(Context& context) const {
    return context.fail(
        fmt::format("unknown time zone {}; it must be {}", quoteForMessage(name), expectedZones()));
  }

  std::string name;
  std::optional<TimeZone> zone;
};

template const StrictPattern& prepare<StrictPattern>(Context&, int32_t, String);
template const LenientPattern& prepare<LenientPattern>(Context&, int32_t, String);
template const NamedZone& prepare<NamedZone>(Context&, int32_t, String);

namespace {

const Pattern& defaultPattern() {
  static const LenientPattern kPattern("yyyy-MM-dd HH:mm:ss");
  return kPattern;
}

/// A text that does not fit the pattern gets a second chance, as in Flink.
std::optional<Reading> readStrictly(Context& context, String text, const Pattern& pattern) {
  if (const std::optional<Reading> reading = pattern.read(context, text))
    return Reading{withPrecision(reading->local, 3), reading->offset};
  const std::optional<Timestamp> local = toTimestamp(withoutBlanks(text));
  return local ? std::optional(Reading{*local, std::nullopt}) : std::nullopt;
}

/// The milliseconds of the instant.
std::optional<int64_t> readLeniently(Context& context, String text, const Pattern& pattern,
                                     const TimeZone& zone) {
  const std::optional<Reading> reading = pattern.read(context, text);
  if (!reading) return std::nullopt;
  const int64_t local = reading->local.millis;
  return local - (reading->offset ? *reading->offset : zone.offsetOfLocal(local, Overlap::Later));
}

int64_t readSeconds(Context& context, String text, const Pattern& pattern) {
  const std::optional<int64_t> millis = readLeniently(context, text, pattern, context.session.zone);
  return millis ? floorDivide(*millis, 1000) : std::numeric_limits<int64_t>::min();
}

String printSeconds(Context& context, int64_t seconds, const Pattern& pattern) {
  return pattern.print(context.arena, {multiply<int64_t>(seconds, 1000), 0, 3}, context.session.zone);
}

}  // namespace

Fallible<String> formatDate(Context& context, Timestamp value, Prepared<StrictPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  if (pattern->needsZone()) {
    return context.fail(
        fmt::format("the pattern shows a time zone, but the TIMESTAMP {} has none; cast it to TIMESTAMP_LTZ",
                    toString(value)));
  }
  return pattern->printAgain(context.arena, value);
}

Fallible<String> formatDate(Context& context, Instant value, Prepared<StrictPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  if (!pattern->needsZone()) return pattern->printAgain(context.arena, context.session.zone.toLocal(value));
  return pattern->print(context.arena, value, context.session.zone);
}

Fallible<std::optional<String>> formatDate(Context& context, String text, Prepared<LenientPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  const std::optional<Reading> reading = defaultPattern().read(context, text);
  if (!reading) return std::nullopt;
  return pattern->print(context.arena, reading->local);
}

std::optional<Date> toDate(String text) { return parseDate(text, Spelling::Cast); }

Fallible<std::optional<Date>> toDate(Context& context, String text, Prepared<LenientPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  const std::optional<Reading> reading = pattern->read(context, text);
  if (!reading) return std::nullopt;
  const int64_t days = floorDivide(reading->local.millis - reading->offset.value_or(0), kMillisPerDay);
  if (days != static_cast<int32_t>(days)) return std::nullopt;
  return Date{static_cast<int32_t>(days)};
}

std::optional<Timestamp> toTimestamp(String text) { return parseTimestamp(text, 3, Spelling::Cast); }

Fallible<std::optional<Timestamp>> toTimestamp(Context& context, String text,
                                               Prepared<StrictPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  const std::optional<Reading> reading = readStrictly(context, text, *pattern);
  if (!reading) return std::nullopt;
  return reading->local;
}

Fallible<Instant> readInstant(Context& context, String text) {
  if (const std::optional<Timestamp> value = toTimestamp(text)) return Instant{value->millis, 0, 3};
  return failToParse(context, text, TypeKind::Timestamp, {3, 0});
}

Fallible<std::optional<Instant>> readInstant(Context& context, String text, Prepared<StrictPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  const std::optional<Reading> reading = readStrictly(context, text, *pattern);
  if (!reading) return std::nullopt;
  return Instant{reading->local.millis - reading->offset.value_or(0), 0, 3};
}

Fallible<std::optional<Instant>> readInstant(Context& context, String text, Prepared<StrictPattern> pattern,
                                             Prepared<NamedZone> zone) {
  if (!pattern->valid()) return pattern->fail(context);
  if (!zone->zone && !hasZoneDatabase()) return zone->fail(context);
  const std::optional<Reading> reading = readStrictly(context, text, *pattern);
  if (!reading || !zone->zone) return std::nullopt;
  if (reading->offset) return Instant{reading->local.millis - *reading->offset, 0, 3};
  return zone->zone->toInstant(reading->local);
}

int64_t unixTimestamp(Context& context, String text) { return readSeconds(context, text, defaultPattern()); }

Fallible<int64_t> unixTimestamp(Context& context, String text, Prepared<LenientPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  return readSeconds(context, text, *pattern);
}

String fromUnixTime(Context& context, int64_t seconds) {
  return printSeconds(context, seconds, defaultPattern());
}

Fallible<String> fromUnixTime(Context& context, int64_t seconds, Prepared<LenientPattern> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  return printSeconds(context, seconds, *pattern);
}

Fallible<std::optional<String>> convertZone(Context& context, String text, Prepared<NamedZone> from,
                                            Prepared<NamedZone> to) {
  if (!from->zone) return from->fail(context);
  if (!to->zone) return to->fail(context);
  const std::optional<int64_t> millis = readLeniently(context, text, defaultPattern(), *from->zone);
  if (!millis) return std::nullopt;
  return defaultPattern().print(context.arena, {*millis, 0, 3}, *to->zone);
}

}  // namespace headrace::rt
