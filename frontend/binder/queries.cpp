#include "frontend/binder/queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/joins.h"
#include "frontend/binder/patterns.h"
#include "frontend/binder/select.h"
#include "frontend/binder/state_hints.h"
#include "frontend/binder/tables.h"
#include "frontend/binder/time_windows.h"
#include "frontend/binder/unnest.h"

namespace headrace::frontend {
namespace {

/// Gives the rows of a VALUES or the branches of a UNION one type in each column, and returns those.
std::vector<ir::Type> unifyColumns(std::vector<ir::Exprs>& rows, std::string_view what) {
  std::vector<ir::Type> types;
  for (size_t column = 0; column < rows.front().size(); ++column) {
    ir::Exprs cells;
    for (const ir::Exprs& row : rows) cells.push_back(row[column]);
    types.push_back(unify(cells, fmt::format("column {} of {}", column + 1, what)));
    for (size_t row = 0; row < rows.size(); ++row) rows[row][column] = cells[row];
  }
  return types;
}

void checkWidth(const std::vector<ir::Exprs>& rows, std::string_view what, const ir::Location& location) {
  if (rows.back().size() == rows.front().size()) return;
  throw ir::Diagnostic(location, fmt::format("this {} has {}, but the first has {}", what,
                                             counted(rows.back().size(), "column"), rows.front().size()));
}

class QueryBinder {
 public:
  QueryBinder(Catalog& catalog, const Settings& settings, ir::Aggregate::Emit emit)
      : catalog_(catalog), settings_(settings), emit_(emit) {}

  Relation bind(const ast::Query& query) {
    ast::checkNesting(++depth_, query.location);
    Relation result = std::visit([&](const auto& form) { return bind(form, query.location); }, query.form);
    --depth_;
    return result;
  }

 private:
  Relation bind(const ast::TableName& table, const ir::Location& location) {
    if (const Relation* named = findWithName(table.name)) {
      if (!table.options.empty())
        throw ir::Diagnostic(location, "OPTIONS is a hint for tables, and this is a query");
      return *named;
    }
    const CatalogObject* object = catalog_.tryFind(table.name);
    if (object == nullptr) {
      Names candidates = catalog_.names();
      for (const auto& [name, definitions] : withNames_) candidates.push_back(name);
      unknownName("table", table.name.back(), candidates);
    }
    if (!table.options.empty())
      return readTable(withOptions(*object, table.options, settings_), settings_, streaming(), location);
    if (const auto* stored = std::get_if<Table>(object))
      return readTable(*stored, settings_, streaming(), location);
    return readView(std::get<View>(*object), table.name.back().text, location);
  }

  Relation bind(const ast::Alias& alias, const ir::Location& /*location*/) {
    Relation rows = renamed(bind(*alias.query), alias.columns, alias.name);
    // In `UNNEST(tags) AS tag` the alias names the elements too.
    const auto* unnest = std::get_if<ast::Unnest>(&alias.query->form);
    if (unnest != nullptr && alias.columns.empty() && rows.columns.front().name == positionalName(0) &&
        rows.columns.size() == (unnest->withOrdinality ? 2 : 1))
      rows.columns.front().name = alias.name.text;
    return rows;
  }

  Relation bind(const ast::Unnest& unnest, const ir::Location& location) const {
    const Scope noColumns(singleRow(location), settings_, {}, outer_);
    return bindUnnest(bindExpr(*unnest.value, {noColumns, "UNNEST"}), unnest.withOrdinality, location);
  }

  Relation bind(const ast::Select& select, const ir::Location& location, const ast::Limit& limit = {}) {
    const StateHints hints(select);
    const Scope scope =
        select.from ? scopeOf(*select.from, hints) : Scope(singleRow(location), settings_, {}, outer_);
    return withGroupTtl(bindSelect(select, scope, limit, subqueryBinder(), streaming(), location),
                        scope.input().node, select.from ? hints.of(*select.from) : ir::Ttl());
  }

  Relation bind(const ast::Join& join, const ir::Location& location) {
    return selectAll(scopeOf(join, location), {}, location);
  }

  Relation bind(const ast::WindowTable& table, const ir::Location& location) {
    return bindWindowTable(table, scopeOf(*table.input), streaming(), location);
  }

