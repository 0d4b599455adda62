#pragma once

#include <string>
#include <vector>

#include "headrace/types.h"
#include "headrace/value.h"

namespace headrace::table {
struct ExpressionState;
}

namespace headrace::inline api {

/// A word that a function takes in place of a value, such as the unit of EXTRACT.
struct Keyword {
  std::string_view word;
};

// NOLINTBEGIN(readability-identifier-naming): the names are Flink's
struct TimeIntervalUnit {
  static constexpr Keyword MILLENNIUM{"MILLENNIUM"}, CENTURY{"CENTURY"}, DECADE{"DECADE"}, YEAR{"YEAR"},
      QUARTER{"QUARTER"}, MONTH{"MONTH"}, WEEK{"WEEK"}, DAY{"DAY"}, HOUR{"HOUR"}, MINUTE{"MINUTE"},
      SECOND{"SECOND"}, MILLISECOND{"MILLISECOND"}, MICROSECOND{"MICROSECOND"}, NANOSECOND{"NANOSECOND"},
      EPOCH{"EPOCH"};
};
using TimePointUnit = TimeIntervalUnit;
// NOLINTEND(readability-identifier-naming)

class Table;
class Expression;
using Expressions = std::vector<Expression>;

/// Names and types are checked when an operation of a Table takes it. Immutable.
class Expression : public Handle<const table::ExpressionState> {
 public:
  using Handle::Handle;

  /// A literal.
  template <class T>
    requires(!std::same_as<T, Expression> && !std::same_as<T, Expressions> && std::convertible_to<T, Value>)
  Expression(T value, Location where = {}) : Expression(literal(std::move(value), where)) {}
  Expression(Keyword keyword, Location where = {});
  /// As an argument, such as the type that `jsonValue` returns.
  Expression(const DataType& type, Location where = {});

  /// Names the column that it makes.
  Expression as(std::string name, Location where = {}) const;
  Expression cast(const DataType& type, Location where = {}) const;
  Expression tryCast(const DataType& type, Location where = {}) const;
  /// A field of a ROW.
  Expression get(std::string field, Location where = {}) const;
  /// Of an aggregate: `col("id").count().distinct()`.
  Expression distinct(Location where = {}) const;
  /// Of an aggregate or a window function: `col("n").sum().over(col("w"))`. See Table::overWindow.
  Expression over(const Expression& window, Location where = {}) const;
  /// Of a key of `orderBy`.
  Expression asc() const;
  Expression desc() const;
  /// Whether the value is in a table of one column.
  Expression in(const Table& rows, Location where = {}) const;

  /// Calls a method by its name, which is any of `builtinFunctions()`: `invoke("upperCase", {})`.
  Expression invoke(std::string_view method, const Expressions& arguments, Location where = {}) const;

  // One method for each built-in function: upperCase(), substring(2, 3), isEqual(1), count(), minutes(), ...
#include "headrace/methods.inc"

  /// Where it was written. An operator, and a call with any number of arguments, has no place of its own
  /// and takes its first operand's.
  Location location() const;

  /// For such calls: a plain value among `more` becomes a literal at the place of `first`.
  template <class... More>
  static Expressions listOf(const Expression& first, const More&... more) {
    return {first, located(more, first.location())...};
  }
  static Expression located(const Expression& expression, Location /*where*/) { return expression; }
  template <class T>
  static Expression located(const T& value, Location where) {
    return {value, where};
  }

 private:
  static Expression literal(const Value& value, Location where);
};

/// A column, by its exact name. "*" is all of them.
Expression col(std::string name, Location where = {});
/// int32_t gives an INT, int64_t a BIGINT, a string a CHAR of its length, and so on.
Expression lit(const Value& value, Location where = {});
Expression lit(const Value& value, const DataType& type, Location where = {});
Expression nullOf(const DataType& type, Location where = {});
/// An expression written in SQL.
Expression callSql(std::string_view text, Location where = {});

/// A function, an aggregate or an operator, by its name in SQL or among `builtinFunctions()`: "POWER", "+",
/// "IS NULL", "ifThenElse". The arguments are in SQL's order.
Expression call(std::string_view name, const Expressions& arguments = {}, Location where = {});
template <std::convertible_to<Expression>... More>
Expression call(std::string_view name, const Expression& first, const More&... more) {
  return call(name, Expression::listOf(first, more...), first.location());
}

/// A name that `call` and `invoke` take, and that the methods and the functions of functions.h are made from.
struct FunctionInfo {
  std::string name;     // in camelCase
  std::string sqlName;  // what it calls; empty if that is no one function
  /// How many arguments it takes, counting a method's own expression. `most` is SIZE_MAX for any number.
  size_t fewest;
  size_t most;
  /// Flink has it only as a method, such as `isNull` and `minutes`.
  bool methodOnly;
};
/// By name.
std::vector<FunctionInfo> builtinFunctions();

// One operand must be an Expression already, so that these never take over comparisons of plain values.
template <class Left, class Right>
concept ExpressionOperands =
    (std::same_as<Left, Expression> || std::same_as<Right, Expression>) &&
    std::convertible_to<const Left&, Expression> && std::convertible_to<const Right&, Expression>;

template <class Left, class Right>
Expression callOperator(std::string_view name, const Left& left, const Right& right) {
  if constexpr (std::same_as<Left, Expression>) {
    return call(name, left, right);
  } else {
    return call(name, Expression::located(left, right.location()), right);
  }
}

#define HEADRACE_OPERATOR(symbol, name)                              \
  template <class Left, class Right>                                 \
    requires ExpressionOperands<Left, Right>                         \
  Expression operator symbol(const Left& left, const Right& right) { \
    return callOperator(name, left, right);                          \
  }
HEADRACE_OPERATOR(+, "+")
HEADRACE_OPERATOR(-, "-")
HEADRACE_OPERATOR(*, "*")
HEADRACE_OPERATOR(/, "/")
HEADRACE_OPERATOR(%, "%")
HEADRACE_OPERATOR(==, "=")
HEADRACE_OPERATOR(!=, "<>")
HEADRACE_OPERATOR(<, "<")
HEADRACE_OPERATOR(<=, "<=")
HEADRACE_OPERATOR(>, ">")
HEADRACE_OPERATOR(>=, ">=")
HEADRACE_OPERATOR(&&, "AND")
HEADRACE_OPERATOR(||, "OR")
#undef HEADRACE_OPERATOR

template <std::same_as<Expression> Operand>
Expression operator!(const Operand& operand) {
  return call("NOT", operand);
}
template <std::same_as<Expression> Operand>
Expression operator-(const Operand& operand) {
  return call("-", operand);
}

}  // namespace headrace::inline api
