#include "frontend/binder/queries.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "frontend/binder/aggregation.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/expressions.h"
#include "frontend/binder/select.h"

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
    if (const Relation* named = findWithName(table.name)) return *named;
    const CatalogObject* object = catalog_.tryFind(table.name);
    if (object == nullptr) {
      Names candidates = catalog_.names();
      for (const auto& [name, definitions] : withNames_) candidates.push_back(name);
      unknownName("table", table.name.back(), candidates);
    }
    if (const auto* stored = std::get_if<Table>(object)) return stored->rows;
    return readView(std::get<View>(*object), table.name.back().text, location);
  }

  Relation bind(const ast::Alias& alias, const ir::Location& /*location*/) {
    return renamed(bind(*alias.query), alias.columns, alias.name);
  }

  Relation bind(const ast::Select& select, const ir::Location& location) {
    const Scope scope = select.from ? Scope(bind(*select.from), settings_, qualifierOf(*select.from))
                                    : Scope(singleRow(location), settings_);
    return bindSelect(select, scope, emit_, location);
  }

  Relation bind(const ast::Values& values, const ir::Location& location) const {
    const Scope noColumns(singleRow(location), settings_);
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

  Relation bind(const ast::Union& form, const ir::Location& location) {
    std::vector<ir::NodePtr> inputs;
    std::vector<ir::Exprs> rows;
    ir::Schema columns;
    for (const ast::QueryPtr& query : form.inputs) {
      const Relation branch = bind(*query);
      if (inputs.empty()) columns = branch.columns;
      inputs.push_back(branch.node);
      rows.push_back(branch.allColumns(query->location));
      checkWidth(rows, "branch of the UNION", query->location);
    }
    const std::vector<ir::Type> types = unifyColumns(rows, "UNION");
    for (size_t i = 0; i < columns.size(); ++i) columns[i].type = types[i];
    for (size_t i = 0; i < inputs.size(); ++i) {
      inputs[i] =
          project(inputs[i], std::move(rows[i]), namesOf(inputs[i]->schema), form.inputs[i]->location).node;
    }
    const Relation all{ir::makeNode(ir::Union{}, std::move(inputs), location), std::move(columns)};
    return form.all ? all : distinct(all, emit_, location);
  }

  Relation bind(const ast::Limit& limit, const ir::Location& location) {
    Relation rows = bind(*limit.input);
    const int64_t most = std::numeric_limits<int64_t>::max() - limit.offset;
    rows.node = ir::makeNode(ir::Limit{std::min(limit.count.value_or(most), most), limit.offset}, {rows.node},
                             location);
    return rows;
  }

  Relation bind(const ast::With& with, const ir::Location& location) {
    for (const ast::Alias& definition : with.definitions) {
      Relation rows = bind(definition, location);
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
      const Relation rows = columnsOf(view, bind(*view.query));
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
  std::map<std::string, std::vector<Relation>> withNames_;  // an inner definition hides an outer one
  std::vector<const View*> openViews_;
};

}  // namespace

Relation bindQuery(const ast::Query& query, Catalog& catalog, const Settings& settings,
                   ir::Aggregate::Emit emit) {
  return QueryBinder(catalog, settings, emit).bind(query);
}

}  // namespace headrace::frontend
