#include "codegen/call.h"

#include <algorithm>
#include <cstddef>

#include "runtime/cell.h"

namespace headrace::codegen {
namespace {

constexpr int64_t kSecondWord = 8;

void storeType(Builder& b, const ir::Type& type, Ptr cell) {
  const TypeKind kind = type.kind();
  if (isInteger(kind) || isFloating(kind) || kind == TypeKind::Boolean || kind == TypeKind::Address) return;
  b.store(b.int32(type.precision()), cell + offsetof(rt::Cell, precision));
  b.store(b.int32(type.scale()), cell + offsetof(rt::Cell, scale));
}

void storeArgument(StageBuilder& stage, const ir::Parameter& parameter, const Datum& argument, Ptr cell) {
  Builder& b = stage.b;
  storeType(b, argument.type, cell);
  if (parameter.acceptsNull) b.store(argument.isNull(b), cell + offsetof(rt::Cell, null));
  int64_t offset = 0;
  for (const Part& part : argument.payload()) {
    b.store(part.value, cell + std::exchange(offset, kSecondWord));
    if (!part.isText()) continue;
    b.store(*part.size, cell + kSecondWord);
    b.store(b.boolean(Builder::isConstant(part.value) && Builder::isConstant(*part.size)),
            cell + offsetof(rt::Cell, constant));
    b.store(b.int32(stage.addPreparedSite()), cell + offsetof(rt::Cell, site));
  }
}

Datum loadResult(Builder& b, const ir::Type& type, Ptr cell) {
  Datum result{type.notNull(), {}};
  for (const Machine machine : shapeOf(result.type)) {
    Part& part = result.parts.emplace_back(b.load(machine, cell + (result.parts.empty() ? 0 : kSecondWord)));
    if (machine == Machine::Ptr && type.kind() != TypeKind::Address)
      part.size = b.load<Int64>(cell + kSecondWord);
  }
  return result;
}

}  // namespace

Datum call(StageBuilder& stage, const ir::Function& function, std::span<const Datum> arguments,
           const ir::Type& result, const ir::Location& location, OnFailure onFailure) {
  Builder& b = stage.b;
  const Ptr cells = stage.cells(arguments.size() + 1);
  const auto invoke = [&](const Exit* givesNull) {
    storeType(b, result, cells);
    for (size_t index = 0; index < arguments.size(); ++index) {
      storeArgument(stage, function.parameter(index), arguments[index],
                    cells + (index + 1) * sizeof(rt::Cell));
    }
    const Bool succeeded = b.callStub(function.symbol, stage.context, cells, arguments.size());
    if (function.mayFail) {
      b.ifThen(
          !succeeded, [&] { onFailure == OnFailure::GiveNull ? givesNull->now() : stage.fail(location); },
          Builder::Odds::Rare);
    }
    if (function.returnsNull) givesNull->when(b.load<Bool>(cells + offsetof(rt::Cell, null)));
    return loadResult(b, result, cells);
  };

  std::optional<Bool> anyNull;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (function.parameter(index).acceptsNull || !arguments[index].type.nullable()) continue;
    anyNull = anyNull.value_or(b.boolean(false)) | arguments[index].isNull(b);
  }
  if (!anyNull && !function.returnsNull && onFailure == OnFailure::EndRun) return invoke(nullptr);
  const DatumVariable value(b, result.withNullable(true));
  b.block([&](const Exit& givesNull) {
    if (anyNull) givesNull.when(*anyNull);
    value.set(invoke(&givesNull));
  });
  return value.get();
}

std::optional<Datum> callOverload(StageBuilder& stage, std::string_view name, const Datums& arguments,
                                  const ir::Type& result, const ir::Location& location) {
  std::vector<TypeKind> kinds;
  for (const Datum& argument : arguments) kinds.push_back(argument.type.kind());
  const ir::Function* function = ir::findOverload(name, kinds, result.kind());
  if (function == nullptr) return std::nullopt;
  return call(stage, *function, arguments, result, location);
}

}  // namespace headrace::codegen
