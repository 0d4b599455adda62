#include "frontend/binder/binder.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <utility>

#include "frontend/binder/alterations.h"
#include "frontend/binder/partitions.h"
#include "frontend/binder/queries.h"
#include "frontend/binder/tables.h"

namespace headrace::frontend {

ir::Aggregate::Emit emitFor(const Settings& settings) {
  const auto mode = settings.find("execution.runtime-mode");
  if (mode == settings.end() || absl::EqualsIgnoreCase(mode->second.value, "streaming")) {
    return ir::Aggregate::Emit::Changes;
  }
  if (absl::EqualsIgnoreCase(mode->second.value, "batch")) return ir::Aggregate::Emit::Final;
  throw ir::Diagnostic(
      mode->second.valueLocation,
      fmt::format("'{}' must be 'streaming' or 'batch', not '{}'", mode->first, mode->second.value));
}

Binder::Binder(Settings initial) : initial_(initial), settings_(std::move(initial)) { applySettings(); }

void Binder::applySettings() {
  emit_ = emitFor(settings_);
  catalog_.forgetBoundViews();
}

void Binder::replaceSettings(Settings settings) {
  emitFor(settings);
  settings_ = std::move(settings);
  applySettings();
}

Relation Binder::rowsOf(const ast::Query& query) { return bindQuery(query, catalog_, settings_, emit_); }

std::optional<BoundJob> Binder::bind(const ast::Statement& statement) {
  std::optional<ir::Plan> plan = std::visit([&](const auto& form) { return bind(form); }, statement.form);
  if (!plan) return std::nullopt;
  return BoundJob{std::move(*plan), settings_, std::holds_alternative<ast::Explain>(statement.form)};
}

std::optional<ir::Plan> Binder::bind(const ast::QueryPtr& query) {
  const ir::Location& location = query->location;
  const Relation rows = rowsOf(*query);
  const Relation named = project(rows.node, rows.allColumns(location), namesOf(rows.columns), location);
  return ir::Plan{"query", {ir::makeNode(ir::Sink{}, {named.node}, location)}};
}

std::optional<ir::Plan> Binder::bind(const ast::Inserts& inserts) {
  ir::Plan plan{.name = inserts.inserts.size() == 1 ? inserts.inserts.front().table.back().text
                                                    : "statement_set"};
  for (const ast::Insert& insert : inserts.inserts) {
    CatalogObject target = catalog_.find(insert.table);
    if (!insert.options.empty()) target = withOptions(target, insert.options, settings_);
    plan.sinks.push_back(bindInsert(target, insert, rowsOf(*insert.query), settings_));
  }
  return plan;
}

std::optional<ir::Plan> Binder::bind(const ast::CreateTable& table) {
  if (!table.query) {
    catalog_.create(table.target,
                    defineTable(table.like ? withInherited(table, catalog_) : table, settings_));
    return std::nullopt;
  }
  const Relation rows = rowsOf(*table.query);
  ir::Schema columns = rows.node->schema;
  const Names names = madeUnique(namesOf(rows.columns));
  for (size_t i = 0; i < columns.size(); ++i) columns[i].name = names[i];
  // As in Flink, IF NOT EXISTS still inserts into a table that was there already.
  const CatalogObject& target = catalog_.create(table.target, defineTable(table, std::move(columns)));
  const ast::Identifier& name = table.target.name.back();
  return ir::Plan{name.text, {bindInsert(target, name, {}, rows)}};
}

std::optional<ir::Plan> Binder::bind(const ast::AlterTable& alter) {
  alterTable(alter, catalog_, settings_);
  return std::nullopt;
}

std::optional<ir::Plan> Binder::bind(const ast::CreateView& view) {
  const Relation rows = rowsOf(*view.query);
  const Relation visible = renamed(rows, view.columns, view.target.name.back());
  catalog_.create(view.target,
                  View{view.query, madeUnique(namesOf(rows.columns)), madeUnique(namesOf(visible.columns))});
  return std::nullopt;
}

std::optional<ir::Plan> Binder::bind(const ast::Drop& drop) {
  catalog_.drop(drop);
  return std::nullopt;
}

std::optional<ir::Plan> Binder::bind(const ast::Explain& explain) {
  return std::visit([&](const auto& subject) { return bind(subject); }, explain.subject);
}

std::optional<ir::Plan> Binder::bind(const ast::Set& set) {
  settings_[set.key] = set.option;
  applySettings();
  return std::nullopt;
}

std::optional<ir::Plan> Binder::bind(const ast::Reset& reset) {
  if (!reset.key) {
    settings_ = initial_;
  } else if (const auto initial = initial_.find(*reset.key); initial != initial_.end()) {
    settings_[*reset.key] = initial->second;
  } else {
    settings_.erase(*reset.key);
  }
  applySettings();
  return std::nullopt;
}

}  // namespace headrace::frontend
