#include "connectors/datagen/recipe.h"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <limits>
#include <set>

#include "base/suggest.h"
#include "runtime/context.h"

namespace headrace::connectors {
namespace {

constexpr std::string_view kFieldPrefix = "fields.";
constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
constexpr int64_t kStringLength = 100;
constexpr int64_t kCollectionLength = 3;
constexpr int64_t kLargestCount = 10;  // in a MULTISET
constexpr int64_t kLongestMonths = 120'000;
constexpr uint64_t kLargestRow = 256 << 20;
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
    case TypeKind::IntervalMonths: return {0, kLongestMonths};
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
    for (; !items_.empty(); items_.pop_front()) readItems(items_.front());
    for (const auto& [key, value] : options_) {
      if (key.starts_with(kFieldPrefix) && !used_.contains(key)) refuseUnused(key);
    }
    return fault_;
  }

 private:
  // Rules that are numbered after all the columns'.
  struct Items {
    const rt::ColumnSpec* column;
    std::string name;
    size_t rule;
    uint64_t perRow;  // how many of each there are
  };

  void readColumn(const rt::ColumnSpec& column, const std::string& name) {
    readRule(column, name, 1,
             optionIs(options_, use(fmt::format("{}{}.kind", kFieldPrefix, name)), "sequence"));
    if (column.kind != TypeKind::Row) return;
    for (const rt::ColumnSpec& field : column.fields) readColumn(field, name + '.' + field.name);
  }

  void readItems(const Items& items) {
    const rt::ColumnSpec& column = *items.column;
    recipe_.rules[items.rule].firstItem = static_cast<int32_t>(recipe_.rules.size());
    for (const rt::ColumnSpec& item : column.fields) {
      std::string part = column.kind == TypeKind::Row ? item.name : "element";
      if (column.kind == TypeKind::Map) part = &item == column.fields.data() ? "key" : "value";
      const std::string name = items.name + '.' + part;
      if (item.kind == TypeKind::Row) items_.push_back({&item, name, recipe_.rules.size(), items.perRow});
      readRule(item, name, items.perRow, false);
    }
    if (column.kind == TypeKind::Multiset) recipe_.rules.push_back({.low = 1, .span = kLargestCount - 1});
  }

  void readRule(const rt::ColumnSpec& column, const std::string& name, uint64_t perRow, bool sequence) {
    names_.push_back(name);
    const std::string prefix = fmt::format("{}{}.", kFieldPrefix, name);
    Rule rule{.sequence = sequence, .nullRate = real(prefix + "null-rate", 0, 1, 0)};
    if (rule.nullRate > 0 && !column.nullable)
      fail(badValue(options_, prefix + "null-rate", "0 for a NOT NULL column"));
    sequence ? readSequence(column, prefix, rule) : readRandom(column, prefix, rule);
    const bool hasLength = !sequence && (isText(column.kind) || isBinary(column.kind));
    recipe_.bytesPerRow +=
        perRow * (sizeof(int64_t) + (hasLength ? static_cast<uint64_t>(rule.low + rule.span) : 0));
    if (isCollection(column.kind)) {
      const uint64_t items = std::min<uint64_t>(perRow * static_cast<uint64_t>(rule.low), kLargestRow);
      items_.push_back({&column, name, recipe_.rules.size(), items});
    }
    if (recipe_.bytesPerRow > kLargestRow)
      fail({"", false,
            fmt::format("with '{}', a generated row would pass the limit of {} MiB; set a lower 'length'",
                        name, kLargestRow >> 20)});
    recipe_.rules.push_back(rule);
  }

  void readSequence(const rt::ColumnSpec& column, const std::string& prefix, Rule& rule) {
    if (!isNumeric(column.kind) && !isText(column.kind)) {
      fail(badValue(options_, prefix + "kind",
                    fmt::format("'random' for a column of type {}", column.typeName)));
    }
    if (!options_.contains(prefix + "start") || !options_.contains(prefix + "end")) {
      fail({prefix + "kind", true, fmt::format("a sequence needs both '{0}start' and '{0}end'", prefix)});
    }
    readWholeRange(prefix + "start", prefix + "end", wholeNumbersOf(column), rule);
    limitRows(static_cast<uint64_t>(std::min<unsigned __int128>(rule.span + 1, kLargest)));
  }

