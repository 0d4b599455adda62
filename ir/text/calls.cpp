#include "ir/text/calls.h"

namespace headrace::ir {

std::optional<Type> evidentType(std::string_view function, const Exprs& operands) {
  for (const Function* overload : overloadsOf(function)) {
    if (!acceptsOperands(*overload, operands)) continue;
    const TypeKind result = overload->result;
    if (result == TypeKind::Any) return std::nullopt;
    if (isText(result) || isBinary(result)) return Type(result, Type::kUnlimited);
    for (const ExprPtr& operand : operands) {
      if (operand->type.kind() == result) return operand->type.withNullable(true);
    }
    return isNested(result) ? std::nullopt : std::optional(Type(result));
  }
  return std::nullopt;
}

}  // namespace headrace::ir
