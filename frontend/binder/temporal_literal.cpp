#include "frontend/binder/temporal_literal.h"

#include <absl/strings/ascii.h>
#include <absl/time/civil_time.h>
#include <fmt/core.h>

#include <algorithm>

#include "ir/typing.h"

namespace headrace::frontend {
namespace {

constexpr size_t kMostFractionDigits = 9;

/// Reads fields of any width and writes them out in full: 2024-2-9 becomes 2024-02-09.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool date() {
    const int year = field(4);
    const int month = take('-') ? field(2) : -1;
    const int day = take('-') ? field(2) : -1;
    const absl::CivilDay normal(year, month, day);
    return year >= 0 && normal.month() == month && normal.day() == day;
  }

  bool time() {
    const auto fieldBelow = [&](int end) {
      return static_cast<unsigned>(field(2)) < static_cast<unsigned>(end);
    };
    if (!(fieldBelow(24) && take(':') && fieldBelow(60) && take(':') && fieldBelow(60))) return false;
    if (!take('.')) return true;
    const std::string_view fraction = digits().substr(0, kMostFractionDigits);
    text_ += fraction;
    precision_ = static_cast<int32_t>(fraction.size());
    return !fraction.empty();
  }

  bool take(char separator) {
    if (!rest_.starts_with(separator)) return false;
    rest_.remove_prefix(1);
    text_ += separator;
    return true;
  }

  bool atEnd() const { return rest_.empty(); }
  const std::string& text() const { return text_; }
  int32_t precision() const { return precision_; }

 private:
  std::string_view digits() {
    const std::string_view found(rest_.begin(), std::ranges::find_if_not(rest_, absl::ascii_isdigit));
    rest_.remove_prefix(found.size());
    return found;
  }

  /// Gives -1 when there is none.
  int field(size_t width) {
    const std::string found(digits());
    if (found.empty() || found.size() > width) return -1;
    text_ += std::string(width - found.size(), '0') + found;
    return std::stoi(found);
  }

  std::string_view rest_;
  std::string text_;
  int32_t precision_ = 0;
};

bool read(Reader& reader, TypeKind kind) {
  if (kind == TypeKind::Time) return reader.time();
  return reader.date() && (kind == TypeKind::Date || !reader.take(' ') || reader.time());
}

}  // namespace

ir::ExprPtr bindTemporalLiteral(const ast::TemporalLiteral& literal, const ir::Location& location) {
  Reader reader(literal.text);
  if (!read(reader, literal.kind) || !reader.atEnd()) {
    const char* expected = literal.kind == TypeKind::Date   ? "DATE, such as '2024-02-29'"
                           : literal.kind == TypeKind::Time ? "TIME, such as '23:59:59'"
                                                            : "TIMESTAMP, such as '2024-02-29 23:59:59.999'";
    throw ir::Diagnostic(location, fmt::format("'{}' is not a valid {}", literal.text, expected));
  }
  const ir::ExprPtr text = ir::makeLiteral(ir::Type::string(), reader.text(), location);
  const ir::Type type(literal.kind, reader.precision());
  if (literal.kind != TypeKind::TimestampLtz) return ir::cast(text, type, location);
  const ir::ExprPtr inUtc = ir::cast(text, ir::Type(TypeKind::Timestamp, reader.precision()), location);
  return ir::resolveCallAs("$IN_UTC", {inUtc}, type, location);
}

}  // namespace headrace::frontend
