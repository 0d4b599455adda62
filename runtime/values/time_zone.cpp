#include "runtime/values/time_zone.h"

#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/values/calendar.h"

namespace headrace::rt {
namespace {

constexpr int64_t kBeginning = std::numeric_limits<int64_t>::min();
constexpr int64_t kEnd = std::numeric_limits<int64_t>::max();
/// After 400 years the calendar repeats, weekdays and all, and so does a rule for daylight saving.
constexpr int64_t kCycle = int64_t{146'097} * kMillisPerDay;

struct Period {
  int64_t begin;
  int32_t offset;
  const char* abbreviation;
};

// clang-format off
constexpr std::pair<std::string_view, std::string_view> kShortNames[] = {
    {"ACT", "Australia/Darwin"}, {"AET", "Australia/Sydney"}, {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"}, {"AST", "America/Anchorage"}, {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"}, {"CAT", "Africa/Harare"}, {"CNT", "America/St_Johns"}, {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"}, {"EAT", "Africa/Addis_Ababa"}, {"ECT", "Europe/Paris"},
    {"IET", "America/Indiana/Indianapolis"}, {"IST", "Asia/Kolkata"}, {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"}, {"NET", "Asia/Yerevan"}, {"NST", "Pacific/Auckland"}, {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"}, {"PRT", "America/Puerto_Rico"}, {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"}, {"VST", "Asia/Ho_Chi_Minh"}};
// clang-format on

std::optional<absl::TimeZone> load(std::string_view name) {
  if (name == "Z" || name == "UT" || name == "UTC" || name == "GMT") return absl::UTCTimeZone();
  const size_t prefix = name.starts_with("UTC") || name.starts_with("GMT") ? 3 : 2 * name.starts_with("UT");
  if (const std::optional<int32_t> offset = parseOffset(name.substr(prefix)))
    return absl::FixedTimeZone(*offset / 1000);
  const auto* known = std::ranges::find(kShortNames, name, [](const auto& entry) { return entry.first; });
  if (known != std::end(kShortNames)) name = known->second;
  // Abseil would also take the path of any file.
  const bool isName = !name.empty() && name.front() >= 'A' && name.front() <= 'Z' &&
                      name.find_first_of(std::string_view(".:\0", 3)) == std::string_view::npos;
  absl::TimeZone zone;
  return isName && absl::LoadTimeZone(std::string(name), &zone) ? std::optional(zone) : std::nullopt;
}

/// TZ, or else where /etc/localtime leads within the database.
std::string systemZoneId() {
  constexpr std::string_view kDatabase = "zoneinfo/";
  const char* chosen = std::getenv("TZ");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  std::error_code unreadable;
  const std::string id = chosen != nullptr
                             ? chosen + (*chosen == ':')
                             : std::filesystem::read_symlink("/etc/localtime", unreadable).string();
  const size_t database = id.rfind(kDatabase);
  if (database != std::string::npos) return id.substr(database + kDatabase.size());
  return id.empty() ? absl::FormatTime("%Z", absl::Now(), absl::LocalTimeZone()) : id;
}

}  // namespace

std::optional<int32_t> parseOffset(std::string_view text) {
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string digits(text.substr(1));
  const size_t colon = digits.find(':');
  if (colon == std::string::npos ? digits.size() % 2 == 1 : colon == 1) digits.insert(0, "0");
  if (digits.size() == 8 && digits[2] == ':' && digits[5] == ':') digits.erase(5, 1);
  if (digits.size() >= 5 && digits[2] == ':') digits.erase(2, 1);
  if (digits.empty() || digits.size() > 6 || digits.size() % 2 != 0) return std::nullopt;
  digits.resize(6, '0');
  uint32_t packed = 0;
  if (std::from_chars(digits.data(), digits.data() + 6, packed).ptr != digits.data() + 6) return std::nullopt;
  if (packed > 180'000 || packed / 100 % 100 > 59 || packed % 100 > 59) return std::nullopt;
  const auto seconds = static_cast<int32_t>(packed / 10'000 * 3600 + packed / 100 % 100 * 60 + packed % 100);
  return seconds * (text.front() == '-' ? -1000 : 1000);
}

/// Abseil's answers for all time, in a form that is quick to search.
struct TimeZone::Rules {
  Rules(absl::TimeZone zone, std::string_view name) : id(name) {
    absl::Time time = absl::FromUnixMillis(kBeginning);
    for (absl::TimeZone::CivilTransition change;;) {
      const absl::TimeZone::CivilInfo info = zone.At(time);
      periods.push_back({absl::ToUnixMillis(time), info.offset * 1000, info.zone_abbr});
      if (!zone.NextTransition(time, &change)) break;
      time = absl::FromCivil(change.from, absl::UTCTimeZone()) - absl::Seconds(info.offset);
    }
  }

  /// Abseil spells out a whole cycle of a rule that goes on for ever.
  bool repeats() const { return periods.back().begin > kCycle; }

  std::string id;
  std::vector<Period> periods;
};

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  // A column of names asks again for nearly every row.
  thread_local std::map<std::string, std::shared_ptr<const Rules>, std::less<>> loaded;
  auto entry = loaded.find(name);
  if (entry == loaded.end()) {
    const std::optional<absl::TimeZone> zone = load(name);
    if (!zone) return std::nullopt;
    entry = loaded.emplace(name, std::make_shared<Rules>(*zone, name)).first;
  }
  TimeZone found;
  found.rules_ = entry->second;
  return found;
}

size_t TimeZone::seek(int64_t instant) const {
  if (!rules_) {
    static const auto kSystem = std::make_shared<const Rules>(absl::LocalTimeZone(), systemZoneId());
    rules_ = kSystem;
  }
  const std::vector<Period>& periods = rules_->periods;
  const int64_t last = periods.back().begin;
  const int64_t shift = rules_->repeats() && instant >= last ? ((instant - last) / kCycle + 1) * kCycle : 0;
  const auto next = std::ranges::upper_bound(periods, instant - shift, {}, &Period::begin);
  const Period& period = next[-1];
  begin_ = static_cast<uint64_t>(period.begin) + shift;
  length_ = static_cast<uint64_t>(next == periods.end() ? kEnd : next->begin) - period.begin;
  plainLength_ = length_ - std::min(length_, 2 * kLongestShift);
  offset_ = period.offset;
  return &period - periods.data();
}

int32_t TimeZone::seekLocal(int64_t local, Overlap overlap) const {
  const auto guess = [&](int64_t offset) {
    return static_cast<int64_t>(static_cast<uint64_t>(local) - offset);
  };
  const int32_t before = offsetAt(guess(kLongestShift));
  const int32_t after = offsetAt(guess(-static_cast<int64_t>(kLongestShift)));
  const bool wasBefore = offsetAt(guess(before)) == before;
  const bool wasAfter = offsetAt(guess(after)) == after;
  return wasAfter && (!wasBefore || overlap == Overlap::Later) ? after : before;
}

std::string_view TimeZone::id() const {
  if (!rules_) seek(0);
  return rules_->id;
}

std::string_view TimeZone::abbreviationAt(int64_t instant) const {
  const size_t period = seek(instant);
  return rules_->periods[period].abbreviation;
}

bool hasZoneDatabase() {
  static const bool kHas = load("Europe/Oslo").has_value();
  return kHas;
}

const char* expectedZones() {
  if (hasZoneDatabase()) return "a time zone such as 'UTC', 'Europe/Oslo' or 'GMT-03:30'";
  return "'UTC' or an offset such as 'GMT-03:30', until the package tzdata is installed";
}

}  // namespace headrace::rt
