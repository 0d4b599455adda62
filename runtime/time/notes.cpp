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
  if (late.count == 0) return;
  LateRows& total = totals_[stage].late;
  total = {total.count + late.count, std::max(total.lateness, late.lateness), late.site};
}

void LateRowNotes::reportIfDue(std::chrono::steady_clock::time_point now) {
  if (totals_.empty() || (reportedAt_ && now - *reportedAt_ < std::chrono::minutes(1))) return;
  reportedAt_ = now;
  report();
}

void LateRowNotes::report() {
  for (auto& [stage, total] : totals_) {
    const auto& [count, lateness, site] = total.late;
    if (std::exchange(total.reported, count) == count || !note_) continue;
    const auto& [place, excerpt] = spec_.sites[site];
    note_(fmt::format("{}: note: dropped {} late {}; {} more delay in the WATERMARK would have kept {}\n{}",
                      place.empty() ? "headrace" : place, count, count == 1 ? "row" : "rows", spelt(lateness),
                      count == 1 ? "it" : "them", excerpt));
  }
}

void WaitingNotes::look(std::span<const Table> tables, bool hasIdleTimeout, int64_t now) {
  int64_t highest = kNoWatermark;
  for (const Table& table : tables) {
    for (const uint32_t split : table.watermark.splits()) {
      if (table.watermark.of(split) != kEndOfTime) highest = std::max(highest, table.watermark.of(split));
    }
  }
  if (highest == kNoWatermark || !note_) return;

  std::vector<std::string> causes;
  for (const auto& [spec, source, watermark] : tables) {
    for (const uint32_t split : watermark.splits()) {
      const int64_t time = watermark.of(split);
      Lag& lag = lags_[{&source, split}];
      const bool holdsBack = !source.bounded() && !watermark.isIdle(split) && time < highest - kFarBehind;
      lag.since = holdsBack ? lag.since.value_or(now) : std::optional<int64_t>();
      if (!lag.since || now - *lag.since < kLongWait ||
          (lag.notedAt && now - *lag.notedAt < kBetweenWaitingNotes))
        continue;
      lag.notedAt = now;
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
