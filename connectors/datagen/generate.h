#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/block.h"
#include "runtime/declare.h"

// A value is a hash of its rule's seed and its row's number. No state passes from row to row, so blocks
// are made side by side, and a column that the query does not use costs nothing.
namespace headrace::connectors {

/// How the values of one column, field or kind of item are made. Columns and the fields of ROW columns are
/// numbered depth first from 0, and what lies within collections after those.
struct Rule {
  uint64_t seed = 0;
  bool sequence = false;
  double nullRate = 0;
  /// Whole numbers run from `low` to `low + span`. They are an integer, an unscaled DECIMAL, the length
  /// of a string or a collection, or the age of a timestamp in milliseconds. A sequence starts at `low`.
  __int128 low = 0;
  unsigned __int128 span = 0;
  /// For FLOAT and DOUBLE.
  double min = 0;
  double max = 0;
  /// Of a collection, or of a ROW within one. The rules of its other items follow this one.
  int32_t firstItem = 0;

  /// The `index`th word of chance for a row: SplitMix64 of a counter.
  uint64_t bits(int64_t row, uint64_t index = 0) const {
    uint64_t mixed = seed + static_cast<uint64_t>(row) * 0x9E3779B97F4A7C15 + index * 0xD1B54A32D192ED03;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }
  double fraction(int64_t row, uint64_t index = 0) const {
    return static_cast<double>(bits(row, index) >> 11) * 0x1p-53;
  }
  bool isNull(int64_t row) const { return nullRate > 0 && fraction(row, 1) < nullRate; }

  /// For a `span` of at most 64 bits.
  uint64_t aboveLow(int64_t row) const {
    const unsigned __int128 chance = bits(row);
    return sequence ? row : static_cast<uint64_t>((chance * static_cast<uint64_t>(span) + chance) >> 64);
  }
  int64_t integer(int64_t row) const { return static_cast<int64_t>(low + aboveLow(row)); }
  double real(int64_t row) const {
    if (sequence) return static_cast<double>(integer(row));
    const double share = fraction(row);
    return std::clamp(min * (1 - share) + max * share, min, max);
  }
};

class DatagenDecoder final : public rt::Decoder {
 public:
  explicit DatagenDecoder(std::span<const Rule> rules) : rules_(rules) {}

  void begin(const rt::Block& block) override;

  const Rule& rule(int32_t index) const { return rules_[index]; }
  int64_t now() const { return now_; }

 private:
  std::span<const Rule> rules_;
  int64_t now_ = 0;
};

__int128 makeUnscaled(const Rule& rule, int64_t row, int32_t scale);
/// A number in decimal, or hexadecimal digits at random.
rt::String makeText(const Rule& rule, int64_t row, rt::Arena& arena);
rt::Bytes makeBytes(const Rule& rule, int64_t row, rt::Arena& arena);

template <class T>
concept Generatable =
    rt::OneOf<T, bool, int8_t, int16_t, int32_t, int64_t, float, double, rt::Decimal, rt::String, rt::Bytes,
              rt::Date, rt::Time, rt::Timestamp, rt::Instant, rt::Months, rt::Millis>;

/// The value of a datagen table's `index`th rule in a row.
template <Generatable T>
HEADRACE_SCALAR(rt::Names("$GENERATE"), Returns::Given, rt::Effects::Volatile)
std::optional<T> generate(rt::Context& context, const DatagenDecoder& decoder, int32_t index, int64_t row,
                          rt::ResultType type) {
  constexpr int64_t kMillisPerDay = 86'400'000;
  const auto toPrecision = [&](int64_t millis) {
    return millis - millis % (type.precision >= 3   ? 1
                              : type.precision == 2 ? 10
                              : type.precision == 1 ? 100
                                                    : 1000);
  };
  const Rule& rule = decoder.rule(index);
  if (rule.isNull(row)) return std::nullopt;
  if constexpr (rt::OneOf<T, bool>) {
    return (rule.bits(row) & 1) != 0;
  } else if constexpr (std::integral<T>) {
    return static_cast<T>(rule.integer(row));
  } else if constexpr (std::floating_point<T>) {
    return static_cast<T>(rule.real(row));
  } else if constexpr (rt::OneOf<T, rt::Decimal>) {
    return T{makeUnscaled(rule, row, type.scale), type.precision, type.scale};
  } else if constexpr (rt::OneOf<T, rt::String>) {
    return makeText(rule, row, context.arena);
  } else if constexpr (rt::OneOf<T, rt::Bytes>) {
    return makeBytes(rule, row, context.arena);
  } else if constexpr (rt::OneOf<T, rt::Months, rt::Millis>) {
    return T{static_cast<decltype(T::count)>(rule.integer(row))};
  } else if constexpr (rt::OneOf<T, rt::Date>) {
    return T{static_cast<int32_t>(decoder.now() / kMillisPerDay)};
  } else if constexpr (rt::OneOf<T, rt::Time>) {
    return T{static_cast<int32_t>(toPrecision(decoder.now() % kMillisPerDay)), type.precision};
  } else {
    return T{toPrecision(decoder.now() - rule.integer(row)), 0, type.precision};
  }
}

HEADRACE_SCALAR(rt::Names("$GENERATE"), Returns::Given, rt::Effects::Volatile)
std::optional<rt::Any> generateList(rt::Context& context, const DatagenDecoder& decoder, int32_t index,
                                    int64_t row, const TypeInfo& type);

HEADRACE_INTRINSIC inline bool generatesNull(const DatagenDecoder& decoder, int32_t index, int64_t row) {
  return decoder.rule(index).isNull(row);
}

}  // namespace headrace::connectors
