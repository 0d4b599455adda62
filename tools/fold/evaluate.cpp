#include "tools/fold/evaluate.h"

#include <vector>

#include "ir/encoding.h"
#include "runtime/cell_values.h"
#include "runtime/context.h"

namespace headrace {
namespace {

rt::Cell cellFor(const ir::Type& type, rt::Arena& arena) {
  return {.precision = type.precision(),
          .scale = type.scale(),
          .constant = true,
          .type = reinterpret_cast<const TypeInfo*>(arena.copy(ir::typeInfoOf(type)).data)};
}

std::optional<ir::Constant> evaluate(const ir::Expr& call, const EnterSession& enterSession) {
  rt::Context context;
  if (enterSession) enterSession(context);
  std::vector<rt::Cell> cells{cellFor(call.type, context.arena)};
  for (size_t index = 0; index < call.operands.size(); ++index) {
    const ir::Expr& operand = *call.operands[index];
    rt::Cell& cell = cells.emplace_back(cellFor(operand.type, context.arena));
    cell.site = static_cast<int32_t>(index);
    if (operand.type.kind() == TypeKind::Keyword) {
      rt::storeCell(cell, ir::keywordNumber(call, index));
    } else if (const std::optional<std::string> bytes = ir::encode(operand)) {
      const rt::String value = context.arena.copy(*bytes);  // the arena adds the slack
      rt::storeCell(cell, rt::Any{value.data, value.size, cell.type});
    } else if (call.function->parameter(index).acceptsNull) {
      cell.null = true;
    } else {
      return ir::Constant();
    }
  }
  const rt::Stub stub = rt::stubs()[call.function->index];
  if (!stub(&context, cells.data(), static_cast<int32_t>(call.operands.size()))) return std::nullopt;
  if (call.function->returnsNull && cells.front().null) return ir::Constant();
  return ir::decode(call.type, rt::loadCell<rt::Any>(cells.front()).view());
}

}  // namespace

ir::PassContext nativePassContext(const EnterSession& enterSession) {
  return {.evaluate = [enterSession](const ir::Expr& call) { return evaluate(call, enterSession); },
          .knowsSession = static_cast<bool>(enterSession)};
}

}  // namespace headrace