  Relation selectAll(const Scope& scope, const ast::Limit& limit, const ir::Location& location) {
    const ast::Select all{.items = {{ast::makeExpr(ast::Star{}, {}, location), std::nullopt}},
                          .from = ast::makeQuery(ast::Values{}, location)};
    return bindSelect(all, scope, limit, subqueryBinder(), streaming(), location);
  }

  Scope scopeOf(const ast::Query& source, const StateHints& hints = {}) {
    if (const auto* join = std::get_if<ast::Join>(&source.form))
      return scopeOf(*join, source.location, hints);
    const bool wasInner = std::exchange(inner_, true);
    Relation rows = bind(source);
    inner_ = wasInner;
    return {std::move(rows), settings_, qualifierOf(source), outer_};
  }

  Scope scopeOf(const ast::Join& join, const ir::Location& location, const StateHints& hints = {}) {
    ast::checkNesting(++depth_, location);
    const Scope left = scopeOf(*join.left, hints);
    Correlation lateral(left);
    Correlation* const outer = std::exchange(outer_, join.lateral ? &lateral : outer_);
    const Scope right = scopeOf(*join.right, hints);
    outer_ = outer;
    --depth_;
    Extras extras(subqueryBinder(), streaming(), false);
    return bindJoin(join, left, right, lateral, extras, {hints.of(*join.left), hints.of(*join.right)},
                    location);
  }

  BindSubquery subqueryBinder() {
    return [this](const ast::Query& query, Correlation& correlation) {
      Correlation* const outer = std::exchange(outer_, &correlation);
      const Relation rows = scopeOf(query).input();
      outer_ = outer;
      return rows;
    };
  }

  bool streaming() const { return emit_ == ir::Aggregate::Emit::Changes; }

  Relation bind(const ast::Values& values, const ir::Location& location) const {
    const Scope noColumns(singleRow(location), settings_, {}, outer_);
    ir::Values node;
    for (const ast::Exprs& row : values.rows) {
      node.rows.emplace_back();
      for (const ast::ExprPtr& cell : row) node.rows.back().push_back(bindExpr(*cell, {noColumns, "VALUES"}));
      checkWidth(node.rows, "row", row.front()->location);
    }
    ir::Schema columns;
    for (const ir::Type& type : unifyColumns(node.rows, "VALUES")) {
      columns.push_back({positionalName(columns.size()), type});
      node.columns.push_back({columns.back().name, withoutBareNull(type)});
    }
    for (ir::Exprs& row : node.rows) {
      for (ir::ExprPtr& cell : row) cell = withoutBareNull(cell);
    }
    return {ir::makeNode(std::move(node), {}, location), std::move(columns)};
  }

  /// The inputs of a set operation, with one type in each column. `columns` gets those, with the first's
  /// names.
  std::vector<ir::NodePtr> bindBranches(const std::vector<ast::QueryPtr>& queries, std::string_view what,
                                        ir::Schema& columns) {
    std::vector<ir::NodePtr> inputs;
    std::vector<ir::Exprs> rows;
    for (const ast::QueryPtr& query : queries) {
      const Relation branch = scopeOf(*query).input();
      if (inputs.empty()) columns = branch.columns;
      inputs.push_back(branch.node);
      rows.push_back(branch.allColumns(query->location));
      checkWidth(rows, fmt::format("branch of the {}", what), query->location);
    }
    const std::vector<ir::Type> types = unifyColumns(rows, what);
    for (size_t i = 0; i < columns.size(); ++i) columns[i].type = types[i];
    for (size_t i = 0; i < inputs.size(); ++i) {
      inputs[i] =
          project(inputs[i], std::move(rows[i]), namesOf(inputs[i]->schema), queries[i]->location).node;
    }
    return inputs;
  }

  Relation bind(const ast::Union& form, const ir::Location& location) {
    Relation all;
    all.node = ir::makeNode(ir::Union{}, bindBranches(form.inputs, "UNION", all.columns), location);
    return form.all ? all : distinct(all, emit_, location);
  }

