#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/context.h"
#include "runtime/date_pattern/fields.h"
#include "runtime/date_pattern/fixed_layout.h"

// A pattern such as 'yyyy-MM-dd', compiled into steps that print a time or read one.
namespace headrace::rt::dates {

/// Java has two families of patterns, which agree on the everyday letters. Flink uses both.
enum class Dialect : uint8_t {
  Strict,   // java.time.format.DateTimeFormatter
  Lenient,  // java.text.SimpleDateFormat: it skips blanks, ignores what follows, and carries what is too
            // large
};

struct Step {
  enum class Kind : uint8_t {
    Nothing,
    Number,
    TwoDigitYear,
    Fraction,
    Name,
    Section,  // the steps before `end` are optional
    Offset,
    GmtOffset,
    ZoneName,
    ZoneId,
  };
  /// Which signs a strict Number may have.
  enum class Sign : uint8_t { None, Minus, PlusIfLong };

  Kind kind = Kind::Nothing;
  Field field = Field::Year;
  Sign sign = Sign::None;
  /// A Number's fewest digits, the form of a Name, and otherwise how often the letter stands.
  uint32_t width = 0;
  uint32_t mostDigits = 0;
  /// The digits that the numbers directly after this one need.
  uint32_t reserved = 0;
  /// Spaces before the field fill it to this size.
  uint32_t padTo = 0;
  uint32_t end = 0;
  /// An Offset of zero is a "Z".
  bool zulu = false;
  /// The literal text after the field, in Pattern::texts_.
  uint32_t textOffset = 0;
  uint32_t textSize = 0;
};

/// What a text said.
struct Reading {
  Timestamp local;
  std::optional<int32_t> offset;
};

class Pattern {
 public:
  Pattern(std::string_view pattern, Dialect dialect);

  bool valid() const { return fault_.empty(); }
  [[gnu::cold]] Failure fail(Context& context) const { return context.fail(fault_); }
  /// Whether printing takes an instant.
  bool needsZone() const { return needsZone_; }
  /// How many milliseconds are sure to have the same text, or zero.
  int64_t resolution() const { return fixed_ ? fixed_->resolution() : 0; }

  String print(Arena& arena, Timestamp local) const;
  String print(Arena& arena, Instant instant, const TimeZone& zone) const;

  /// Fields that the pattern lacks are those of 1970-01-01 00:00:00. The Context gives the century of a
  /// lenient year of two digits, and the zone that names such as "CST" are first looked for in.
  std::optional<Reading> read(Context& context, String text) const;

 private:
  friend class Compiler;
  friend class Scanner;

  struct Zoned {
    int32_t offset = 0;
    std::string_view abbreviation = "UTC";
    std::string_view id = "UTC";
  };
  String printIn(Arena& arena, Timestamp local, const Zoned& zone) const;

  Dialect dialect_;
  std::vector<Step> steps_;
  std::string texts_;
  size_t mostBytes_ = kSlack;
  std::optional<FixedLayout> fixed_;
  bool needsZone_ = false;
  std::string fault_;
};

}  // namespace headrace::rt::dates