  void readRandom(const rt::ColumnSpec& column, const std::string& prefix, Rule& rule) {
    if (isCollection(column.kind)) {
      rule.low = whole(prefix + "length", {0, kLargestRow}, kCollectionLength);
    } else if (isInteger(column.kind) || column.kind == TypeKind::IntervalMonths ||
               column.kind == TypeKind::IntervalMillis) {
      readWholeRange(prefix + "min", prefix + "max", wholeNumbersOf(column), rule);
    } else if (isNumeric(column.kind)) {
      readRealRange(column, prefix, rule);
    } else if (isText(column.kind) || isBinary(column.kind)) {
      readLength(column, prefix, rule);
    } else if (column.kind == TypeKind::Timestamp || column.kind == TypeKind::TimestampLtz) {
      const int64_t past =
          durationOption(options_, use(prefix + "max-past")).value_or(std::chrono::milliseconds(0)).count();
      if (past > kLongestPast) fail(badValue(options_, prefix + "max-past", "at most 1900 years"));
      rule.span = past;
    }
  }

  void readWholeRange(const std::string& lowKey, const std::string& highKey, Range allowed, Rule& rule) {
    const int64_t low = whole(lowKey, allowed, allowed.low);
    rule.low = low;
    rule.span = whole(highKey, {low, allowed.high}, allowed.high) - rule.low;
  }

  void readRealRange(const rt::ColumnSpec& column, const std::string& prefix, Rule& rule) {
    const bool decimal = column.kind == TypeKind::Decimal;
    const double largest = column.kind == TypeKind::Float ? std::numeric_limits<float>::max()
                                                          : std::numeric_limits<double>::max();
    rule.min = real(prefix + "min", -largest, largest, 0);
    rule.max = real(prefix + "max", rule.min, largest, largest);
    if (!decimal) return;
    // As in Flink, bounds beyond the type's are drawn in to them.
    const __int128 most = powerOfTen(column.precision) - 1;
    const auto unscaled = [&](double bound) {
      const long double scaled = std::round(bound * static_cast<long double>(powerOfTen(column.scale)));
      return std::clamp(static_cast<__int128>(std::clamp(scaled, -1.1e38L, 1.1e38L)), -most, most);
    };
    rule.low = unscaled(rule.min);
    rule.span = static_cast<unsigned __int128>(unscaled(rule.max)) - rule.low;
  }

  void readLength(const rt::ColumnSpec& column, const std::string& prefix, Rule& rule) {
    const bool fixed = column.kind == TypeKind::Char || column.kind == TypeKind::Binary;
    const int64_t longest = std::min<int64_t>(column.precision, rt::kMaxRecordBytes);
    const int64_t length = whole(prefix + "length", {fixed ? longest : 1, longest},
                                 column.precision == INT32_MAX ? kStringLength : longest);
    rule.low = !fixed && booleanOption(options_, use(prefix + "var-len")) ? 1 : length;
    rule.span = length - rule.low;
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
          exists ? fmt::format("'{}' does not apply to a column of this type and kind{}", key,
                               key.ends_with(".start") || key.ends_with(".end")
                                   ? fmt::format("; set '{}{}.kind' = 'sequence'", kFieldPrefix, name)
                                   : "")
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
  std::deque<Items> items_;
  std::set<std::string> used_;
  std::vector<std::string> names_;
  std::optional<OptionFault> fault_;
};

}  // namespace

std::optional<OptionFault> readRecipe(const rt::TableSpec& table, Recipe& recipe) {
  return RecipeReader(table.options, recipe).read(table.columns);
}

}  // namespace headrace::connectors
