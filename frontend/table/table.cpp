// Each operation is the SELECT that does the same, over its input as that has been bound.
#include "headrace/table.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/table/engine.h"
#include "frontend/table/state.h"
#include "frontend/table/values.h"

namespace headrace {
namespace {

namespace ast = frontend::ast;
using Items = std::vector<ast::SelectItem>;
using JoinKind = ir::Join::Kind;
using table::checked;
using table::locate;
using table::refuse;

// A chain of unions is one Union, as in SQL, up to this many inputs. Each link binds them all again.
constexpr size_t kMostChainedInputs = 64;

Table derive(const Table& input, ast::Query::Form form, Location where) {
  return table::makeTable(input.state()->session, ast::makeQuery(std::move(form), locate(where)), where);
}

ast::SelectItem star(Location where) { return {.value = ast::makeExpr(ast::Star{}, {}, locate(where))}; }

/// The name that Flink takes from a column, its field or its cast.
std::optional<std::string> ownName(const ast::Expr& value) {
  if (const auto* reference = value.as<ast::Reference>()) return reference->name.back().text;
  const auto* access = value.as<ast::FieldAccess>();
  const auto* cast = value.as<ast::Cast>();
  const std::optional<std::string> inner =
      access != nullptr || cast != nullptr ? ownName(*value.operands[0]) : std::nullopt;
  if (!inner) return std::nullopt;
  return access != nullptr ? *inner + "$" + access->field.text : *inner + "-" + cast->type.toString();
}

bool isAggregate(const ast::Expr& value) {
  const auto* call = value.as<ast::Call>();
  return call != nullptr && frontend::isAggregate(absl::AsciiStrToUpper(call->name));
}

Items columnsOf(const Table& input, Location where) {
  const ir::Location location = locate(where);
  Items items;
  for (const ir::Field& column : input.state()->relation.columns) {
    const ast::Identifier name{column.name, location};
    items.push_back({ast::makeExpr(ast::Reference{{name}}, {}, location), name});
  }
  return items;
}

/// Adds the values under Flink's names: EXPR$0 for the first aggregate, _c2 for anything else in third place.
void addItems(Items& items, const Expressions& values, const Table& input, Location where) {
  size_t aggregates = 0;
  for (const Expression& value : values) {
    const auto& [tree, place, alias, descending] = *value.state();
    if (alias) {
      items.push_back({tree, alias});
    } else if (tree->as<ast::Star>() != nullptr) {
      std::ranges::move(columnsOf(input, where), std::back_inserter(items));
    } else if (isAggregate(*tree)) {
      items.push_back({tree, {{frontend::positionalName(aggregates++), place}}});
    } else {
      items.push_back({tree, {{ownName(*tree).value_or(fmt::format("_c{}", items.size())), place}}});
    }
  }
}

Table project(const Table& input, Items items, Location where, std::optional<ast::Exprs> keys = {},
              std::vector<ast::NamedWindow> windows = {}) {
  if (items.empty()) refuse(where, "a table needs at least one column");
  std::set<std::string_view> names;
  for (const ast::SelectItem& item : items) {
    if (!names.insert(item.alias->text).second)
      refuse(where, fmt::format("two columns would be called '{}'; give one another name", item.alias->text));
  }
  return derive(input,
                ast::Select{.items = std::move(items),
                            .from = input.state()->bound(),
                            .groupBy = std::move(keys),
                            .windows = std::move(windows)},
                where);
}

/// The places of a table's columns.
class ColumnIndex {
 public:
  explicit ColumnIndex(const Table& input) : names_(frontend::namesOf(input.state()->relation.columns)) {
    for (const std::string& name : names_) positions_.emplace(name, positions_.size());
  }

  std::optional<size_t> find(const std::string& name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? std::nullopt : std::optional(found->second);
  }

  size_t of(const Expression& column, std::string_view operation, Location where) const {
    const auto* reference = column.state()->tree->as<ast::Reference>();
    if (reference == nullptr || reference->name.size() > 1)
      refuse(where, fmt::format("{} takes columns, and no other expressions", operation));
    const std::optional<size_t> position = find(reference->name[0].text);
    if (!position) checked(where, [&] { frontend::unknownName("column", reference->name[0], names_); });
    return *position;
  }

