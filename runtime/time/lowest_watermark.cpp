#include "runtime/time/lowest_watermark.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace headrace::rt {

void LowestWatermark::resize(size_t inputs) {
  inputs_.resize(inputs);
  const size_t leaves = std::bit_ceil(inputs);
  lowest_.assign(2 * leaves, kEndOfTime);
  for (size_t input = 0; input < inputs; ++input) {
    if (!inputs_[input].idle) lowest_[leaves + input] = inputs_[input].time;
  }
  for (size_t node = leaves; node-- > 1;) lowest_[node] = std::min(lowest_[2 * node], lowest_[2 * node + 1]);
}

void LowestWatermark::raise(size_t input, int64_t time, bool closing) {
  if (time <= inputs_[input].time) return;
  if (!closing && time != kEndOfTime) highest_ = std::max(highest_, time);
  inputs_[input].time = time;
  if (time == kEndOfTime && std::exchange(inputs_[input].idle, false)) --idleInputs_;
  update(input);
}

void LowestWatermark::setIdle(size_t input, bool idle) {
  if (inputs_[input].idle == idle || inputs_[input].time == kEndOfTime) return;
  inputs_[input].idle = idle;
  idle ? ++idleInputs_ : --idleInputs_;
  update(input);
}

void LowestWatermark::update(size_t input) {
  size_t node = lowest_.size() / 2 + input;
  lowest_[node] = inputs_[input].idle ? kEndOfTime : inputs_[input].time;
  while ((node /= 2) != 0) lowest_[node] = std::min(lowest_[2 * node], lowest_[2 * node + 1]);
  value_ = std::max(value_, idleInputs_ == 0 ? lowest_[1] : std::min(lowest_[1], highest_));
}

}  // namespace headrace::rt