  Relation bind(const ast::SetDifference& form, const ir::Location& location) {
    Relation kept;
    const std::vector<ir::NodePtr> inputs =
        bindBranches({form.left, form.right}, form.intersect ? "INTERSECT" : "EXCEPT", kept.columns);
    kept.node = compareSets(form, inputs[0], inputs[1], streaming(), location);
    return kept;
  }

  Relation bind(const ast::Limit& limit, const ir::Location& location) {
    // The rows of a subquery have no order.
    if (inner_ && !limit.count && limit.offset == 0) return bind(*limit.input);
    if (const auto* select = std::get_if<ast::Select>(&limit.input->form))
      return bind(*select, limit.input->location, limit);
    return selectAll(scopeOf(*limit.input), limit, location);
  }

  Relation bind(const ast::With& with, const ir::Location& location) {
    for (const ast::Alias& definition : with.definitions) {
      const bool wasInner = std::exchange(inner_, true);
      Relation rows = bind(definition, location);
      inner_ = wasInner;
      withNames_[definition.name.text].push_back(std::move(rows));
    }
    Relation result = bind(*with.body);
    for (const ast::Alias& definition : with.definitions) {
      const auto named = withNames_.find(definition.name.text);
      named->second.pop_back();
      if (named->second.empty()) withNames_.erase(named);
    }
    return result;
  }

  Relation bind(const ast::Match& match, const ir::Location& location) {
    return bindMatch(match, scopeOf(*match.input), streaming(), location);
  }

  static Relation bind(const ast::Bound& bound, const ir::Location& /*location*/) {
    return {bound.node, bound.columns};
  }

  const Relation* findWithName(const ast::Name& name) const {
    const auto found = name.size() == 1 ? withNames_.find(name.front().text) : withNames_.end();
    return found == withNames_.end() ? nullptr : &found->second.back();
  }

  Names qualifierOf(const ast::Query& source) const {
    if (const auto* alias = std::get_if<ast::Alias>(&source.form)) return {alias->name.text};
    const auto* table = std::get_if<ast::TableName>(&source.form);
    if (table == nullptr) return {};
    return findWithName(table->name) != nullptr ? Names{table->name.front().text}
                                                : Catalog::fullName(table->name);
  }

  Relation readView(const View& view, const std::string& name, const ir::Location& location) {
    if (const Relation* bound = catalog_.boundView(view)) return *bound;
    if (std::ranges::find(openViews_, &view) != openViews_.end()) {
      throw ir::Diagnostic(location, fmt::format("view '{}' reads itself", name));
    }
    const bool outermost = openViews_.empty();
    try {
      openViews_.push_back(&view);
      auto hidden = std::exchange(withNames_, {});
      Correlation* const outer = std::exchange(outer_, nullptr);
      const Relation rows = columnsOf(view, bind(*view.query));
      outer_ = outer;
      withNames_ = std::move(hidden);
      openViews_.pop_back();
      catalog_.rememberBoundView(view, rows);
      return rows;
    } catch (const ir::Diagnostic& fault) {
      if (!outermost) throw;
      throw ir::Diagnostic(fault.location(), fault.message(),
                           {{location, fmt::format("view '{}' is read here", name)}});
    }
  }

  /// A view keeps the columns that it was made with, even if a table under its `*` has been replaced.
  Relation columnsOf(const View& view, Relation rows) const {
    const Names names = madeUnique(namesOf(rows.columns));
    for (size_t i = 0; i < names.size(); ++i) rows.columns[i].name = names[i];
    const Scope scope(std::move(rows), settings_);
    ir::Exprs values;
    for (const std::string& name : view.selected)
      values.push_back(scope.resolve({{name, view.query->location}}));
    return project(scope.input().node, std::move(values), view.columns, view.query->location);
  }

  Catalog& catalog_;
  const Settings& settings_;
  ir::Aggregate::Emit emit_;
  int depth_ = 0;
  bool inner_ = false;  // within another query
  Correlation* outer_ = nullptr;
  std::map<std::string, std::vector<Relation>> withNames_;  // an inner definition hides an outer one
  std::vector<const View*> openViews_;
};

}  // namespace

Relation bindQuery(const ast::Query& query, Catalog& catalog, const Settings& settings,
                   ir::Aggregate::Emit emit) {
  return QueryBinder(catalog, settings, emit).bind(query);
}

}  // namespace headrace::frontend
