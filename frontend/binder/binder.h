#pragma once

#include <optional>

#include "frontend/binder/catalog.h"
#include "frontend/script.h"

namespace headrace::frontend {

/// Binds statements one after another, and keeps the tables, views and settings that they leave.
class Binder {
 public:
  explicit Binder(Settings initial);

  /// Gives the statement's job, if it moves rows.
  std::optional<BoundJob> bind(const ast::Statement& statement);

  // For the Table API, which binds a query step by step and keeps the settings itself.
  Relation rowsOf(const ast::Query& query);
  void replaceSettings(Settings settings);
  const Settings& settings() const { return settings_; }
  const Catalog& catalog() const { return catalog_; }

 private:
  // One for each form of statement.
  std::optional<ir::Plan> bind(const ast::QueryPtr& query);
  std::optional<ir::Plan> bind(const ast::Inserts& inserts);
  std::optional<ir::Plan> bind(const ast::CreateTable& table);
  std::optional<ir::Plan> bind(const ast::AlterTable& alter);
  std::optional<ir::Plan> bind(const ast::CreateView& view);
  std::optional<ir::Plan> bind(const ast::Drop& drop);
  std::optional<ir::Plan> bind(const ast::Explain& explain);
  std::optional<ir::Plan> bind(const ast::Set& set);
  std::optional<ir::Plan> bind(const ast::Reset& reset);

  void applySettings();

  Settings initial_;
  Settings settings_;
  ir::Aggregate::Emit emit_ = ir::Aggregate::Emit::Changes;
  Catalog catalog_;
};

/// What the runtime mode asks of aggregates: Changes or Final.
ir::Aggregate::Emit emitFor(const Settings& settings);

}  // namespace headrace::frontend
