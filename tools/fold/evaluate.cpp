#include "tools/fold/evaluate.h"

#include <vector>

#include "base/check.h"
#include "runtime/cell_values.h"
#include "runtime/context.h"

namespace headrace {
namespace {

/// Calls `use` with a value of the C++ type that lies in a cell of this kind.
template <typename Use>
auto withCellType(TypeKind kind, Use use) {
  switch (runtimeKind(kind)) {
    case TypeKind::Boolean: return use(bool{});
    case TypeKind::TinyInt: return use(int8_t{});
    case TypeKind::SmallInt: return use(int16_t{});
    case TypeKind::Int:
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::IntervalMonths: return use(int32_t{});
    case TypeKind::BigInt:
    case TypeKind::IntervalMillis: return use(int64_t{});
    case TypeKind::Float: return use(float{});
    case TypeKind::Double: return use(double{});
    case TypeKind::Decimal: return use(__int128{});
    case TypeKind::VarChar:
    case TypeKind::VarBinary: return use(rt::String{});
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz: return use(rt::Timestamp{});
    default: internalError("no constant has this type");
  }
}

/// The alternative of ir::Constant that holds a number of type T.
template <typename T>
using Held = std::conditional_t<std::is_floating_point_v<T>, double,
                                std::conditional_t<rt::OneOf<T, bool, __int128>, T, int64_t>>;

void store(const ir::Expr& literal, rt::Cell& cell, rt::Arena& arena) {
  withCellType(literal.type.kind(), [&]<typename T>(T /*type*/) {
    if constexpr (rt::OneOf<T, rt::String>) {
      rt::storeCell(cell, arena.copy(std::get<std::string>(literal.value)));  // the arena adds the slack
    } else if constexpr (rt::OneOf<T, rt::Timestamp>) {
      const auto [millis, nanos] = std::get<ir::TimestampValue>(literal.value);
      rt::storeCell(cell, rt::Timestamp{millis, nanos, cell.precision});
    } else {
      rt::storeCell(cell, static_cast<T>(std::get<Held<T>>(literal.value)));
    }
  });
}

ir::Constant load(const rt::Cell& cell, TypeKind kind) {
  return withCellType(kind, [&]<typename T>(T /*type*/) -> ir::Constant {
    const T value = rt::loadCell<T>(cell);
    if constexpr (rt::OneOf<T, rt::String>) {
      return std::string(value.view());
    } else if constexpr (rt::OneOf<T, rt::Timestamp>) {
      return ir::TimestampValue{value.millis, value.nanos};
    } else {
      return Held<T>{value};
    }
  });
}

std::optional<ir::Constant> evaluate(const ir::Expr& call, const EnterSession& enterSession) {
  rt::Context context;
  if (enterSession) enterSession(context);
  std::vector<rt::Cell> cells{{.precision = call.type.precision(), .scale = call.type.scale()}};
  for (const ir::ExprPtr& operand : call.operands) {
    const bool null = ir::isNullLiteral(*operand);
    if (null && !call.function->parameter(cells.size() - 1).acceptsNull) return ir::Constant();
    cells.push_back({.precision = operand->type.precision(),
                     .scale = operand->type.scale(),
                     .null = null,
                     .constant = true,
                     .site = static_cast<int32_t>(cells.size())});
    if (operand->type.kind() == TypeKind::Keyword) {
      rt::storeCell(cells.back(), ir::keywordNumber(call, cells.size() - 2));
    } else if (!null) {
      store(*operand, cells.back(), context.arena);
    }
  }
  const rt::Stub stub = rt::stubs()[call.function->index];
  if (!stub(&context, cells.data(), static_cast<int32_t>(call.operands.size()))) return std::nullopt;
  if (call.function->returnsNull && cells.front().null) return ir::Constant();
  return load(cells.front(), call.type.kind());
}

}  // namespace

ir::PassContext nativePassContext(const EnterSession& enterSession) {
  return {.evaluate = [enterSession](const ir::Expr& call) { return evaluate(call, enterSession); },
          .knowsSession = static_cast<bool>(enterSession)};
}

}  // namespace headrace
