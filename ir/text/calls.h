#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/expr.h"

// What the printer and the parser must agree on about calls.
namespace headrace::ir {

/// From the loosest binding to the tightest.
enum class Precedence : uint8_t { Or, And, Not, Comparison, Sum, Product, Postfix };

constexpr Precedence tighter(Precedence precedence) {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

struct Infix {
  std::string_view function;
  std::string_view symbol;
  Precedence precedence;
};

inline constexpr Infix kInfixes[] = {
    {"=", "=", Precedence::Comparison},
    {"<>", "<>", Precedence::Comparison},
    {"<", "<", Precedence::Comparison},
    {"<=", "<=", Precedence::Comparison},
    {">", ">", Precedence::Comparison},
    {">=", ">=", Precedence::Comparison},
    {"LIKE", "like", Precedence::Comparison},
    {"+", "+", Precedence::Sum},
    {"-", "-", Precedence::Sum},
    {"||", "||", Precedence::Sum},
    {"*", "*", Precedence::Product},
    {"/", "/", Precedence::Product},
};

/// The nullable type of a call that does not give one, or nothing when it has to. It is the result of the
/// first overload that takes these operands: STRING or BYTES for a string, and otherwise with the precision
/// and scale of the first operand of the same kind.
std::optional<Type> evidentType(std::string_view function, const Exprs& operands);

}  // namespace headrace::ir
