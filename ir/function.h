#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/returns.h"
#include "base/type_kind.h"

namespace headrace::ir {

struct Parameter {
  TypeKind kind;
  /// The function sees NULL here. A NULL in any other parameter makes the call NULL without running it.
  bool acceptsNull = false;
  /// The last parameter may stand for one or more arguments.
  bool repeats = false;
  /// The words that a Keyword may be. The function receives the word's place among them.
  std::span<const std::string_view> keywords;

  std::optional<int32_t> findKeyword(std::string_view word) const;
};

/// One overload of a built-in function, derived at build time from its declaration in runtime/.
struct Function {
  /// The SQL name first, then its aliases. Names that begin with '$' are for generated code only.
  std::span<const std::string_view> names;
  /// The extern "C" name of its rt::Stub, and that stub's place in rt::stubs().
  std::string_view symbol;
  uint32_t index;
  std::span<const Parameter> parameters;
  TypeKind result;
  Returns resultRule;
  /// May give NULL although no argument is NULL.
  bool returnsNull;
  bool mayFail;
  Effects effects = Effects::Pure;
  Operands operands = Operands::Separate;
  /// Of the result, where the declaration gives them.
  std::optional<int32_t> precision = std::nullopt;
  int32_t scale = 0;

  std::string_view name() const { return names.front(); }
  const Parameter& parameter(size_t argument) const {
    return argument < parameters.size() ? parameters[argument] : parameters.back();
  }
  bool gives(TypeKind kind) const { return result == runtimeKind(kind) || result == TypeKind::Any; }
  /// Whether the argument is an Any beside an ARRAY.
  bool takesElement(size_t argument) const {
    return parameters.front().kind == TypeKind::Array && parameter(argument).kind == TypeKind::Any;
  }
  bool takes(size_t arguments) const {
    return arguments == parameters.size() ||
           (arguments > parameters.size() && !parameters.empty() && parameters.back().repeats);
  }
};

/// Constant data: nothing runs at start-up, however many there are.
std::span<const Function> builtinFunctions();

/// Every function that has `name` among its names.
std::vector<const Function*> overloadsOf(std::string_view name);

/// The overload of `name` that takes and gives exactly these kinds, compared by runtimeKind; else one
/// that has an Any in their place; or null.
const Function* findOverload(std::string_view name, std::span<const TypeKind> arguments, TypeKind result);

}  // namespace headrace::ir
