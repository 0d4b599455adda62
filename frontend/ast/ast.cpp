#include "frontend/ast/ast.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace headrace::frontend::ast {

void checkNesting(int depth, const ir::Location& location) {
  if (depth > kMaxNesting) {
    throw ir::Diagnostic(location, fmt::format("this is nested more than {} levels deep", kMaxNesting));
  }
}

std::string toString(const Name& name) {
  std::string text;
  for (const Identifier& part : name) text += (&part == name.data() ? "" : ".") + part.text;
  return text;
}

ExprPtr makeExpr(Expr::Form form, Exprs operands, const ir::Location& location) {
  uint32_t depth = 1;
  uint64_t size = 1;
  for (const ExprPtr& operand : operands) {
    depth = std::max(depth, operand->depth + 1);
    size += operand->size;
  }
  if (size > kMaxTreeSize)
    throw ir::Diagnostic(location, fmt::format("this expression has more than {} parts", kMaxTreeSize));
  if (depth > ir::kMaxExprDepth) {
    throw ir::Diagnostic(
        location, fmt::format("this expression is nested more than {} levels deep", ir::kMaxExprDepth));
  }
  return std::make_shared<const Expr>(std::move(form), std::move(operands), location, depth,
                                      static_cast<uint32_t>(size));
}

ExprPtr makeCall(std::string name, Exprs operands, const ir::Location& location) {
  return makeExpr(Call{.name = std::move(name)}, std::move(operands), location);
}

ExprPtr makeNull(const ir::Location& location) { return makeExpr(Literal{ir::Type(), {}}, {}, location); }

ExprPtr makeKeyword(std::string word, const ir::Location& location) {
  return makeExpr(Literal{ir::Type(TypeKind::Keyword), std::move(word)}, {}, location);
}

ExprPtr makeText(std::string text, const ir::Location& location) {
  const auto length = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
  const ir::Type type(TypeKind::Char, static_cast<int32_t>(length));
  return makeExpr(Literal{type, std::move(text)}, {}, location);
}

QueryPtr makeQuery(Query::Form form, const ir::Location& location) {
  return std::make_shared<const Query>(std::move(form), location);
}

}  // namespace headrace::frontend::ast
