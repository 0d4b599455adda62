#include "runtime/date_pattern/fixed_layout.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstring>

namespace headrace::rt::dates {

using enum Field;

bool FixedLayout::addField(Field field, uint32_t digits) {
  if (field == Milli) field = Nano;
  if (field > Nano || digits != (field == YearOfEra ? 4 : field == Nano ? 3 : 2)) return false;
  uint8_t& place = places_[static_cast<size_t>(field)];
  if (place < kLongest || size_ + digits > kLongest) return false;
  place = size_;
  std::memset(zeros_ + size_, '0', digits);
  size_ += digits;
  return true;
}

bool FixedLayout::addText(std::string_view text) {
  if (size_ + text.size() > kLongest || std::ranges::any_of(text, absl::ascii_isdigit)) return false;
  text.copy(zeros_ + size_, text.size());
  std::memset(literals_ + size_, -1, text.size());
  size_ += text.size();
  return true;
}

char* FixedLayout::print(char* out, int64_t millis) const {
  if (millis < daysFromCivil({1, 1, 1}) * kMillisPerDay || millis >= kEndOfYear9999) return nullptr;
  const Moment moment({millis, 0, 3});
  std::memcpy(out, zeros_, kLongest);
  const auto put = [&](Field field, uint32_t pair, size_t skipped = 0) {
    const auto digits = static_cast<uint16_t>(splitPairs(pair, 0x0F) | kZeros);
    std::memcpy(out + places_[static_cast<size_t>(field)] + skipped, &digits, sizeof digits);
  };
  const auto year = static_cast<uint32_t>(moment[YearOfEra]);
  put(YearOfEra, year / 100);
  put(YearOfEra, year % 100, 2);
#pragma unroll
  for (const Field field : {Month, Day, Hour, Minute, Second}) put(field, moment[field]);
  const uint32_t thousandths = static_cast<uint32_t>(moment[Nano]) / kNanosPerMilli;
  put(Nano, thousandths / 10);
  put(Nano, thousandths % 100, 1);
  return out + size_;
}

int64_t FixedLayout::resolution() const {
  constexpr std::pair<Field, int64_t> kLengths[] = {
      {Nano, 1}, {Second, 1000}, {Minute, kMillisPerMinute}, {Hour, kMillisPerHour}};
  for (const auto& [field, length] : kLengths) {
    if (places_[static_cast<size_t>(field)] < kLongest) return length;
  }
  return kMillisPerDay;
}

std::optional<int64_t> FixedLayout::read(String text) const {
  if (text.size != size_) return std::nullopt;
  uint64_t faults = 0;
  for (size_t at = 0; at < size_; at += 8) {
    const uint64_t digits =
        (loadWord(text.data + at) ^ loadWord(zeros_ + at)) & firstBytes(std::min<size_t>(size_ - at, 8));
    faults |= nonDigits(digits) | (digits & loadWord(literals_ + at));
  }
  char whole[kLongest + sizeof kEpoch];
  std::memcpy(whole, text.data, kLongest);
  std::memcpy(whole + kLongest, kEpoch, sizeof kEpoch);
  const auto digit = [&](Field field, size_t index) -> uint32_t {
    return whole[places_[static_cast<size_t>(field)] + index] & 0x0F;
  };
  const auto pair = [&](Field field, size_t skipped = 0) {
    return digit(field, skipped) * 10 + digit(field, skipped + 1);
  };
  const CivilDate date{static_cast<int32_t>(pair(YearOfEra) * 100 + pair(YearOfEra, 2)), pair(Month),
                       pair(Day)};
  if (faults != 0 || date.year == 0 || !exists(date) || pair(Hour) > 23 || pair(Minute) > 59 ||
      pair(Second) > 59)
    return std::nullopt;
  const uint32_t seconds = (pair(Hour) * 60 + pair(Minute)) * 60 + pair(Second);
  return daysFromCivil(date) * kMillisPerDay + (seconds * 1000 + pair(Nano) * 10 + digit(Nano, 2));
}

}  // namespace headrace::rt::dates
