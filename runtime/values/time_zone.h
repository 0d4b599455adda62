#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "runtime/values/values.h"

namespace headrace::rt {

/// Which of its two instants a time stands for, when clocks were set back and showed it twice. java.time
/// takes the earlier and java.util the later. Both read a skipped time with the offset before the gap.
enum class Overlap : uint8_t { Earlier, Later };

/// Remembers how long the offset that it last found holds, so each thread needs its own copy.
class TimeZone {
 public:
  /// The system's zone, which is loaded when it is first asked for an offset.
  TimeZone() = default;

  /// "Europe/Oslo", one of Java's short names such as "PST", or an offset: "Z", "+05:30", "GMT-3",
  /// "UTC+0100".
  static std::optional<TimeZone> find(std::string_view name);

  /// What to add to an instant's milliseconds to get the local ones.
  int32_t offsetAt(int64_t instant) const {
    if (static_cast<uint64_t>(instant) - begin_ >= length_) [[unlikely]] {
      seek(instant);
    }
    return offset_;
  }

  /// What to take from local milliseconds to get the instant's.
  int32_t offsetOfLocal(int64_t local, Overlap overlap = Overlap::Earlier) const {
    if (static_cast<uint64_t>(local) - (begin_ + kLongestShift) >= plainLength_) [[unlikely]] {
      return seekLocal(local, overlap);
    }
    return offset_;
  }

  Timestamp toLocal(Instant value) const {
    return {static_cast<int64_t>(static_cast<uint64_t>(value.millis) + offsetAt(value.millis)), value.nanos,
            value.precision};
  }
  Instant toInstant(Timestamp value) const {
    return {static_cast<int64_t>(static_cast<uint64_t>(value.millis) - offsetOfLocal(value.millis)),
            value.nanos, value.precision};
  }

  /// The name that it was found by, such as "Europe/Oslo".
  std::string_view id() const;
  /// Such as "CEST", or "+03" where the zone has no letters.
  std::string_view abbreviationAt(int64_t instant) const;

 private:
  struct Rules;
  /// No offset is as large as this, so a local time this far from a change is clear of it.
  static constexpr uint64_t kLongestShift = 86'400'000;

  /// Gives the place of the instant's period in the rules.
  size_t seek(int64_t instant) const;
  int32_t seekLocal(int64_t local, Overlap overlap) const;

  mutable std::shared_ptr<const Rules> rules_;
  // The period of `offset_`, and its length without kLongestShift at each end.
  mutable uint64_t begin_ = 0;
  mutable uint64_t length_ = 0;
  mutable uint64_t plainLength_ = 0;
  mutable int32_t offset_ = 0;
};

/// "+5", "-0330" or "+05:30:15", in milliseconds.
std::optional<int32_t> parseOffset(std::string_view text);

/// Without it, only offsets and "UTC" are found.
bool hasZoneDatabase();

/// For a message about a name that was not found: "a time zone such as ...".
const char* expectedZones();

}  // namespace headrace::rt
