#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "ir/plan.h"
#include "ir/text/calls.h"
#include "ir/text/scope.h"

namespace headrace::ir {

/// Writes the pieces of the text form. Parser has a method that reads each of them back.
class Printer {
 public:
  /// A column's name may be any text, which is then written as it is and cannot be read back.
  enum class Columns : uint8_t { Readable, AsNamed };

  explicit Printer(Columns columns = Columns::Readable) : columns_(columns) {}

  std::string take() { return std::move(out_); }

  Printer& text(std::string_view text);
  Printer& integer(int64_t value);
  Printer& name(std::string_view name);
  Printer& string(std::string_view value);
  Printer& type(const Type& type);
  /// (id: INT NOT NULL, plant: STRING)
  Printer& schema(const Schema& schema);
  /// @name, or @name#2 for the second table of that name.
  Printer& table(const Table& table);
  /// Its name, or #3 when that is ambiguous.
  Printer& column(int index, const Scope& scope);
  /// See evidentType in literals.h for `hint`.
  Printer& expr(const Expr& expr, const Scope& scope, const Type* hint = nullptr);
  /// (id, twice = id * 2)
  Printer& definitions(std::span<const std::string> names, const Exprs& values, const Scope& scope);

  template <typename Items, typename PrintItem>
  Printer& separated(const Items& items, std::string_view separator, PrintItem printItem) {
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) text(separator);
      printItem(item);
    }
    return *this;
  }

  /// (a, b, c)
  template <typename Items, typename PrintItem>
  Printer& list(const Items& items, PrintItem printItem) {
    return text("(").separated(items, ", ", printItem).text(")");
  }

 private:
  void field(const Field& field);
  void operand(const Expr& expr, Precedence needed, const Scope& scope, const Type* hint = nullptr);
  void operands(const Expr& expr, const Scope& scope);
  void literal(const Expr& literal, const Type* hint);
  void call(const Expr& call, const Scope& scope);
  void caseBranches(const Exprs& operands, const Scope& scope);

  Columns columns_;
  std::string out_;
  std::map<const Table*, int> tableNumbers_;
  std::map<std::string, int> tablesOfName_;
};

}  // namespace headrace::ir
