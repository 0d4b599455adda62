// ROW_NUMBER() OVER (...) becomes a Top-N of all rows, which a filter on the number later narrows.
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "frontend/binder/catalog.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/extras.h"
#include "frontend/binder/placeholder.h"
#include "frontend/binder/plans.h"

namespace headrace::frontend {
namespace {

enum class TimeAttribute : uint8_t { None, Processing, Event };

/// Whether a value over `rows` is PROCTIME(), or a table's column with a WATERMARK.
TimeAttribute timeAttributeOf(const ir::Expr& value, const ir::Node& rows, const Catalog& catalog) {
  if (value.kind == ir::ExprKind::Call && value.function->name() == "PROCTIME")
    return TimeAttribute::Processing;
  if (value.kind != ir::ExprKind::Column || rangeOf(value) != 0) return TimeAttribute::None;
  if (rows.times[value.index].is(ir::Clock::Event)) return TimeAttribute::Event;
  if (const auto* project = rows.as<ir::Project>())
    return timeAttributeOf(*project->values[value.index], rows.input(), catalog);
  if (rows.as<ir::Filter>() == nullptr && rows.as<ir::Union>() == nullptr) return TimeAttribute::None;
  const TimeAttribute first = timeAttributeOf(value, *rows.inputs.front(), catalog);
  const bool inAll = std::all_of(rows.inputs.begin() + 1, rows.inputs.end(), [&](const ir::NodePtr& input) {
    return timeAttributeOf(value, *input, catalog) == first;
  });
  return inAll ? first : TimeAttribute::None;
}

ast::Window windowOf(const ast::Window& written, std::span<const ast::NamedWindow> named) {
  if (!written.base) return written;
  const auto found =
      std::ranges::find(named, written.base->text, [](const ast::NamedWindow& one) { return one.name.text; });
  if (found == named.end()) {
    Names names;
    for (const ast::NamedWindow& one : named) names.push_back(one.name.text);
    unknownName("window", *written.base, names);
  }
  const ast::Window base = windowOf(found->window, {named.begin(), found});
  return {std::nullopt, concatenated(base.partition, written.partition),
          concatenated(base.order, written.order)};
}

}  // namespace

ir::OrderKey orderKey(int column, const ir::Expr& value, const ast::Direction& direction) {
  const auto holdsMap = [](const auto& self, const ir::Type& type) -> bool {
    return (isCollection(type.kind()) && type.kind() != TypeKind::Array) ||
           std::ranges::any_of(type.fields(), [&](const ir::Field& field) { return self(self, field.type); });
  };
  if (holdsMap(holdsMap, value.type))
    ir::notSupportedYet(value.location, "ordering by " + describe(value.type));
  return {column, direction.descending, direction.nullsLast.value_or(direction.descending)};
}

ir::ExprPtr bindOver(const ast::Expr& expr, const ExprContext& context) {
  if (context.extras == nullptr || !context.extras->allowsWindows) {
    throw ir::Diagnostic(expr.location,
                         fmt::format("a window function cannot be used in {}{}", context.place,
                                     context.place == "WHERE" ? "; filter on it with QUALIFY" : ""));
  }
  const ast::Window window = windowOf(expr.as<ast::Over>()->window, context.extras->windows);
  const ast::Expr& call = *expr.operands.front();
  const std::string name = absl::AsciiStrToUpper(call.as<ast::Call>()->name);
  if (name != "ROW_NUMBER") ir::notSupportedYet(expr.location, name + " with OVER");
  if (!call.operands.empty()) throw ir::Diagnostic(expr.location, "ROW_NUMBER takes no arguments");

  ir::Exprs inputs;
  for (const ast::ExprPtr& key : window.partition) inputs.push_back(bindExpr(*key, context));
  for (const ast::OrderItem& item : window.order) inputs.push_back(bindExpr(*item.value, context));
  const auto attach = [window, catalog = context.extras->catalog, streaming = context.extras->streaming,
                       location = expr.location](const ir::NodePtr& rows, const ir::Exprs& values) {
    ir::TopN top{.emit = topEmit(streaming), .count = std::numeric_limits<int64_t>::max(), .rank = "$rank"};
    ir::Exprs computed;
    const auto columnOf = [&](const ir::ExprPtr& value) -> int {
      if (value->kind == ir::ExprKind::Column && rangeOf(*value) == 0) return value->index;
      computed.push_back(value);
      return rows->schema.size() + computed.size() - 1;
    };
    auto value = values.begin();
    while (top.keys.size() < window.partition.size()) top.keys.push_back(columnOf(*value++));
    for (const ast::OrderItem& item : window.order) {
      // Processing time is the order of arrival. Of equal event times, the last to arrive is the latest.
      const TimeAttribute time = timeAttributeOf(**value, *rows, *catalog);
      top.newestFirst = item.direction.descending &&
                        (time == TimeAttribute::Processing || (time == TimeAttribute::Event && streaming));
      if (time == TimeAttribute::Processing) break;
      top.order.push_back(orderKey(columnOf(*value), **value, item.direction));
      ++value;
    }
    const ir::NodePtr ranked = ir::makeNode(top, {append(rows, computed)}, location);
    return Extras::Attached{ranked, ir::makeColumn(ranked->schema, ranked->schema.size() - 1, location)};
  };
  return context.extras->add(ir::Type::bigint().notNull(), inputs, attach, expr.location);
}

}  // namespace headrace::frontend
