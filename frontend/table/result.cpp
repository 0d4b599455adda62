#include "headrace/result.h"

#include <absl/strings/numbers.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "frontend/table/job.h"
#include "frontend/table/state.h"
#include "ir/encoding.h"
#include "runtime/context.h"
#include "runtime/functions/cast_collection.h"

namespace headrace {
namespace {

constexpr int64_t kPatienceMillis = 100;
constexpr size_t kMostHeldBytes = 64 << 10;
constexpr std::string_view kNull = "<NULL>";
constexpr std::string_view kEllipsis = "...";

struct Stretch {
  size_t bytes = 0;
  size_t width = 0;  // on a terminal, where Flink counts every character as one or two
};

/// As much of the front of the text as fits.
Stretch measure(std::string_view text, size_t mostWidth = SIZE_MAX) {
  Stretch fits;
  while (fits.bytes < text.size()) {
    utf8proc_int32_t character = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + fits.bytes,
                                       static_cast<utf8proc_ssize_t>(text.size() - fits.bytes), &character);
    const size_t width = size > 1 && utf8proc_charwidth(character) == 2 ? 2 : 1;
    if (fits.width + width > mostWidth) break;
    fits = {fits.bytes + (size > 1 ? size : 1), fits.width + width};
  }
  return fits;
}

size_t widthOf(const ir::Type& type, size_t otherwise) {
  const size_t precision = type.precision();
  switch (type.kind()) {
    case TypeKind::Boolean: return 5;
    case TypeKind::TinyInt: return 4;
    case TypeKind::SmallInt: return 6;
    case TypeKind::Int: return 11;
    case TypeKind::BigInt: return 20;
    case TypeKind::Decimal: return precision + 2;
    case TypeKind::Date: return 10;
    case TypeKind::Time: return precision == 0 ? 8 : precision + 9;
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz: return precision == 0 ? 19 : 20 + (precision + 2) / 3 * 3;
    default: return otherwise;
  }
}

/// Flink's table of a result. Widths go by the types, so that a row can be drawn as soon as it comes.
class Tableau {
 public:
  explicit Tableau(const table::ResultState& result)
      : columns_(result.columns),
        showsKind_(result.isQuery && frontend::emitFor(result.settings) == ir::Aggregate::Emit::Changes) {
    const auto setting = [&](const std::string& key) {
      return result.settings.contains(key) ? result.settings.at(key).value : "";
    };
    context_.session.zone = rt::TimeZone::find(setting("table.local-time-zone")).value_or(rt::TimeZone());
    int widest = 0;
    if (!absl::SimpleAtoi(setting("table.display.max-column-width"), &widest)) widest = 30;
    for (const auto& [name, type] : columns_) {
      widths_.push_back(
          std::max({widthOf(type, std::clamp(widest, 0, 1 << 16)), kNull.size(), measure(name).width}));
      typeInfos_.push_back(ir::typeInfoOf(type));
    }
  }

  void addRow(std::string& out, const Row& row) {
    if (rows_++ == 0) addHeading(out);
    if (showsKind_) out.append("| ").append(table::symbolOf(row.kind)).append(" ");
    for (size_t index = 0; index < columns_.size(); ++index)
      addCell(out, show(row.values[index], index), widths_[index]);
    out += "|\n";
  }

  void finish(std::string& out) const {
    if (rows_ > 0) addRule(out);
    out += rows_ == 0 ? "Empty set\n" : fmt::format("{} row{} in set\n", rows_, rows_ == 1 ? "" : "s");
  }

 private:
  std::string_view show(const Value& value, size_t column) {
    if (value.isNull()) return kNull;
    const std::string bytes = table::encode(value, columns_[column].type).append(rt::kSlack, '\0');
    context_.beginInputRow();
    return rt::showValue(context_, {bytes.data(), bytes.size() - rt::kSlack,
                                    reinterpret_cast<const TypeInfo*>(typeInfos_[column].data())})
        .view();
  }

  static void addCell(std::string& out, std::string_view text, size_t width) {
    Stretch shown = measure(text, width);
    const bool cut = shown.bytes < text.size();
    if (cut) shown = measure(text, width -= kEllipsis.size());
    out.append("| ").append(width - shown.width, ' ').append(text.substr(0, shown.bytes));
    out.append(cut ? kEllipsis : "").append(" ");
  }

  void addRule(std::string& out) const {
    if (showsKind_) out += "+----";
    for (const size_t width : widths_) out.append("+").append(width + 2, '-');
    out += "+\n";
  }

  void addHeading(std::string& out) const {
    addRule(out);
    if (showsKind_) out += "| op ";
    for (size_t index = 0; index < columns_.size(); ++index)
      addCell(out, columns_[index].name, widths_[index]);
    out += "|\n";
    addRule(out);
  }

  const ir::Schema& columns_;
  bool showsKind_;
  rt::Context context_;
  std::vector<size_t> widths_;
  std::vector<std::string> typeInfos_;
  uint64_t rows_ = 0;
};

/// `write` gives false when it wants no more.
void draw(const TableResult& result, const std::function<bool(std::string_view)>& write) {
  struct Closer {
    RowIterator rows;
    ~Closer() { rows.close(); }
  };
  const Closer taken{result.collect()};
  if (!result.getJobClient()) {
    const std::string text = taken.rows.next()->getFieldAs<std::string>(size_t{0});
    return void(write(text.ends_with('\n') ? text : text + '\n'));
  }
  Tableau tableau(*result.state());
  std::string lines;
  const auto flush = [&] { return write(std::exchange(lines, {})); };
  while (true) {
    // The next row may be slow to come, or a failure may come in its place.
    if (!lines.empty() && (lines.size() >= kMostHeldBytes || !result.state()->reader->holdsRows()) &&
        !flush())
      return;
    while (!taken.rows.readyWithin(kPatienceMillis)) {
      if (!flush()) return;
    }
    const Row* row = taken.rows.next();
    if (row == nullptr) break;
    tableau.addRow(lines, *row);
  }
  tableau.finish(lines);
  flush();
}

bool awaitResult(const table::ResultState& result, std::optional<int64_t> millis) {
  if (!result.job) return true;
  if (!result.isQuery) return result.job->await(millis);
  if (!result.job->awaitRows(millis)) return false;
  result.job->await(0);
  return true;
}

}  // namespace

std::optional<JobClient> TableResult::getJobClient() const {
  return state()->job ? std::optional(JobClient(state()->job)) : std::nullopt;
}

void TableResult::await() const { awaitResult(*state(), {}); }
bool TableResult::awaitFor(int64_t millis) const { return awaitResult(*state(), millis); }

ResolvedSchema TableResult::getResolvedSchema() const { return {table::fieldsOf(state()->columns)}; }

RowIterator TableResult::collect() const {
  if (std::exchange(state()->taken, true))
    throw ValidationException("error: the rows of this result have been taken already");
  return RowIterator(state()->reader);
}

void TableResult::print() const {
  table::checked({"", 0}, [&] { draw(*this, table::engine::print); });
}

void TableResult::print(const std::function<void(std::string_view)>& write) const {
  table::checked({"", 0}, [&] { draw(*this, [&](std::string_view lines) { return write(lines), true; }); });
}

}  // namespace headrace
