#pragma once

#include <cstdint>
#include <span>

#include "runtime/buffer.h"
#include "runtime/declare.h"
#include "runtime/time/mark.h"

namespace headrace::rt {

/// The rows of one block at which the running maximum of the watermark's expression rose.
class Rises {
 public:
  void add(int64_t time, uint32_t position) {
    // No branch, since no pattern tells which rows do.
    marks_.add({time, position, StageSpec::Clock::Event}, time > highest_);
    highest_ = time > highest_ ? time : highest_;
  }
  std::span<const Mark> marks() const { return marks_.all(); }
  void clear() {
    marks_.clear();
    highest_ = kNoWatermark;
  }

 private:
  Records<Mark> marks_;
  int64_t highest_ = kNoWatermark;
};

HEADRACE_INTRINSIC inline void noteWatermark(Rises& rises, int64_t time, uint32_t position) {
  rises.add(time, position);
}

}  // namespace headrace::rt
