#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/time/lowest_watermark.h"

namespace headrace::rt {

/// The watermarks of one stage, from those of the stages that send to it.
class StageWatermark {
 public:
  /// What a sender has to say in one wave.
  struct News {
    uint32_t sender;
    std::span<const Mark> marks;
    int64_t holdsBack;
    bool idle;
  };

  explicit StageWatermark(size_t senders) : lowest_{LowestWatermark(senders), LowestWatermark(senders)} {}

  /// Adds a mark wherever the stage's own watermark rises. Called for the waves in order.
  void combine(std::span<const News> wave, bool closing, std::vector<Mark>& marks);
  bool isIdle() const { return lowest_[0].isIdle(); }

 private:
  struct Sent {
    Mark mark;
    uint32_t sender;
  };

  std::array<LowestWatermark, 2> lowest_;  // by clock
  std::vector<Sent> sent_;
};

}  // namespace headrace::rt
