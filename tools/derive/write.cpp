#include <fmt/format.h>

#include <map>
#include <utility>

#include "tools/derive/declarations.h"

namespace headrace::derive {
namespace {

constexpr const char* kBanner =
    "// Written by headrace-derive from the declarations in runtime/ and connectors/.\n";

template <class Items, class Spell>
std::string listOf(const Items& items, Spell spell) {
  std::string list;
  for (const auto& item : items) list += (list.empty() ? "" : ", ") + spell(item);
  return list;
}

std::string quote(const std::string& text) { return "R\"~(" + text + ")~\""; }

/// Constant arrays, of which equal ones are defined once.
class Arrays {
 public:
  std::string nameOf(const std::string& type, const std::string& elements) {
    if (elements.empty()) return "{}";
    const auto [entry, isNew] = names_.try_emplace(elements, fmt::format("kList{}", names_.size()));
    if (isNew) definitions_ += fmt::format("constexpr {} {}[] = {{{}}};\n", type, entry->second, elements);
    return entry->second;
  }
  const std::string& definitions() const { return definitions_; }

 private:
  std::map<std::string, std::string> names_;
  std::string definitions_;
};

std::string wrapper(const Intrinsic& intrinsic) {
  const std::string parameters = listOf(
      intrinsic.parameters, [](const MachineValue& value) { return value.wrapperType + " " + value.name; });
  const std::string arguments = listOf(intrinsic.parameters, [](const MachineValue& value) {
    return fmt::format("static_cast<{}>({}{})", value.declaredType, value.isReference ? "*" : "", value.name);
  });
  return fmt::format("extern \"C\" {0} hr_{1}({2}) {{ return static_cast<{0}>({3}{4}({5})); }}\n",
                     intrinsic.result.wrapperType, intrinsic.name, parameters,
                     intrinsic.result.isReference ? "&" : "", intrinsic.callee, arguments);
}

/// A function that finds an overload of `name` by the kinds that it takes and gives.
std::string lookUp(const Declarations& declarations, const std::string& name, const std::string& function) {
  std::string cases;
  std::string otherwise;
  for (const Scalar& scalar : declarations.scalars) {
    if (scalar.names.front() != name || scalar.parameters.size() != 1) continue;
    const std::string& from = scalar.parameters.front().kind;
    if (from == "Any") {
      otherwise += fmt::format("  if (to == TypeKind::{}) return {};\n", scalar.result, scalar.symbol);
    } else {
      cases += fmt::format("    case int(TypeKind::{}) << 8 | int(TypeKind::{}): return {};\n", from,
                           scalar.result, scalar.symbol);
    }
  }
  return fmt::format(
      "Stub headrace::rt::{}(TypeKind from, TypeKind to) {{\n  switch (int(from) << 8 | int(to)) {{\n{}  "
      "}}\n{}  return nullptr;\n}}\n",
      function, cases, otherwise);
}

}  // namespace

std::string writeCatalog(const Declarations& declarations) {
  Arrays arrays;
  std::string functions;
  std::multimap<std::string, size_t> byName;
  for (size_t index = 0; const Scalar& scalar : declarations.scalars) {
    const std::string names = arrays.nameOf("std::string_view", listOf(scalar.names, quote));
    const std::string parameters =
        arrays.nameOf("Parameter", listOf(scalar.parameters, [&](const SqlParameter& p) {
                        return fmt::format("{{TypeKind::{}, {}, {}, {}}}", p.kind, p.acceptsNull, p.repeats,
                                           arrays.nameOf("std::string_view", listOf(p.keywords, quote)));
                      }));
    functions += fmt::format(
        "  {{{}, \"{}\", {}, {}, TypeKind::{}, Returns::{}, {}, {}, Effects::{}, Operands::{}, {}}},\n",
        names, scalar.symbol, index, parameters, scalar.result, scalar.traits.at("Returns"),
        scalar.returnsNull, scalar.mayFail, scalar.traits.at("Effects"), scalar.traits.at("Operands"),
        fmt::join(scalar.precision, ", "));
    for (const std::string& name : scalar.names) byName.emplace(name, index);
    ++index;
  }
  std::string entries;
  for (const auto& [name, index] : byName) entries += fmt::format("  {{\"{}\", {}}},\n", name, index);
  return fmt::format(
      "{}{}\nconstexpr Function kFunctions[] = {{\n{}}};\n\n"
      "constexpr NamedFunction kFunctionsByName[] = {{\n{}}};\n",
      kBanner, arrays.definitions(), functions, entries);
}

std::string writeStubs(const Declarations& declarations, const std::string& includes) {
  std::string text = kBanner + includes + "#include \"runtime/stub.h\"\n\nusing namespace headrace::rt;\n\n";
  std::string table;
  for (const Scalar& scalar : declarations.scalars) {
    text += fmt::format(
        "extern \"C\" bool {}(Context* context, Cell* cells, int32_t count) "
        "{{ return stub::call<{}>({}, {{*context, cells, count}}); }}\n",
        scalar.symbol, fmt::join(scalar.signature, ", "), scalar.callee);
    table += fmt::format("  {},\n", scalar.symbol);
  }
  for (const Intrinsic& intrinsic : declarations.intrinsics) text += wrapper(intrinsic);
  return text + fmt::format(
                    "\n#ifndef HEADRACE_BITCODE\nconstexpr Stub kStubs[] = {{\n{}}};\n"
                    "std::span<const Stub> headrace::rt::stubs() {{ return kStubs; }}\n{}{}#endif\n",
                    table, lookUp(declarations, "CAST", "castStub"), lookUp(declarations, "$PAD", "padStub"));
}

std::string writeReference(const Declarations& declarations) {
  std::string entries;
  std::string previous;
  for (const Scalar& scalar : declarations.scalars) {
    // Only the first overload of a template carries its text.
    const bool first = std::exchange(previous, scalar.declaration) != scalar.declaration;
    const std::string names = listOf(scalar.parameters, [](const SqlParameter& p) { return quote(p.name); });
    const Example example = scalar.examples.empty() ? Example() : scalar.examples.front();
    entries += first ? fmt::format("  {{true, {}, {}, {}, {}, {{{}}}}},\n", quote(scalar.family),
                                   quote(scalar.comment), quote(example.sql), quote(example.result), names)
                     : "  {},\n";
  }
  return fmt::format("{}constexpr Declared kDeclared[] = {{\n{}}};\n", kBanner, entries);
}

std::string writeIntrinsics(const Declarations& declarations) {
  std::string functions;
  for (const Intrinsic& intrinsic : declarations.intrinsics) {
    std::string parameters;
    std::string arguments;
    for (const MachineValue& value : intrinsic.parameters) {
      parameters += fmt::format(", {} {}", value.builderType, value.name);
      arguments += ", " + value.name;
    }
    functions +=
        fmt::format("inline {0} {1}(Builder& b{2}) {{ return b.callRuntime<{0}>(\"hr_{1}\"{3}); }}\n",
                    intrinsic.result.builderType, intrinsic.name, parameters, arguments);
  }
  return fmt::format(
      "{}#pragma once\n\n#include \"codegen/builder.h\"\n\n"
      "namespace headrace::codegen::runtime {{\n\n{}\n}}  // namespace headrace::codegen::runtime\n",
      kBanner, functions);
}

}  // namespace headrace::derive
