#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "frontend/binder/relation.h"

namespace headrace::frontend {

struct Table {
  ir::TablePtr stored;
  /// The one Scan that every reader shares, with the computed columns and any watermark on top.
  Relation rows;
  /// What an INSERT fills: `stored`, without any VIRTUAL column.
  ir::TablePtr written;
  /// What ALTER TABLE and LIKE start from.
  ast::CreateTable definition = {};
  /// Without a watermark, since no row is late in batch mode.
  Relation batchRows = rows;
  /// For changes with a PRIMARY KEY: `rows` as a full changelog, in which nothing is repeated.
  ir::NodePtr normalized = nullptr;
};

/// As in Flink, a view is its query: what the query names is looked up when the view is read.
struct View {
  ast::QueryPtr query;
  /// The query's columns when the view was made, and what the view calls them.
  Names selected;
  Names columns;
};

using CatalogObject = std::variant<Table, View>;

/// The tables and views of default_catalog.default_database. A temporary one hides a permanent one.
class Catalog {
 public:
  const CatalogObject& find(const ast::Name& name) const;
  const CatalogObject* tryFind(const ast::Name& name) const;
  const CatalogObject* findTemporary(const ast::Name& name) const;
  Names names() const;
  /// Catalog, database and the object's own name.
  static Names fullName(const ast::Name& name);

  /// Does nothing if the name is taken and the target is lenient.
  const CatalogObject& create(const ast::Target& target, CatalogObject object);
  void drop(const ast::Drop& drop);
  /// Puts `table` in the place of what `name` finds, under `newName`.
  void replace(const ast::Name& name, const ast::Name& newName, Table table);

  /// A view is bound once and shared by its readers, until something that it may depend on changes.
  const Relation* boundView(const View& view) const;
  void rememberBoundView(const View& view, Relation rows) { boundViews_.emplace(&view, std::move(rows)); }
  void forgetBoundViews() { boundViews_.clear(); }

 private:
  struct Entry {
    CatalogObject object;
    ir::Location location;
  };
  using Entries = std::map<std::string, Entry>;

  Entries& entries(bool temporary) { return temporary ? temporary_ : permanent_; }

  Entries permanent_;
  Entries temporary_;
  std::map<const View*, Relation> boundViews_;
};

}  // namespace headrace::frontend
