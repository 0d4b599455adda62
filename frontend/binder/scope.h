#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/binder/relation.h"
#include "frontend/script.h"

namespace headrace::frontend {

struct NamedValue {
  std::string name;
  ir::ExprPtr value;
};

/// What an expression can use: its input's columns, the fields of those that are ROWs, and the settings.
class Scope {
 public:
  /// A column may follow any tail of `qualifier`, which is an alias, a table's full name, or empty.
  Scope(Relation input, const Settings& settings, Names qualifier = {});

  const Relation& input() const { return input_; }
  const Settings& settings() const { return settings_; }
  bool hasColumn(const std::string& name) const { return positions_.contains(name); }

  ir::ExprPtr resolve(const ast::Name& name) const;
  /// What `*`, `t.*` or `row.*` stands for.
  std::vector<NamedValue> expand(const ast::Star& star, const ir::Location& location) const;

 private:
  /// How many parts at the front of the name are the qualifier's.
  size_t qualifierLength(const ast::Name& name) const;
  ir::ExprPtr findColumn(const ast::Identifier& name) const;
  ir::ExprPtr findNestedField(const ast::Identifier& name) const;

  Relation input_;
  const Settings& settings_;
  Names qualifier_;
  std::unordered_multimap<std::string, size_t> positions_;
};

ir::ExprPtr fieldOf(const ir::ExprPtr& row, const ast::Identifier& field);

}  // namespace headrace::frontend
