#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/type_info.h"

namespace headrace::rt {

class Context;

/// One argument or result on its way into or out of a function. Generated code and the constant folder
/// call every function this way. Once the stub is inlined, cells dissolve into registers.
struct alignas(16) Cell {
  /// The value's own fields, laid out as in its struct: a bool, a number, an unscaled DECIMAL or an
  /// address at offset 0; a string's size, or a timestamp's nanoseconds, at offset 8.
  alignas(16) unsigned char value[16];
  /// From the SQL type. The caller sets them on the result too, before the call.
  int32_t precision;
  int32_t scale;
  /// Set for a parameter that accepts NULL, and by a function that returns NULL; otherwise undefined.
  bool null;
  /// The argument is a literal, so that what is prepared from it stays good.
  bool constant;
  /// Numbers the literal or call site within the job: where the Context keeps what was prepared.
  int32_t site;
  /// Set, on the result too, for an ARRAY, MAP, MULTISET or ROW and wherever the function has an Any.
  const TypeInfo* type;
};

/// `cells` is the result, then `count` arguments. False means that the Context holds an error.
using Stub = bool (*)(Context* context, Cell* cells, int32_t count);

/// By ir::Function::index.
std::span<const Stub> stubs();
/// The overloads of CAST and $PAD, for code that learns the kinds only as it runs. Null where there is none.
Stub castStub(TypeKind from, TypeKind to);
Stub padStub(TypeKind from, TypeKind to);

}  // namespace headrace::rt
