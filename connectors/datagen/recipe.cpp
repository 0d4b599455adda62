#include "connectors/datagen/recipe.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <set>

#include "base/suggest.h"
#include "runtime/context.h"

namespace headrace::connectors {
namespace {

constexpr std::string_view kFieldPrefix = "fields.";
constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
constexpr int64_t kStringLength = 100;
constexpr int64_t kLongestPast = int64_t{1900} * 365 * 86'400'000;

__int128 powerOfTen(int32_t exponent) {
  __int128 power = 1;
  for (int32_t i = 0; i < exponent; ++i) power *= 10;
  return power;
}

struct Range {
  int64_t low;
  int64_t high;
};

// The whole numbers that a column can hold.
Range wholeNumbersOf(const rt::ColumnSpec& column) {
  const auto ofDigits = [](int32_t digits) {
    return static_cast<int64_t>(std::min<__int128>(powerOfTen(std::min(digits, 19)) - 1, kLargest));
  };
  switch (column.kind) {
    case TypeKind::TinyInt: return {INT8_MIN, INT8_MAX};
    case TypeKind::SmallInt: return {INT16_MIN, INT16_MAX};
    case TypeKind::Int: return {INT32_MIN, INT32_MAX};
    case TypeKind::Decimal:
      return {-ofDigits(column.precision - column.scale), ofDigits(column.precision - column.scale)};
    default: return {INT64_MIN, INT64_MAX};
  }
}

// Reads on past a fault, with a harmless value in its place, and keeps the first.
class RecipeReader {
 public:
  RecipeReader(const rt::Options& options, Recipe& recipe) : options_(options), recipe_(recipe) {}

  std::optional<OptionFault> read(const std::vector<rt::ColumnSpec>& columns) {
    recipe_.rowsPerSecond = whole("rows-per-second", {1, kLargest}, recipe_.rowsPerSecond);
    if (options_.contains("number-of-rows")) limitRows(whole("number-of-rows", {0, kLargest}, 0));
    for (const rt::ColumnSpec& column : columns) readColumn(column, column.name);
    for (const auto& [key, value] : options_) {
      if (key.starts_with(kFieldPrefix) && !used_.contains(key)) refuseUnused(key);
    }
    return fault_;
  }

 private:
  void readColumn(const rt::ColumnSpec& column, const std::string& name) {
    names_.push_back(name);
    const std::string prefix = fmt::format("{}{}.", kFieldPrefix, name);
    Leaf leaf;
    leaf.nullRate = real(prefix + "null-rate", 0, 1, 0);
    if (leaf.nullRate > 0 && !column.nullable)
      fail(badValue(options_, prefix + "null-rate", "0 for a NOT NULL column"));
    leaf.sequence = optionIs(options_, use(prefix + "kind"), "sequence");
    if (leaf.sequence) readSequence(column, prefix, leaf);
    if (column.kind == TypeKind::Row) {
      if (leaf.nullRate > 0)
        fail({prefix + "null-rate", false, "a null rate for a whole ROW is not supported yet"});
      for (const rt::ColumnSpec& field : column.fields) readColumn(field, name + '.' + field.name);
      return;
    }
    if (!leaf.sequence) readRandom(column, prefix, leaf);
    recipe_.bytesPerRow += sizeof(int64_t);
    recipe_.leaves.push_back(leaf);
  }

  void readSequence(const rt::ColumnSpec& column, const std::string& prefix, Leaf& leaf) {
    if (!isNumeric(column.kind) && !isText(column.kind)) {
      fail(badValue(options_, prefix + "kind",
                    fmt::format("'random' for a column of type {}", column.typeName)));
    }
    if (!options_.contains(prefix + "start") || !options_.contains(prefix + "end")) {
      fail({prefix + "kind", true, fmt::format("a sequence needs both '{0}start' and '{0}end'", prefix)});
    }
    readWholeRange(prefix + "start", prefix + "end", wholeNumbersOf(column), leaf);
    limitRows(static_cast<uint64_t>(std::min<unsigned __int128>(leaf.span + 1, kLargest)));
  }

  void readRandom(const rt::ColumnSpec& column, const std::string& prefix, Leaf& leaf) {
    if (isInteger(column.kind)) {
      readWholeRange(prefix + "min", prefix + "max", wholeNumbersOf(column), leaf);
    } else if (isNumeric(column.kind)) {
      readRealRange(column, prefix, leaf);
    } else if (isText(column.kind) || isBinary(column.kind)) {
      readLength(column, prefix, leaf);
    } else if (column.kind == TypeKind::Timestamp || column.kind == TypeKind::TimestampLtz) {
      const int64_t past =
          durationOption(options_, use(prefix + "max-past")).value_or(std::chrono::milliseconds(0)).count();
      if (past > kLongestPast) fail(badValue(options_, prefix + "max-past", "at most 1900 years"));
      leaf.span = past;
    }
  }

