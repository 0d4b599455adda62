#include <algorithm>

#include "frontend/binder/forms.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

/// Flink gives SIGN its argument's type, but a DECIMAL that is all fraction has no room for 1.
ir::ExprPtr bindSign(Call& call) {
  const ir::ExprPtr& value = call.arguments[0];
  if (value->type.kind() != TypeKind::Decimal || value->type.scale() < value->type.precision())
    return nullptr;
  const ir::ExprPtr floating = ir::cast(value, ir::Type(TypeKind::Double), call.location);
  const int32_t scale = std::min(value->type.scale(), ir::Type::kMaxDecimalPrecision - 1);
  return ir::cast(ir::resolveCall(call.name, {floating}, call.location), ir::Type::decimal(scale + 1, scale),
                  call.location);
}

bool readsColumns(const ir::Expr& expr) {
  return expr.kind == ir::ExprKind::Column ||
         std::ranges::any_of(expr.operands,
                             [](const ir::ExprPtr& operand) { return readsColumns(*operand); });
}

/// A constant seed starts a sequence, which is prepared from it.
template <size_t SeededArguments>
ir::ExprPtr bindRandom(Call& call) {
  ir::ExprPtr plain = ir::resolveCall(call.name, call.arguments, call.location);
  ir::Exprs operands = plain->operands;
  if (operands.size() < SeededArguments || !isPure(*operands[0]) || readsColumns(*operands[0])) return plain;
  operands[0] = ir::cast(operands[0], ir::Type::string(), call.location);
  return ir::resolveCallAs("$NEXT_" + call.name, operands, plain->type, call.location);
}

constexpr Form kForms[] = {
    {"SIGN", 1, 1, bindSign}, {"RAND", 0, 1, bindRandom<1>}, {"RAND_INTEGER", 1, 2, bindRandom<2>}};

}  // namespace

std::span<const Form> numberForms() { return kForms; }

}  // namespace headrace::frontend
