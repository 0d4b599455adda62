#include "runtime/time/stage_watermark.h"

#include <algorithm>
#include <tuple>

namespace headrace::rt {

void StageWatermark::combine(std::span<const News> wave, bool closing, std::vector<Mark>& marks) {
  const auto change = [&](StageSpec::Clock clock, uint32_t position, auto action) {
    LowestWatermark& lowest = lowest_[static_cast<size_t>(clock)];
    const int64_t before = lowest.value();
    action(lowest);
    if (lowest.value() != before) marks.push_back({lowest.value(), position, clock});
  };
  sent_.clear();
  for (const News& news : wave) {
    if (!news.idle) lowest_[0].setIdle(news.sender, false);
    for (Mark mark : news.marks) {
      if (mark.time != kEndOfTime) mark.time -= news.holdsBack;
      sent_.push_back({mark, news.sender});
    }
  }
  if (wave.size() > 1) {
    std::ranges::sort(sent_, {}, [](const Sent& one) {
      return std::tuple(one.mark.position, one.sender, one.mark.clock, one.mark.time);
    });
  }
  for (const auto& [mark, sender] : sent_)
    change(mark.clock, mark.position,
           [&](LowestWatermark& lowest) { lowest.raise(sender, mark.time, closing); });
  for (const News& news : wave) {
    change(StageSpec::Clock::Event, Mark::kAfterAllRows,
           [&](LowestWatermark& lowest) { lowest.setIdle(news.sender, news.idle); });
  }
}

}  // namespace headrace::rt
