#include "codegen/call.h"

#include <algorithm>
#include <cstddef>

#include "derived/intrinsics.h"
#include "ir/encoding.h"
#include "runtime/cell.h"
#include "runtime/values/collection_builder.h"

namespace headrace::codegen {
namespace {

constexpr int64_t kSecondWord = 8;

/// `declared` is the kind of the parameter or result that has this type.
void storeType(Builder& b, const ir::Type& type, TypeKind declared, Ptr cell) {
  const TypeKind kind = type.kind();
  if (isNested(kind) || declared == TypeKind::Any) {
    b.store(typeInfo(b, type), cell + offsetof(rt::Cell, type));
  } else if (!isInteger(kind) && !isFloating(kind) && kind != TypeKind::Boolean &&
             kind != TypeKind::Address) {
    b.store(b.int32(type.precision()), cell + offsetof(rt::Cell, precision));
    b.store(b.int32(type.scale()), cell + offsetof(rt::Cell, scale));
  }
}

ir::Type boxType() { return ir::Type(TypeKind::VarBinary, ir::Type::kUnlimited).notNull(); }

/// A ROW's encoding, as BYTES. Any other value stays as it is.
Datum box(StageBuilder& stage, const Datum& value, const ir::Location& location) {
  if (value.type.kind() != TypeKind::Row) return value;
  const Datum bytes = call(stage, onlyOverload("$LIST"), value.fields(), boxType(), location);
  return value.type.nullable() ? bytes.nullIf(stage.b, value.isNull(stage.b)) : bytes;
}

void storeArgument(StageBuilder& stage, const ir::Parameter& parameter, const Datum& argument, Ptr cell) {
  Builder& b = stage.b;
  // An encoded timestamp has nanoseconds whatever its precision.
  if (parameter.kind == TypeKind::Any) b.store(b.int32(0), cell + kSecondWord);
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

const ir::Function& onlyOverload(std::string_view name) { return *ir::overloadsOf(name).front(); }

ListMaker::ListMaker(StageBuilder& stage, const ir::Location& location)
    : stage_(stage), location_(location), items_(stage.b.stack(sizeof(rt::ListBuilder))) {
  runtime::startList(stage.b, stage.context, items_);
}

void ListMaker::add(const Datum& item) const {
  call(stage_, onlyOverload("$ADD_ITEM"), Datums{address(items_), item}, ir::Type::boolean(), location_);
}

Datum ListMaker::finish(const ir::Type& type) const {
  return call(stage_, onlyOverload("$FINISH_LIST"), Datums{address(items_)}, type, location_);
}

Ptr typeInfo(Builder& b, const ir::Type& type) { return b.constantText(ir::typeInfoOf(type)); }

Datum unbox(StageBuilder& stage, const Datum& bytes, const ir::Type& row) {
  Datums fields;
  for (const ir::Field& field : row.fields()) {
    const Datum index = Datum::of(TypeKind::Int, stage.b.int32(fields.size()));
    fields.push_back(call(stage, onlyOverload("$ITEM"), Datums{bytes, index}, field.type, {}));
  }
  return Datum::row(stage.b, row.notNull(), fields);
}

Datum call(StageBuilder& stage, const ir::Function& function, std::span<const Datum> arguments,
           const ir::Type& result, const ir::Location& location, OnFailure onFailure) {
  Builder& b = stage.b;
  if (function.effects == Effects::Sequential) stage.runOnOneThread();
  const Ptr cells = stage.cells(arguments.size() + 1);
  const auto invoke = [&](const Exit* givesNull) {
    Datums passed;
    for (const Datum& argument : arguments) passed.push_back(box(stage, argument, location));
    storeType(b, result, function.result, cells);
    for (size_t index = 0; index < arguments.size(); ++index) {
      const Ptr cell = cells + (index + 1) * sizeof(rt::Cell);
      storeType(b, arguments[index].type, function.parameter(index).kind, cell);
      storeArgument(stage, function.parameter(index), passed[index], cell);
    }
    const Bool succeeded = b.callStub(function.symbol, stage.context, cells, arguments.size());
    if (function.mayFail) {
      b.ifThen(
          !succeeded, [&] { onFailure == OnFailure::GiveNull ? givesNull->now() : stage.fail(location); },
          Builder::Odds::Rare);
    }
    if (function.returnsNull) givesNull->when(b.load<Bool>(cells + offsetof(rt::Cell, null)));
    if (result.kind() == TypeKind::Row) return unbox(stage, loadResult(b, boxType(), cells), result);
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