  void readWholeRange(const std::string& lowKey, const std::string& highKey, Range allowed, Leaf& leaf) {
    const int64_t low = whole(lowKey, allowed, allowed.low);
    leaf.low = low;
    leaf.span = whole(highKey, {low, allowed.high}, allowed.high) - leaf.low;
  }

  void readRealRange(const rt::ColumnSpec& column, const std::string& prefix, Leaf& leaf) {
    const bool decimal = column.kind == TypeKind::Decimal;
    const double largest = column.kind == TypeKind::Float ? std::numeric_limits<float>::max()
                                                          : std::numeric_limits<double>::max();
    leaf.min = real(prefix + "min", -largest, largest, 0);
    leaf.max = real(prefix + "max", leaf.min, largest, largest);
    if (!decimal) return;
    // As in Flink, bounds beyond the type's are drawn in to them.
    const __int128 most = powerOfTen(column.precision) - 1;
    const auto unscaled = [&](double bound) {
      const long double scaled = std::round(bound * static_cast<long double>(powerOfTen(column.scale)));
      return std::clamp(static_cast<__int128>(std::clamp(scaled, -1.1e38L, 1.1e38L)), -most, most);
    };
    leaf.low = unscaled(leaf.min);
    leaf.span = static_cast<unsigned __int128>(unscaled(leaf.max)) - leaf.low;
  }

  void readLength(const rt::ColumnSpec& column, const std::string& prefix, Leaf& leaf) {
    const bool fixed = column.kind == TypeKind::Char || column.kind == TypeKind::Binary;
    const int64_t longest = std::min<int64_t>(column.precision, rt::kMaxRecordBytes);
    const int64_t length = whole(prefix + "length", {fixed ? longest : 1, longest},
                                 column.precision == INT32_MAX ? kStringLength : longest);
    leaf.low = !fixed && booleanOption(options_, use(prefix + "var-len")) ? 1 : length;
    leaf.span = length - leaf.low;
    recipe_.bytesPerRow += length;
  }

  int64_t whole(const std::string& key, Range allowed, int64_t otherwise) {
    if (!options_.contains(use(key))) return otherwise;
    const std::optional<int64_t> value = integerOption(options_, key);
    if (value && *value >= allowed.low && *value <= allowed.high) return *value;
    fail(badValue(options_, key, fmt::format("a whole number from {} to {}", allowed.low, allowed.high)));
    return otherwise;
  }

  double real(const std::string& key, double low, double high, double otherwise) {
    const double value = numberOption(options_, use(key)).value_or(otherwise);
    if (value >= low && value <= high) return value;
    fail(badValue(options_, key, fmt::format("a number from {:g} to {:g}", low, high)));
    return otherwise;
  }

  void refuseUnused(const std::string& key) {
    const std::string name = key.substr(kFieldPrefix.size(), key.rfind('.') - kFieldPrefix.size());
    const bool exists = std::ranges::find(names_, name) != names_.end();
    fail({key, false,
          exists ? fmt::format("'{}' does not apply to a column of this type and kind", key)
                 : fmt::format("{} names no column of the table{}", rt::quoteForMessage(key),
                               didYouMean(name, names_))});
  }

  const std::string& use(const std::string& key) { return *used_.insert(key).first; }
  void limitRows(uint64_t rows) { recipe_.rows = std::min(recipe_.rows.value_or(rows), rows); }
  void fail(OptionFault fault) {
    if (!fault_) fault_ = std::move(fault);
  }

  const rt::Options& options_;
  Recipe& recipe_;
  std::set<std::string> used_;
  std::vector<std::string> names_;
  std::optional<OptionFault> fault_;
};

}  // namespace

std::optional<OptionFault> checkGeneratable(const std::vector<rt::ColumnSpec>& columns) {
  for (const rt::ColumnSpec& column : columns) {
    if (column.kind == TypeKind::Row) {
      if (auto fault = checkGeneratable(column.fields)) return fault;
    } else if (column.kind < TypeKind::Boolean || column.kind > TypeKind::TimestampLtz) {
      return OptionFault{"", false,
                         fmt::format("generating column '{}' of type {} is not supported yet", column.name,
                                     column.typeName)};
    }
  }
  return std::nullopt;
}

std::optional<OptionFault> readRecipe(const rt::TableSpec& table, Recipe& recipe) {
  return RecipeReader(table.options, recipe).read(table.columns);
}

}  // namespace headrace::connectors
