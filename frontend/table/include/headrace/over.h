#pragma once

#include <string>

#include "headrace/expression.h"

namespace headrace::table {
struct OverWindowState;
}

namespace headrace::inline api {

// NOLINTBEGIN(readability-identifier-naming): the names are Flink's
constexpr Keyword UNBOUNDED_ROW{"UNBOUNDED_ROW"}, UNBOUNDED_RANGE{"UNBOUNDED_RANGE"},
    CURRENT_ROW{"CURRENT_ROW"}, CURRENT_RANGE{"CURRENT_RANGE"};
// NOLINTEND(readability-identifier-naming)

inline Expression rowInterval(int64_t rows, Location where = {}) { return lit(rows, where); }

/// For Table::overWindow: `Over::partitionBy(col("k")).orderBy(col("ts")).preceding(rowInterval(2)).as("w")`.
class OverWindow : public Handle<const table::OverWindowState> {
 public:
  using Handle::Handle;

  OverWindow orderBy(const Expression& key) const;
  /// Each takes a rowInterval, an interval of time, or one of the four constants above. A window without them
  /// reaches from UNBOUNDED_RANGE to CURRENT_RANGE.
  OverWindow preceding(const Expression& distance, Location where = {}) const;
  OverWindow following(const Expression& distance, Location where = {}) const;
  OverWindow as(std::string name, Location where = {}) const;
};

struct Over {
  static OverWindow partitionBy(const Expressions& keys);
  template <std::convertible_to<Expression>... More>
  static OverWindow partitionBy(const Expression& first, const More&... more) {
    return partitionBy(Expression::listOf(first, more...));
  }
  static OverWindow orderBy(const Expression& key) { return partitionBy(Expressions()).orderBy(key); }
};

}  // namespace headrace::inline api