 private:
  frontend::Names names_;
  std::map<std::string_view, size_t> positions_;
};

using Aliases = std::map<std::string, ast::ExprPtr>;

/// Puts each key's expression in the place of its alias. Inside an aggregate, a column of that name wins.
ast::ExprPtr withKeys(const ast::ExprPtr& value, const Aliases& keys, const ColumnIndex& input,
                      bool inAggregate = false) {
  if (const auto* reference = value->as<ast::Reference>();
      reference != nullptr && reference->name.size() == 1) {
    const std::string& name = reference->name[0].text;
    return keys.contains(name) && !(inAggregate && input.find(name)) ? keys.at(name) : value;
  }
  inAggregate = inAggregate || isAggregate(*value);
  ast::Exprs operands;
  for (const ast::ExprPtr& operand : value->operands)
    operands.push_back(withKeys(operand, keys, input, inAggregate));
  return ast::makeExpr(value->form, std::move(operands), value->location);
}

Table unite(const Table& first, const Table& second, bool all, Location where) {
  const auto* chain = std::get_if<ast::Union>(&first.state()->query->form);
  const bool extends = chain != nullptr && chain->all == all && chain->inputs.size() < kMostChainedInputs;
  ast::Union form = extends ? *chain : ast::Union{{first.state()->bound()}, all};
  form.inputs.push_back(ast::makeQuery(second.state()->bound()->form, locate(where)));
  return derive(first, std::move(form), where);
}

Table compare(const Table& left, const Table& right, ast::SetDifference form, Location where) {
  form.left = left.state()->bound();
  form.right = right.state()->bound();
  return derive(left, std::move(form), where);
}

Table joinOf(JoinKind kind, const Table& left, const Table& right, ast::ExprPtr condition, Location where) {
  const ColumnIndex leftColumns(left);
  for (const ir::Field& column : right.state()->relation.columns) {
    if (leftColumns.find(column.name))
      refuse(where, fmt::format("both sides of the join have a column '{}'; rename one", column.name));
  }
  return derive(left,
                ast::Join{.kind = kind,
                          .left = left.state()->bound(),
                          .right = right.state()->bound(),
                          .condition = std::move(condition)},
                where);
}

/// `orderBy`, `offset` and `fetch` add to one Limit, as the clauses of a query do.
ast::Limit openLimitOf(const Table& input) {
  const auto* last = std::get_if<ast::Limit>(&input.state()->query->form);
  return last != nullptr && !last->count ? *last : ast::Limit{.input = input.state()->bound()};
}

/// Checks the keys now. What only a count would mend is left for whatever reads the table without one.
Table awaitingFetch(const Table& input, const ast::Limit& limit, Location where) {
  ast::Limit counted = limit;
  counted.count = 1;
  const Table sample = derive(input, std::move(counted), where);
  try {
    return derive(input, limit, where);
  } catch (const ValidationException& fault) {
    return Table(std::make_shared<const table::TableState>(input.state()->session,
                                                           ast::makeQuery(limit, locate(where)),
                                                           sample.state()->relation, fault.what()));
  }
}

void checkCount(int64_t rows, Location where) {
  if (rows < 0) refuse(where, fmt::format("a number of rows cannot be {}", rows));
}

}  // namespace

ResolvedSchema Table::getResolvedSchema() const { return {table::fieldsOf(state()->relation.columns)}; }

void Table::printSchema() const { table::engine::print(getResolvedSchema().toString() + "\n"); }

std::string Table::explain(Explain form, Location where) const {
  return checked(where, [&] {
    frontend::BoundJob job = *state()->session->binder().bind({state()->bound(), locate(where)});
    return table::explain(table::makeJob(std::move(job.plan), std::move(job.settings)), form);
  });
}

std::string Table::toString() const {
  if (state()->viewName.empty()) {
    const std::string name = fmt::format("UnnamedTable${}", state()->session->unnamedTables++);
    TableEnvironment(state()->session).createTemporaryView(name, *this, {"", 0});
    state()->viewName = name;
  }
  return state()->viewName;
}

Table Table::select(const Expressions& values, Location where) const {
  Items items;
  addItems(items, values, *this, where);
  return project(*this, std::move(items), where);
}

Table Table::filter(const Expression& condition, Location where) const {
  return derive(
      *this, ast::Select{.items = {star(where)}, .from = state()->bound(), .where = condition.state()->tree},
      where);
}

GroupedTable Table::groupBy(const Expressions& keys, Location where) const {
  const GroupedTable groups(std::make_shared<const table::GroupingState>(*this, keys));
  groups.select({lit(1, where)}, where);  // checks the keys now
  return groups;
}

Table GroupedTable::select(const Expressions& values, Location where) const {
  const Table& input = state()->input;
  ast::Exprs keys;
  Aliases aliases;
  for (const Expression& key : state()->keys) {
    keys.push_back(key.state()->tree);
    if (key.state()->alias) aliases[key.state()->alias->text] = keys.back();
  }
  Items items;
  addItems(items, values, input, where);
  if (!aliases.empty()) {
    const ColumnIndex columns(input);
    for (ast::SelectItem& item : items)
      item.value = checked(where, [&] { return withKeys(item.value, aliases, columns); });
  }
  return project(input, std::move(items), where, std::move(keys));
}

OverWindowedTable Table::overWindow(const std::vector<OverWindow>& windows, Location where) const {
  std::vector<ast::NamedWindow> named;
  for (const OverWindow& window : windows) {
    named.push_back(window.state()->named);
    if (named.back().name.text.empty()) refuse(where, "a window needs a name");
  }
  return OverWindowedTable(std::make_shared<const table::OverWindowedState>(*this, std::move(named)));
}

OverWindowedTable Table::overWindow(const OverWindow& window, Location where) const {
  return overWindow(std::vector{window}, where);
}

Table OverWindowedTable::select(const Expressions& values, Location where) const {
  Items items;
  addItems(items, values, state()->input, where);
  return project(state()->input, std::move(items), where, std::nullopt, state()->windows);
}

Table Table::distinct(Location where) const {
  return derive(*this, ast::Select{.distinct = true, .items = {star(where)}, .from = state()->bound()},
                where);
}

Table Table::as(const std::vector<std::string>& names, Location where) const {
  Items items = columnsOf(*this, where);
  if (names.size() > items.size())
    refuse(where, fmt::format("{} names are too many for a table of {}", names.size(),
                              frontend::counted(items.size(), "column")));
  for (size_t index = 0; index < names.size(); ++index) items[index].alias->text = names[index];
  return project(*this, std::move(items), where);
}

Table Table::addColumns(const Expressions& values, Location where) const {
  Items items = columnsOf(*this, where);
  addItems(items, values, *this, where);
  return project(*this, std::move(items), where);
}

Table Table::addOrReplaceColumns(const Expressions& values, Location where) const {
  Items all = columnsOf(*this, where);
  addItems(all, values, *this, where);
  Items items;
  std::map<std::string, size_t> positions;
  for (ast::SelectItem& item : all) {
    const auto [position, isNew] = positions.emplace(item.alias->text, items.size());
    (isNew ? items.emplace_back() : items[position->second]) = std::move(item);
  }
  return project(*this, std::move(items), where);
}

Table Table::renameColumns(const Expressions& renamings, Location where) const {
  Items items = columnsOf(*this, where);
  const ColumnIndex columns(*this);
  for (const Expression& renaming : renamings) {
    if (!renaming.state()->alias) refuse(where, "renameColumns needs a new name for each column");
    items[columns.of(renaming, "renameColumns", where)].alias = renaming.state()->alias;
  }
  return project(*this, std::move(items), where);
}

Table Table::dropColumns(const Expressions& columns, Location where) const {
  Items items = columnsOf(*this, where);
  const ColumnIndex index(*this);
  for (const Expression& column : columns) items[index.of(column, "dropColumns", where)].value = nullptr;
  std::erase_if(items, [](const ast::SelectItem& item) { return !item.value; });
  return project(*this, std::move(items), where);
}

Table Table::unionAll(const Table& other, Location where) const { return unite(*this, other, true, where); }
Table Table::unionDistinct(const Table& other, Location where) const {
  return unite(*this, other, false, where);
}

Table Table::intersect(const Table& other, Location where) const {
  return compare(*this, other, {.intersect = true}, where);
}
Table Table::intersectAll(const Table& other, Location where) const {
  return compare(*this, other, {.intersect = true, .all = true}, where);
}
Table Table::minus(const Table& other, Location where) const { return compare(*this, other, {}, where); }
Table Table::minusAll(const Table& other, Location where) const {
  return compare(*this, other, {.all = true}, where);
}

Table Table::join(const Table& right, Location where) const {
  return joinOf(JoinKind::Inner, *this, right, nullptr, where);
}
Table Table::join(const Table& right, const Expression& condition, Location where) const {
  return joinOf(JoinKind::Inner, *this, right, condition.state()->tree, where);
}
Table Table::leftOuterJoin(const Table& right, const Expression& condition, Location where) const {
  return joinOf(JoinKind::Left, *this, right, condition.state()->tree, where);
}
Table Table::rightOuterJoin(const Table& right, const Expression& condition, Location where) const {
  return joinOf(JoinKind::Right, *this, right, condition.state()->tree, where);
}
Table Table::fullOuterJoin(const Table& right, const Expression& condition, Location where) const {
  return joinOf(JoinKind::Full, *this, right, condition.state()->tree, where);
}

Table Table::orderBy(const Expressions& keys, Location where) const {
  ast::Limit limit{.input = state()->bound()};
  for (const Expression& key : keys)
    limit.order.push_back({key.state()->tree, {.descending = key.state()->descending}});
  return awaitingFetch(*this, limit, where);
}

Table Table::offset(int64_t rows, Location where) const {
  checkCount(rows, where);
  ast::Limit limit = openLimitOf(*this);
  if (limit.offset != 0) limit = {.input = state()->bound()};
  limit.offset = rows;
  return awaitingFetch(*this, limit, where);
}

Table Table::fetch(int64_t rows, Location where) const {
  checkCount(rows, where);
  ast::Limit limit = openLimitOf(*this);
  limit.count = rows;
  return derive(*this, std::move(limit), where);
}

TableResult Table::execute(Location where) const {
  return checked(where, [&] { return state()->session->startQuery(state()->rows(), where); });
}

}  // namespace headrace
