#pragma once

#include <span>
#include <string_view>

#include "codegen/stage_builder.h"

namespace headrace::codegen {

enum class OnFailure : bool { EndRun, GiveNull };

/// Calls a function through its stub. A NULL for a parameter that does not accept one gives NULL.
Datum call(StageBuilder& stage, const ir::Function& function, std::span<const Datum> arguments,
           const ir::Type& result, const ir::Location& location, OnFailure onFailure = OnFailure::EndRun);

/// Calls the overload of `name` for exactly these kinds. Null when there is none.
std::optional<Datum> callOverload(StageBuilder& stage, std::string_view name, const Datums& arguments,
                                  const ir::Type& result, const ir::Location& location);

/// For the functions of generated code, whose names begin with '$'.
const ir::Function& onlyOverload(std::string_view name);

/// Makes an ARRAY, MAP or MULTISET in the arena, item by item.
class ListMaker {
 public:
  ListMaker(StageBuilder& stage, const ir::Location& location);

  void add(const Datum& item) const;
  Datum finish(const ir::Type& type) const;

 private:
  StageBuilder& stage_;
  ir::Location location_;
  Ptr items_;
};

/// The address of a constant TypeInfo.
Ptr typeInfo(Builder& b, const ir::Type& type);

/// The ROW that `bytes`, which are not NULL, encode. `call` boxes and unboxes ROWs by itself.
Datum unbox(StageBuilder& stage, const Datum& bytes, const ir::Type& row);

inline Datum address(Ptr pointer) { return Datum::of(TypeKind::Address, pointer); }

}  // namespace headrace::codegen
