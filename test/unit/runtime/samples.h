#pragma once

#include <algorithm>
#include <deque>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

#include "runtime/values/decimal.h"
#include "runtime/values/values.h"

namespace headrace::rt {

/// Makes the inputs of a test. The seed is fixed, so a failure comes again.
class Samples {
 public:
  /// `text`, followed by slack that would change the answer of whatever read it by mistake.
  String text(std::string_view text) {
    if (texts_.size() > 100) texts_.pop_front();
    texts_.push_back(std::string(text) +
                     std::string(kSlack, pick({'7', '.', '-', ' ', 'a', '\x80', '\xFF'})));
    return {texts_.back().data(), text.size()};
  }

  uint64_t bits() { return random_(); }
  int between(int least, int most) { return least + static_cast<int>(bits() % (most - least + 1)); }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

  std::string joined(std::initializer_list<const char*> parts, int most) {
    std::string text;
    for (int count = between(0, most); count > 0; --count) text += pick(parts);
    return text;
  }

  ResultType decimalType() {
    const int precision = between(0, 3) == 0 ? kMaxDigits : between(1, kMaxDigits);
    return {precision, between(0, precision)};
  }

  /// Of any length, and rich in the digits that lead to ties and carries.
  Decimal decimal() {
    const ResultType type = decimalType();
    const int favourite = pick({0, 9, 5, -1, -1});
    Int128 size = 0;
    for (int count = std::min(between(0, 44), type.precision); count > 0; --count) {
      size = size * 10 + (favourite >= 0 && between(0, 7) > 0 ? favourite : between(0, 9));
    }
    return {between(0, 1) == 0 ? size : -size, type.precision, type.scale};
  }

 private:
  std::mt19937_64 random_{1};
  std::deque<std::string> texts_;
};

}  // namespace headrace::rt
