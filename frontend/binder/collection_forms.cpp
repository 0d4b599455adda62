#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/suggest.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/forms.h"
#include "frontend/binder/names.h"
#include "frontend/binder/scope.h"
#include "ir/encoding.h"

namespace headrace::frontend {
namespace {

ir::ExprPtr bindRow(Call& call) {
  Names names;
  while (names.size() < call.arguments.size()) names.push_back(positionalName(names.size()));
  return ir::makeRow(std::move(call.arguments), names, call.location);
}

/// Gives one type to the arguments at `first`, `first + step` and so on.
ir::Type unifyEvery(Call& call, size_t first, size_t step) {
  ir::Exprs values;
  for (size_t i = first; i < call.arguments.size(); i += step) values.push_back(call.arguments[i]);
  const ir::Type common = withoutBareNull(unify(values, call.name + "[...]"));
  for (size_t i = 0; i < values.size(); ++i) call.arguments[first + i * step] = convert(values[i], common);
  return common;
}

ir::ExprPtr bindArray(Call& call) {
  const ir::Type type = ir::Type::array(unifyEvery(call, 0, 1));
  return ir::resolveCallAs("$LIST", call.arguments, type, call.location);
}

ir::ExprPtr bindMap(Call& call) {
  if (call.arguments.size() % 2 != 0) {
    throw ir::Diagnostic(call.arguments.back()->location, "this key of MAP[...] has no value");
  }
  const ir::Type key = unifyEvery(call, 0, 2);
  const ir::Type type = ir::Type::map(key, unifyEvery(call, 1, 2));
  return ir::resolveCallAs("$MAP", call.arguments, type, call.location);
}

ir::ExprPtr elementOf(const ir::ExprPtr& array, const ir::ExprPtr& position, const ir::Location& location) {
  if (!isInteger(position->type.kind()) && position->type.kind() != TypeKind::Null) {
    throw ir::Diagnostic(
        position->location,
        fmt::format("a position in an ARRAY must be an integer, but this is {}", describe(position->type)));
  }
  if (const auto* number = std::get_if<int64_t>(&position->value); number != nullptr && *number < 1) {
    throw ir::Diagnostic(position->location, "the positions in an ARRAY begin at 1");
  }
  return ir::resolveCallAs("$ELEMENT_AT", {array, position}, ir::itemType(array->type, 0), location);
}

ir::ExprPtr valueOf(const ir::ExprPtr& map, const ir::ExprPtr& key, const ir::Location& location) {
  const ir::Type keys = ir::itemType(map->type, 0);
  const ir::Type values = ir::itemType(map->type, 1);
  const std::optional<ir::Type> common = ir::commonType(std::array{key->type, keys}, ir::Among::Arguments);
  if (!common) {
    throw ir::Diagnostic(key->location, fmt::format("this MAP's keys are {}, but this is {}", describe(keys),
                                                    describe(key->type)));
  }
  return ir::resolveCallAs("$VALUE_AT", {convert(map, ir::Type::map(*common, values)), convert(key, *common)},
                           values, location);
}

ir::ExprPtr fieldAt(const ir::ExprPtr& row, const ir::Expr& index) {
  const auto* name = std::get_if<std::string>(&index.value);
  if (name != nullptr && isText(index.type.kind())) return fieldOf(row, {*name, index.location});
  const auto count = static_cast<int64_t>(row->type.fields().size());
  const auto* position = std::get_if<int64_t>(&index.value);
  if (position == nullptr || !isInteger(index.type.kind()) || *position < 1 || *position > count) {
    throw ir::Diagnostic(
        index.location,
        fmt::format("a field of this ROW is chosen by a literal: its name, or a number from 1 to {}", count));
  }
  return ir::makeField(row, static_cast<int>(*position - 1), index.location);
}

ir::ExprPtr bindItem(Call& call) {
  const ir::ExprPtr& whole = call.arguments[0];
  switch (whole->type.kind()) {
    case TypeKind::Array: return elementOf(whole, call.arguments[1], call.location);
    case TypeKind::Map: return valueOf(whole, call.arguments[1], call.location);
    case TypeKind::Row: return fieldAt(whole, *call.arguments[1]);
    default:
      throw ir::Diagnostic(call.location, fmt::format("[...] needs an ARRAY, a MAP or a ROW, but this is {}",
                                                      describe(whole->type)));
  }
}

ir::ExprPtr checkArrayJoin(Call& call) {
  const ir::Expr& array = *call.arguments[0];
  if (array.type.kind() == TypeKind::Array && !isText(ir::itemType(array.type, 0).kind())) {
    throw ir::Diagnostic(array.location,
                         fmt::format("ARRAY_JOIN needs texts, but this is {}; CAST it to ARRAY<STRING>",
                                     describe(array.type)));
  }
  return nullptr;
}

ast::Identifier literalName(const Call& call, const ir::Expr& argument, std::string_view of) {
  const auto* name = std::get_if<std::string>(&argument.value);
  if (name != nullptr && isText(argument.type.kind()) && !name->empty()) return {*name, argument.location};
  throw ir::Diagnostic(argument.location,
                       fmt::format("{} needs the name of {} here, as a string literal", call.name, of));
}

/// The names and values that follow the first argument.
std::pair<Names, ir::Exprs> namedValues(const Call& call) {
  if (call.arguments.size() % 2 == 0)
    throw ir::Diagnostic(call.arguments.back()->location, "this field has no value");
  Names names;
  ir::Exprs values;
  for (size_t i = 1; i < call.arguments.size(); i += 2) {
    const ast::Identifier name = literalName(call, *call.arguments[i], "a field");
    if (std::ranges::count(names, name.text) > 0)
      throw ir::Diagnostic(name.location, fmt::format("field '{}' is given twice", name.text));
    names.push_back(name.text);
    values.push_back(withoutBareNull(call.arguments[i + 1]));
  }
  return {std::move(names), std::move(values)};
}

ir::ExprPtr bindObject(Call& call) {
  const std::string className = literalName(call, *call.arguments[0], "a class").text;
  auto [names, values] = namedValues(call);
  const ir::ExprPtr object = ir::makeRow(std::move(values), names, call.location, className);
  // Flink gives it a type that may be NULL.
  return ir::makeCase({ir::makeBoolean(true), object, ir::makeNull(object->type)}, call.location);
}

ir::ExprPtr bindObjectUpdate(Call& call) {
  const ir::ExprPtr& object = call.arguments[0];
  const ir::Type& type = object->type;
  if (!type.isStructured()) {
    throw ir::Diagnostic(
        object->location,
        fmt::format("OBJECT_UPDATE needs a STRUCTURED value, but this is {}", describe(type)));
  }
  const Names all = ir::fieldNames(type.fields());
  ir::Exprs fields;
  for (int i = 0; i < std::ssize(all); ++i) fields.push_back(ir::makeField(object, i, call.location));
  const auto [names, values] = namedValues(call);
  for (size_t i = 0; i < names.size(); ++i) {
    const auto place = std::ranges::find(all, names[i]);
    if (place == all.end()) {
      throw ir::Diagnostic(
          call.arguments[2 * i + 1]->location,
          fmt::format("{} has no field '{}'{}", type.className(), names[i], didYouMean(names[i], all)));
    }
    fields[place - all.begin()] = values[i];
  }
  ir::ExprPtr updated = ir::makeRow(std::move(fields), all, call.location, type.className());
  if (!type.nullable()) return updated;
  return ir::makeCase({ir::makeIsNull(object, call.location), ir::makeNull(updated->type), updated},
                      call.location);
}

constexpr Form kForms[] = {
    {"ARRAY",
     1,
     kAny,
     bindArray,
     {"Collections", "ARRAY[element, ...]", "An array of the elements, in their common type.",
      "ARRAY[1, 2.5, NULL]", "[1.0, 2.5, NULL]"}},
    {"MAP",
     2,
     kAny,
     bindMap,
     {"Collections", "MAP[key, value, ...]",
      "A map. A repeated key keeps its first place and its last value.", "MAP['a', 1, 'b', 2, 'a', 3]",
      "{a=3, b=2}"}},
    {"ROW",
     1,
     kAny,
     bindRow,
     {"Collections", "ROW(field, ...)",
      "A row. With several fields the word ROW may be left out. `row.name` takes a field, and a CAST names "
      "them.",
      "CAST((1, 'fig') AS ROW<id INT, name STRING>).name", "fig"}},
    {"ITEM",
     2,
     2,
     bindItem,
     {"Collections", "array[position], map[key], row['name']",
      "An element, counted from 1; a key's value; or a field. A missing element or key gives NULL.",
      "MAP['a', ARRAY[4, 5]]['a'][2]", "5"}},
    {"OBJECT_OF",
     1,
     kAny,
     bindObject,
     {"Collections", "OBJECT_OF('class' [, 'field', value]...)",
      "A value of the type `STRUCTURED<'class', field type, ...>`: a row that is shown with its fields' "
      "names. The class is only a name.",
      "OBJECT_OF('shop.Item', 'id', 7, 'name', 'fig')", "(id=7, name=fig)"}},
    {"OBJECT_UPDATE",
     1,
     kAny,
     bindObjectUpdate,
     {"Collections", "OBJECT_UPDATE(object [, 'field', value]...)",
      "A STRUCTURED value with some of its fields replaced. Each takes the type of its new value.",
      "OBJECT_UPDATE(OBJECT_OF('shop.Item', 'id', 7), 'id', 'seven')", "(id=seven)"}},
    {"ARRAY_JOIN", 2, 3, checkArrayJoin}};

}  // namespace

std::span<const Form> collectionForms() { return kForms; }

}  // namespace headrace::frontend
