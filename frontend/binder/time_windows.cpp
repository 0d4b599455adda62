#include "frontend/binder/time_windows.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/extras.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"
#include "frontend/binder/time_bounds.h"
#include "ir/windows.h"

namespace headrace::frontend {
namespace {

using Kind = ir::Windows::Kind;

constexpr std::pair<std::string_view, Kind> kGroupFunctions[] = {
    {"TUMBLE", Kind::Tumble}, {"HOP", Kind::Hop}, {"SESSION", Kind::Session}};
/// The window's column that each stands for.
constexpr std::pair<std::string_view, int> kSuffixes[] = {
    {"_START", 0}, {"_END", 1}, {"_ROWTIME", 2}, {"_PROCTIME", 2}};
/// With a suffix, the Table APIs' function of the window itself: `col("w").start()`.
constexpr std::string_view kOfWindow = "$WINDOW";
/// Ten thousand years, so that no bound can overflow.
constexpr int64_t kLongestMillis = 10'000 * 366 * int64_t{86'400'000};

std::optional<Kind> groupKind(std::string_view name) {
  const auto* found = std::ranges::find(kGroupFunctions, name, &std::pair<std::string_view, Kind>::first);
  return found == std::end(kGroupFunctions) ? std::nullopt : std::optional(found->second);
}

bool isOwnColumn(const ir::Expr& value) { return value.kind == ir::ExprKind::Column && rangeOf(value) == 0; }

int64_t millisOf(const ir::Expr& interval, std::string_view what) {
  if (interval.type.kind() == TypeKind::IntervalMonths) {
    throw ir::Diagnostic(interval.location,
                         fmt::format("a window's {} cannot be in months or years, whose lengths vary", what));
  }
  const std::optional<int64_t> millis = constantOf(interval);
  if (millis && isInteger(interval.type.kind())) {
    ir::notSupportedYet(interval.location,
                        fmt::format("a window whose {} is a number of rows, and no INTERVAL,", what));
  }
  if (interval.type.kind() != TypeKind::IntervalMillis || !millis) {
    throw ir::Diagnostic(interval.location,
                         fmt::format("a window's {} must be a constant such as INTERVAL '5' MINUTE", what));
  }
  if (*millis > kLongestMillis || *millis < -kLongestMillis)
    throw ir::Diagnostic(interval.location, fmt::format("a window's {} can be at most 10,000 years", what));
  return *millis;
}

int64_t lengthOf(const ir::Expr& interval, std::string_view what) {
  const int64_t millis = millisOf(interval, what);
  if (millis <= 0)
    throw ir::Diagnostic(interval.location, fmt::format("a window's {} must be positive", what));
  return millis;
}

/// `arguments` are the time and then the intervals.
Relation withWindows(const Relation& rows, Kind kind, const ir::Exprs& arguments, const ir::Exprs& partition,
                     bool streaming, const ir::Location& location) {
  ir::Exprs computed;
  const auto columnOf = [&](const ir::ExprPtr& value) -> int {
    if (isOwnColumn(*value)) return value->index;
    computed.push_back(value);
    return rows.columns.size() + computed.size() - 1;
  };
  ir::Windows windows{.kind = kind, .time = columnOf(arguments.front())};
  for (const ir::ExprPtr& key : partition) windows.keys.push_back(columnOf(withoutBareNull(key)));
  const ir::NodePtr input = append(rows.node, computed);

  const ir::Expr& time = *arguments.front();
  if (!isTimestamp(time.type.kind())) {
    throw ir::Diagnostic(time.location,
                         fmt::format("a window's time must be a TIMESTAMP or TIMESTAMP_LTZ, but "
                                     "this is {}",
                                     describe(time.type)));
  }
  const ir::TimeAttribute attribute = input->times[*windows.time];
  if (streaming && !attribute.isTime()) refuseAsTime(time, rows, "a window on a stream");
  if (streaming && attribute.clock == ir::Clock::Processing) windows.time.reset();

  auto interval = arguments.begin() + 1;
  if (kind == Kind::Hop || kind == Kind::Cumulate)
    windows.step = lengthOf(**interval++, kind == Kind::Hop ? "slide" : "step");
  windows.size = lengthOf(**interval++, kind == Kind::Session ? "gap" : "size");
  if (interval != arguments.end()) windows.offset = millisOf(**interval, "offset");
  if (kind == Kind::Cumulate && windows.size % windows.step != 0)
    throw ir::Diagnostic(arguments[2]->location, "the size of CUMULATE must be a multiple of its step");

  Relation windowed = relationOf(ir::makeNode(std::move(windows), {input}, location));
  std::ranges::copy(rows.columns, windowed.columns.begin());
  return windowed;
}

ir::Exprs bindEach(const ast::Exprs& exprs, const ExprContext& context) {
  ir::Exprs bound;
  for (const ast::ExprPtr& expr : exprs) bound.push_back(bindExpr(*expr, context));
  return bound;
}

}  // namespace

void refuseAsTime(const ir::Expr& time, const Relation& rows, std::string_view user) {
  const std::string name = isOwnColumn(time) ? "'" + rows.columns[time.index].name + "'" : "this";
  std::string advice = "declare a WATERMARK FOR a table's column, and pass that column on unchanged";
  for (size_t column = 0; column < rows.columns.size(); ++column) {
    if (rows.node->times[column].isTime()) advice = fmt::format("'{}' is one", rows.columns[column].name);
  }
  throw ir::Diagnostic(time.location,
                       fmt::format("{} needs a time attribute, and {} is none; {}", user, name, advice));
}

Relation bindWindowTable(const ast::WindowTable& table, const Scope& scope, bool streaming,
                         const ir::Location& location) {
  const ExprContext context{scope, "a window"};
  const ir::Exprs partition = bindEach(table.partition, context);
  for (const ir::ExprPtr& key : partition) {
    if (!isOwnColumn(*key)) throw ir::Diagnostic(key->location, "the PARTITION BY of SESSION takes columns");
  }
  const ir::Exprs arguments = bindEach(concatenated({table.time}, table.intervals), context);
  return withWindows(scope.input(), table.kind, arguments, partition, streaming, location);
}

GroupWindow::GroupWindow(const ast::Select& select, const Scope& scope, Relation rows, bool streaming,
                         const std::function<ir::ExprPtr(const ast::Expr&)>& bindKey)
    : rows(std::move(rows)), sets(select.groupingSets) {
  const ast::Expr* window = nullptr;
  size_t place = 0;
  for (const ast::ExprPtr& key : select.groupBy.value_or(ast::Exprs())) {
    const std::string name = key->as<ast::Call>() ? absl::AsciiStrToUpper(key->as<ast::Call>()->name) : "";
    if (!groupKind(name)) {
      keys.push_back(bindKey(*key));
      continue;
    }
    if (window != nullptr) throw ir::Diagnostic(key->location, "GROUP BY can have only one window");
    window = key.get();
    place = keys.size();
    function_ = name;
  }
  if (window == nullptr) return;

  const Kind kind = *groupKind(function_);
  if (window->operands.size() != (kind == Kind::Hop ? 3 : 2)) {
    throw ir::Diagnostic(
        window->location,
        fmt::format("{} takes the time and {}", function_,
                    kind == Kind::Hop ? "two intervals: the slide and the size" : "an interval"));
  }
  arguments_ = bindEach(window->operands, {scope, "GROUP BY"});
  this->rows = withWindows(this->rows, kind, arguments_, kind == Kind::Session ? keys : ir::Exprs(),
                           streaming, window->location);
  const size_t first = this->rows.columns.size() - ir::kWindowColumns;
  keys.insert(keys.begin() + place, this->rows.column(first, window->location));
  for (size_t column = first + 1; column < this->rows.columns.size(); ++column) {
    for (std::vector<size_t>& set : sets) {
      if (std::ranges::count(set, place) != 0) set.push_back(keys.size());
    }
    keys.push_back(this->rows.column(column, window->location));
  }
}

bool GroupWindow::isFunction(std::string_view name) {
  return groupKind(name) || name.starts_with(kOfWindow) ||
         std::ranges::any_of(kSuffixes, [&](const auto& suffix) {
           return name.ends_with(suffix.first) &&
                  groupKind(name.substr(0, name.size() - suffix.first.size()));
         });
}

ir::ExprPtr GroupWindow::bindFunction(const std::string& name, const ast::Expr& call,
                                      const ExprContext& context) {
  if (name.starts_with(kOfWindow)) {
    const ast::Expr& window = *call.operands.front();
    const std::string suffix = name.substr(kOfWindow.size());
    if (window.as<ast::Call>() == nullptr || !groupKind(window.as<ast::Call>()->name)) {
      throw ir::Diagnostic(call.location,
                           fmt::format("'{}' needs the name of the window that the table is grouped by",
                                       absl::AsciiStrToLower(suffix.substr(1))));
    }
    return bindFunction(window.as<ast::Call>()->name + suffix, window, context);
  }
  if (groupKind(name)) {
    throw ir::Diagnostic(call.location,
                         fmt::format("{0} can stand only in FROM or GROUP BY; {0}_START and {0}_END "
                                     "give a group's bounds",
                                     name));
  }
  const auto& [suffix, column] =
      *std::ranges::find_if(kSuffixes, [&](const auto& one) { return name.ends_with(one.first); });
  const std::string function = name.substr(0, name.size() - suffix.size());
  const GroupWindow* window = context.extras == nullptr ? nullptr : context.extras->groupWindow;
  const auto same = [](const ir::ExprPtr& left, const ir::ExprPtr& right) {
    return left->kind == ir::ExprKind::Literal ? left->value == right->value : ir::sameExpr(*left, *right);
  };
  if (window == nullptr || window->function_ != function ||
      !std::ranges::equal(bindEach(call.operands, {context.scope, name}), window->arguments_, same)) {
    throw ir::Diagnostic(call.location,
                         fmt::format("{} needs a {} with the same arguments in GROUP BY", name, function));
  }
  return window->rows.column(window->rows.columns.size() - ir::kWindowColumns + column, call.location);
}

ir::ExprPtr bindCurrentWatermark(const ast::Expr& call, const ExprContext& context) {
  const ir::Location& location = call.location;
  if (context.extras == nullptr)
    ir::notSupportedYet(location, fmt::format("CURRENT_WATERMARK in {}", context.place));
  if (call.operands.size() != 1)
    throw ir::Diagnostic(location, "CURRENT_WATERMARK takes the event time column");
  const ir::ExprPtr time = bindExpr(*call.operands.front(), context);
  const Relation& input = context.scope.input();
  const auto isEventTime = [](const ir::Expr& value, const ir::Node& rows) {
    return isOwnColumn(value) && value.index < std::ssize(rows.times) &&
           rows.times[value.index].is(ir::Clock::Event);
  };
  if (!isEventTime(*time, *input.node)) {
    throw ir::Diagnostic(time->location,
                         "CURRENT_WATERMARK needs a column that has a WATERMARK, in streaming mode");
  }
  const auto attach = [location](const ir::NodePtr& rows, const ir::Exprs& values) {
    const ir::NodePtr marked = ir::makeNode(ir::CurrentWatermark{values.front()->index}, {rows}, location);
    return Extras::Attached{marked, ir::makeColumn(marked->schema, rows->schema.size(), location)};
  };
  return context.extras->add(ir::Type(time->type.kind(), 3), {time}, attach, location);
}

}  // namespace headrace::frontend
