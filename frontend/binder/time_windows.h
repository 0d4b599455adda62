#pragma once

#include <functional>
#include <string>

#include "frontend/binder/expressions.h"

namespace headrace::frontend {

/// Says that `user` needs a time attribute, and how to get one.
[[noreturn]] void refuseAsTime(const ir::Expr& time, const Relation& rows, std::string_view user);

/// `scope` is that of the function's input.
Relation bindWindowTable(const ast::WindowTable& table, const Scope& scope, bool streaming,
                         const ir::Location& location);

/// The older form, GROUP BY TUMBLE(time, size), as the table function and a GROUP BY of its columns.
class GroupWindow {
 public:
  /// Binds the keys of GROUP BY, with `bindKey` for those that are not a window.
  GroupWindow(const ast::Select& select, const Scope& scope, Relation rows, bool streaming,
              const std::function<ir::ExprPtr(const ast::Expr&)>& bindKey);

  /// What is grouped and by what. Without a window, just what the query has.
  Relation rows;
  ir::Exprs keys;
  std::vector<std::vector<size_t>> sets;

  /// Whether a name in upper case is TUMBLE, TUMBLE_START or one of their like.
  static bool isFunction(std::string_view name);
  static ir::ExprPtr bindFunction(const std::string& name, const ast::Expr& call, const ExprContext& context);

 private:
  std::string function_;
  ir::Exprs arguments_;
};

ir::ExprPtr bindCurrentWatermark(const ast::Expr& call, const ExprContext& context);

}  // namespace headrace::frontend
