#include "runtime/time/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace headrace::rt {
namespace {

constexpr int64_t kSecond = 1'000;
constexpr int64_t kMinute = 60 * kSecond;
constexpr int64_t kFarBehind = 10 * kSecond;
constexpr int64_t kLongWait = 3 * kSecond;
constexpr int64_t kBetweenWaitingNotes = 10 * kMinute;
constexpr size_t kMostNamed = 4;
constexpr std::string_view kEffects[] = {
    "dropped {0}; {1} would have kept {2}",
    "{0} missed windows that had closed; {1} would have counted {2} in all",
    "{0} may have missed partners that had been freed; {1} would have kept those",
};

/// "1 h 5 min 2.5 s"
std::string spelt(int64_t millis) {
  constexpr std::pair<int64_t, const char*> kUnits[] = {
      {24 * 60 * kMinute, "d"}, {60 * kMinute, "h"}, {kMinute, "min"}};
  std::vector<std::string> parts;
  for (const auto& [length, unit] : kUnits) {
    if (millis >= length) parts.push_back(fmt::format("{} {}", millis / length, unit));
    millis %= length;
  }
  if (millis != 0 || parts.empty())
    parts.push_back(fmt::format("{} s", static_cast<double>(millis) / kSecond));
  return fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace

void LateRowNotes::add(uint32_t stage, const LateRows& late) {
  for (size_t effect = 0; effect < late.byEffect.size(); ++effect) {
    const auto [count, lateness] = late.byEffect[effect];
    if (count == 0) continue;
    Total& total = totals_[{stage, effect}];
    total.tally = {total.tally.count + count, std::max(total.tally.lateness, lateness)};
    total.site = late.site;
  }
}

void LateRowNotes::reportIfDue(std::chrono::steady_clock::time_point now) {
  if (totals_.empty() || (reportedAt_ && now - *reportedAt_ < std::chrono::minutes(1))) return;
  reportedAt_ = now;
  report();
}

void LateRowNotes::report() {
  for (auto& [key, total] : totals_) {
    const auto [count, lateness] = total.tally;
    if (std::exchange(total.reported, count) == count || !note_) continue;
    const auto& [place, excerpt] = spec_.sites[total.site];
    const std::string what = fmt::format(
        fmt::runtime(kEffects[key.second]), fmt::format("{} late row{}", count, count == 1 ? "" : "s"),
        spelt(lateness) + " more delay in the WATERMARK", count == 1 ? "it" : "them");
    note_(fmt::format("{}: note: {}\n{}", place.empty() ? "headrace" : place, what, excerpt));
  }
}

void WaitingNotes::look(std::span<const Table> tables, int64_t now) {
  int64_t highest = kNoWatermark;
  for (const Table& table : tables) highest = std::max(highest, table.watermark.highest());
  if (highest == kNoWatermark || !note_) return;

  std::vector<std::string> causes;
  bool hasIdleTimeout = true;
  for (const auto& [spec, source, watermark, live] : tables) {
    for (const uint32_t split : watermark.splits()) {
      const int64_t time = watermark.of(split);
      Lag& lag = lags_[{&source, split}];
      const bool holdsBack = live && !watermark.isIdle(split) && time < highest - kFarBehind;
      lag.since = holdsBack ? lag.since.value_or(now) : std::optional<int64_t>();
      if (!lag.since || now - *lag.since < kLongWait ||
          (lag.notedAt && now - *lag.notedAt < kBetweenWaitingNotes))
        continue;
      lag.notedAt = now;
      hasIdleTimeout = hasIdleTimeout && watermark.hasIdleTimeout();
      const std::string name = source.splitName(split);
      causes.push_back(
          fmt::format("table '{}'{}{}, which {}", spec.name, name.empty() ? "" : ", ", name,
                      time == kNoWatermark ? "has had no row" : "is " + spelt(highest - time) + " behind"));
    }
  }
  if (causes.empty()) return;
  if (causes.size() > kMostNamed) {
    causes[kMostNamed - 1] = fmt::format("{} more", causes.size() - kMostNamed + 1);
    causes.resize(kMostNamed);
  }
  note_(fmt::format(
      "headrace: note: event time waits for {}{}", fmt::join(causes, "; and for "),
      hasIdleTimeout ? ""
                     : ". To go on without an input that is silent, set 'table.exec.source.idle-timeout'"));
}

}  // namespace headrace::rt
