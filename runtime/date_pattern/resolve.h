#pragma once

#include <cstdint>
#include <optional>

#include "runtime/date_pattern/fields.h"

// From the fields that a text gave to the time that they mean.
namespace headrace::rt::dates {

class Fields {  // NOLINT(*-member-init): a value is read only where `present_` has its bit
 public:
  bool has(Field field) const { return (present_ & bit(field)) != 0; }
  int64_t get(Field field, int64_t otherwise = 0) const {
    return has(field) ? values_[static_cast<size_t>(field)] : otherwise;
  }
  void set(Field field, int64_t value) {
    present_ |= bit(field);
    values_[static_cast<size_t>(field)] = value;
    order_[static_cast<size_t>(field)] = ++count_;
  }
  /// Keeps its place in the order.
  void replace(Field field, int64_t value) { values_[static_cast<size_t>(field)] = value; }
  /// Higher for a field that was set later, and zero for one that is missing.
  uint32_t order(Field field) const { return has(field) ? order_[static_cast<size_t>(field)] : 0; }
  bool onlyEveryday() const { return present_ < bit(Field::Era); }

 private:
  static constexpr uint32_t bit(Field field) { return 1U << static_cast<uint32_t>(field); }

  uint32_t present_ = 0;
  uint16_t count_ = 0;
  uint16_t order_[kFieldCount];
  int64_t values_[kFieldCount];
};

/// Every field must be in range and agree with the others, but the 31st is the last day of any month, and
/// 24:00 is the next midnight. What does not add up to a date or an hour, such as 'hh' alone, is ignored.
std::optional<Timestamp> resolveStrictly(const Fields& fields);

/// What is out of range carries over, and of two fields that disagree the later wins.
std::optional<Timestamp> resolveLeniently(const Fields& fields);

}  // namespace headrace::rt::dates
