#pragma once

#include <cstdint>
#include <cstring>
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
    const Mark mark{time, position, StageSpec::Clock::Event};
    char* out = marks_.reserve(sizeof mark);
    std::memcpy(out, &mark, sizeof mark);
    marks_.setEnd(out + (time > highest_ ? sizeof mark : 0));
    highest_ = time > highest_ ? time : highest_;
  }
  std::span<const Mark> marks() const {
    return {reinterpret_cast<const Mark*>(marks_.data()), marks_.size() / sizeof(Mark)};
  }
  void clear() {
    marks_.clear();
    highest_ = kNoWatermark;
  }

 private:
  Buffer marks_;
  int64_t highest_ = kNoWatermark;
};

HEADRACE_INTRINSIC inline void noteWatermark(Rises& rises, int64_t time, uint32_t position) {
  rises.add(time, position);
}

}  // namespace headrace::rt
