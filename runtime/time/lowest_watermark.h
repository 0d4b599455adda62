#pragma once

#include <cstdint>
#include <vector>

#include "runtime/time/mark.h"

namespace headrace::rt {

/// The watermark of several inputs together, by Flink's rules: the lowest of those that are not idle, or the
/// highest if all are or have ended. It never falls. Unlike in Flink, an input's end does not end time for
/// one that is idle.
class LowestWatermark {
 public:
  explicit LowestWatermark(size_t inputs = 0) { resize(inputs); }

  /// A new input has no watermark yet.
  void resize(size_t inputs);
  /// `closing` says that the time is a step towards the end, and no row's.
  void raise(size_t input, int64_t time, bool closing = false);
  void setIdle(size_t input, bool idle);

  int64_t value() const { return value_; }
  int64_t highest() const { return highest_; }
  int64_t of(size_t input) const { return inputs_[input].time; }
  bool isIdle(size_t input) const { return inputs_[input].idle; }
  /// Every input that has not ended is idle, and there is one.
  bool isIdle() const { return idleInputs_ != 0 && lowest_[1] == kEndOfTime; }

 private:
  struct Input {
    int64_t time = kNoWatermark;
    bool idle = false;
  };

  void update(size_t input);

  std::vector<Input> inputs_;
  /// A tournament, since a table may have many thousands of files: node N holds the lower of 2N and 2N + 1.
  std::vector<int64_t> lowest_;
  size_t idleInputs_ = 0;
  int64_t value_ = kNoWatermark;
  int64_t highest_ = kNoWatermark;
};

}  // namespace headrace::rt
