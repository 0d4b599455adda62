#include "ir/function.h"

#include <algorithm>

namespace headrace::ir {
namespace {

struct NamedFunction {
  std::string_view name;
  uint32_t index;
};

// Defines kFunctions, and kFunctionsByName in the order of the names.
#include "derived/catalog.inc"

}  // namespace

std::optional<int32_t> Parameter::findKeyword(std::string_view word) const {
  const auto found = std::ranges::find(keywords, word);
  return found == keywords.end() ? std::nullopt : std::optional<int32_t>(found - keywords.begin());
}

std::span<const Function> builtinFunctions() { return kFunctions; }

std::vector<const Function*> overloadsOf(std::string_view name) {
  std::vector<const Function*> overloads;
  const auto* entry = std::ranges::lower_bound(kFunctionsByName, name, {}, &NamedFunction::name);
  for (; entry != std::end(kFunctionsByName) && entry->name == name; ++entry) {
    overloads.push_back(&kFunctions[entry->index]);
  }
  return overloads;
}

const Function* findOverload(std::string_view name, std::span<const TypeKind> arguments, TypeKind result) {
  const Function* generic = nullptr;
  for (const Function* function : overloadsOf(name)) {
    bool fits = function->gives(result) && function->takes(arguments.size());
    bool exactly = function->result != TypeKind::Any;
    for (size_t i = 0; fits && i < arguments.size(); ++i) {
      const TypeKind kind = function->parameter(i).kind;
      fits = kind == runtimeKind(arguments[i]) || kind == TypeKind::Any;
      exactly = exactly && kind != TypeKind::Any;
    }
    if (fits && exactly) return function;
    if (fits && generic == nullptr) generic = function;
  }
  return generic;
}

}  // namespace headrace::ir
