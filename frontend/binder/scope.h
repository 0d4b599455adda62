#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/binder/relation.h"
#include "frontend/script.h"

namespace headrace::frontend {

class Correlation;

struct NamedValue {
  std::string name;
  ir::ExprPtr value;
};

/// What an expression can use: its input's columns, the fields of those that are ROWs, the columns of the
/// queries around it, and the settings.
class Scope {
 public:
  /// A column may follow any tail of `qualifier`, which is an alias, a table's full name, or empty.
  Scope(Relation input, const Settings& settings, Names qualifier = {}, Correlation* outer = nullptr);
  /// Of `node`, which has the columns of `left` and then those of `right`.
  Scope(const Scope& left, const Scope& right, ir::NodePtr node, const ir::Location& location);

  const Relation& input() const { return input_; }
  const Settings& settings() const { return settings_; }
  Correlation* outer() const { return outer_; }
  bool hasColumn(const std::string& name) const { return positions_.contains(name); }
  /// Whether the name starts with one of this scope's own tables or columns.
  bool knows(const ast::Name& name) const;

  ir::ExprPtr resolve(const ast::Name& name) const;
  /// What `*`, `t.*` or `row.*` stands for.
  std::vector<NamedValue> expand(const ast::Star& star, const ir::Location& location) const;

  /// For USING: appends columns, which come first under `*` and hide the others of their names.
  void addMergedColumns(const std::vector<NamedValue>& merged);

  /// The subqueries that have become columns already.
  std::unordered_map<const ast::Expr*, ir::ExprPtr> computed;

 private:
  /// The columns of one table in FROM.
  struct Range {
    Names qualifier;
    size_t first;
    size_t count;
  };
  /// The table that the front of a name stands for, and how many of its parts do.
  struct Qualified {
    const Range* table = nullptr;
    size_t length = 0;
  };

  void indexNames();
  Qualified qualify(const ast::Name& name) const;
  std::vector<size_t> columnsOf(const Range* table) const;
  std::vector<size_t> positionsOf(const std::string& name, const Range* table) const;
  ir::ExprPtr findColumn(const ast::Identifier& name, const Range* table) const;
  ir::ExprPtr findNestedField(const ast::Identifier& name, const Range* table) const;
  Names tableNames() const;

  Relation input_;
  const Settings& settings_;
  Correlation* outer_;
  std::vector<Range> tables_;
  std::vector<size_t> visible_;  // without a qualifier, in the order of `*`
  std::unordered_multimap<std::string, size_t> positions_;
};

ir::ExprPtr fieldOf(const ir::ExprPtr& row, const ast::Identifier& field);

}  // namespace headrace::frontend
