#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "ir/diagnostic.h"
#include "ir/function.h"
#include "ir/type.h"

namespace headrace::ir {

struct TimestampValue {
  int64_t millis;
  int32_t nanos;  // within the millisecond

  bool operator==(const TimestampValue&) const = default;
};

/// A constant, read by its expression's type: NULL; BOOLEAN; an integer, DATE (days), TIME (milliseconds)
/// or interval; FLOAT or DOUBLE; an unscaled DECIMAL; text, bytes, a keyword or an encoded collection; a
/// timestamp.
using Constant = std::variant<std::monostate, bool, int64_t, double, __int128, std::string, TimestampValue>;

enum class ExprKind : uint8_t {
  Column,    // column `index` of the input row
  Literal,   // `value`
  Call,      // `function` on the operands. Operators, comparisons, NOT and CAST are functions too.
  Field,     // field `index` of a ROW; NULL when the ROW is
  MakeRow,   // a ROW of the operands
  And,       // of any number of operands, left to right, stopping at the first FALSE
  Or,        // likewise, stopping at the first TRUE
  Case,      // condition, value, condition, value, ..., otherwise; evaluates only what it needs
  Coalesce,  // the first operand that is not NULL; evaluates no further
  IsNull,
  Try,  // the operand, a Call, but NULL where that call itself fails
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;
using Exprs = std::vector<ExprPtr>;

/// A typed scalar expression. Immutable, so that subtrees are shared. Made by the functions below.
struct Expr {
  ExprKind kind;
  Type type;
  Location location;
  Exprs operands;
  int index = 0;
  Constant value;
  const Function* function = nullptr;
  /// Nodes when written out as a tree, and levels. Both are limited, here and in the type, so that every
  /// walk ends soon.
  uint32_t size = 1;
  uint32_t depth = 1;
  /// Equal for two expressions that are the same.
  size_t hash = 0;
  /// What isPure and mayFail say of the whole tree.
  bool pure = true;
  bool fallible = false;
};

constexpr uint32_t kMaxExprSize = 1'000'000;
constexpr uint32_t kMaxExprDepth = 1'000;

// These convert nothing: operands have the kinds that are needed already, and the branches of a Case or
// Coalesce differ at most in nullability and string length. ir/typing.h has the ones that coerce.
// Each throws a Diagnostic past the limits on size and depth.
ExprPtr makeColumn(const Schema& input, int index, const Location& location = {});
/// Every column of `input`, in order.
Exprs makeColumns(const Schema& input);
/// A literal's type is nullable just when its value is NULL.
ExprPtr makeLiteral(const Type& type, Constant value, const Location& location = {});
ExprPtr makeNull(const Type& type, const Location& location = {});
ExprPtr makeBoolean(bool value, const Location& location = {});
/// An argument such as EXTRACT's YEAR, in upper case.
ExprPtr makeKeyword(std::string word, const Location& location = {});
/// The nullability of `type` is replaced by what follows from the function and its operands.
ExprPtr makeCall(const Function& function, Exprs operands, const Type& type, const Location& location);
ExprPtr makeField(ExprPtr row, int index, const Location& location);
/// With a `className` it is of a STRUCTURED type.
ExprPtr makeRow(Exprs fields, const std::vector<std::string>& names, const Location& location,
                std::string_view className = {});
ExprPtr makeAnd(Exprs operands, const Location& location);
ExprPtr makeOr(Exprs operands, const Location& location);
ExprPtr makeCase(Exprs operands, const Location& location);
ExprPtr makeCoalesce(Exprs operands, const Location& location);
ExprPtr makeIsNull(ExprPtr operand, const Location& location);
ExprPtr makeTry(ExprPtr call, const Location& location);

/// Whether the operand can be passed as it is.
bool acceptsOperand(const Parameter& parameter, const Expr& operand);
/// Whether the operands have the number and kinds that `function` takes.
bool acceptsOperands(const Function& function, const Exprs& operands);

/// What a call's function receives for the keyword that is its operand number `position`.
int32_t keywordNumber(const Expr& call, size_t position);

/// The same expression over other operands.
ExprPtr withOperands(const ExprPtr& expr, Exprs operands);

/// Whether two expressions are written alike, locations aside.
bool sameExpr(const Expr& left, const Expr& right);
inline bool isPure(const Expr& expr) { return expr.pure; }
inline bool mayFail(const Expr& expr) { return expr.fallible; }
inline bool isNullLiteral(const Expr& expr) { return expr.kind == ExprKind::Literal && expr.type.nullable(); }
inline bool isBooleanLiteral(const Expr& expr, bool value) { return expr.value == Constant(value); }

}  // namespace headrace::ir
