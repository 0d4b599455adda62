#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/date_pattern/fields.h"

namespace headrace::rt::dates {

/// The quick way for a pattern such as 'dd/MM/yyyy HH:mm', in which every digit has a fixed place. It takes
/// only the years 1 to 9999 and times that exist, on which the dialects agree.
class FixedLayout {
 public:
  /// Each is false if the pattern turns out to be of another kind.
  bool addField(Field field, uint32_t digits);
  bool addText(std::string_view text);

  /// Gives the end of the text, or null. It writes up to kSlack bytes.
  char* print(char* out, int64_t millis) const;
  /// How many milliseconds have the same text: up to a day's.
  int64_t resolution() const;
  std::optional<int64_t> read(String text) const;

 private:
  static constexpr uint8_t kLongest = 32;
  /// A field that the pattern lacks has its place in this text, which comes after the longest pattern.
  static constexpr char kEpoch[] = "19700101000000000";

  /// The literal text, with '0' for each digit; and all ones in the bytes of the literal text.
  char zeros_[kLongest] = {};
  char literals_[kLongest] = {};
  /// By everyday Field.
  uint8_t places_[7] = {kLongest,      kLongest + 4,  kLongest + 6, kLongest + 8,
                        kLongest + 10, kLongest + 12, kLongest + 14};
  uint8_t size_ = 0;
};

}  // namespace headrace::rt::dates
