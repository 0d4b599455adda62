// The half of ir/typing.h that is about calls.
#include "ir/typing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <utility>

#include "base/check.h"
#include "base/suggest.h"
#include "ir/result_types.h"

namespace headrace::ir {
namespace {

using Overloads = std::vector<const Function*>;

/// CAST and the functions for generated code have no type of their own, so no script calls them by name.
bool isCallable(const Function& function) {
  return function.resultRule != Returns::Given && !function.name().starts_with('$');
}

Overloads callableOverloads(std::string_view name) {
  Overloads overloads = overloadsOf(name);
  std::erase_if(overloads, [](const Function* function) { return !isCallable(*function); });
  return overloads;
}

bool isOperator(std::string_view name) { return std::isalpha(static_cast<unsigned char>(name.front())) == 0; }
bool isEquality(std::string_view name) { return name == "=" || name == "<>"; }
bool isComparison(std::string_view name) {
  return isEquality(name) || name.starts_with('<') || name.starts_with('>');
}

/// How far an argument is from a parameter, or nothing when it takes a CAST to get there.
std::optional<int> distance(const Expr& argument, const Parameter& parameter) {
  const TypeKind from = argument.type.kind();
  const TypeKind to = parameter.kind;
  static constexpr std::array kWidening = {TypeKind::TinyInt, TypeKind::SmallInt, TypeKind::Int,
                                           TypeKind::BigInt,  TypeKind::Decimal,  TypeKind::Float,
                                           TypeKind::Double};
  if (acceptsOperand(parameter, argument)) return to == TypeKind::Any ? 100 : 0;
  if (to == TypeKind::Keyword) return std::nullopt;
  if (from == TypeKind::Null) return to == TypeKind::Int || to == TypeKind::VarChar ? 0 : 1;
  if (!isNumeric(from) || !isNumeric(to) || (from == TypeKind::Decimal && to == TypeKind::Float))
    return std::nullopt;
  const auto steps = static_cast<int>(std::ranges::find(kWidening, to) - std::ranges::find(kWidening, from));
  // Any widening of a real argument outweighs what a NULL prefers.
  return steps > 0 ? std::optional(2 * steps) : std::nullopt;
}

const Function* nearestOverload(const Overloads& overloads, const Exprs& arguments) {
  const Function* nearest = nullptr;
  int least = 0;
  for (const Function* function : overloads) {
    bool fits = function->takes(arguments.size());
    int total = 0;
    for (size_t i = 0; fits && i < arguments.size(); ++i) {
      const std::optional<int> steps = distance(*arguments[i], function->parameter(i));
      fits = steps.has_value();
      total += steps.value_or(0);
    }
    if (fits && (nearest == nullptr || total < least)) {
      nearest = function;
      least = total;
    }
  }
  return nearest;
}

ExprPtr fitToParameter(const ExprPtr& argument, TypeKind kind) {
  const Type& type = argument->type;
  if (kind == TypeKind::Any)
    kind = type.kind() == TypeKind::Null ? TypeKind::VarChar : runtimeKind(type.kind());
  if (runtimeKind(type.kind()) == kind) return argument;
  Type target(kind);
  if (kind == TypeKind::Decimal) target = asDecimal(type.kind() == TypeKind::Null ? Type::integer() : type);
  if (isCollection(kind))
    target = Type::composite(kind, Schema(kind == TypeKind::Map ? 2 : 1, {"", Type::string()}));
  if (runtimeKind(kind) == TypeKind::VarChar || isBinary(kind)) target = Type(kind, Type::kUnlimited);
  return cast(argument, target, argument->location);
}

Exprs fitToParameters(Exprs arguments, const Function& function) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = fitToParameter(arguments[i], function.parameter(i).kind);
  }
  return arguments;
}

/// In a comparison, a text is read as whatever stands on the other side, and a DATE or TIMESTAMP meets a
/// finer type.
void adaptForComparison(std::string_view name, ExprPtr& side, const Type& other) {
  const TypeKind kind = side->type.kind();
  const TypeKind wanted = other.kind();
  if (isText(kind) && isNumeric(wanted)) {
    // Flink refuses this: it is not clear whether '01' should equal 1.
    if (isEquality(name)) return;
    side = cast(side, *commonType(std::array{other, isFloating(wanted) ? other : Type::bigint()}),
                side->location);
  } else if ((isText(kind) && (wanted == TypeKind::Boolean ||
                               (wanted >= TypeKind::Date && wanted <= TypeKind::TimestampLtz))) ||
             (kind == TypeKind::Date && isTimestamp(wanted))) {
    side = cast(side, other, side->location);
  } else if (kind == TypeKind::Timestamp && wanted == TypeKind::TimestampLtz) {
    side = cast(side, Type(wanted, side->type.precision()), side->location);
  }
}

bool hasOrder(const Type& type) {
  return type.kind() != TypeKind::Map && type.kind() != TypeKind::Multiset &&
         type.kind() != TypeKind::Variant && std::ranges::all_of(type.fields(), hasOrder, &Field::type);
}

/// Does what Operands::Alike and Operands::Ordered ask, or says that it cannot be done.
bool makeAlike(const Function& function, Exprs& arguments) {
  std::vector<size_t> positions;
  std::vector<Type> types;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Type& type = arguments[i]->type;
    if (function.takesElement(i)) {
      // As in Flink, 0.1 is found among FLOATs.
      const bool amongFloats =
          !types[0].fields().empty() && types[0].fields()[0].type.kind() == TypeKind::Float;
      types.push_back(amongFloats && type.kind() == TypeKind::Decimal ? types[0] : Type::array(type));
    } else if (function.parameter(i).kind == function.parameter(0).kind) {
      types.push_back(type);
    } else {
      continue;
    }
    positions.push_back(i);
  }
  const std::optional<Type> common = commonType(types, Among::Arguments);
  if (!common || (function.operands == Operands::Ordered && !hasOrder(*common))) return false;
  for (const size_t i : positions) {
    arguments[i] = coerce(arguments[i], function.takesElement(i) ? common->fields()[0].type : *common);
  }
  return true;
}

/// Null when none fits.
const Function* chooseOverload(const Overloads& overloads, Exprs& arguments) {
  const Function* function = nearestOverload(overloads, arguments);
  if (function == nullptr || function->operands == Operands::Separate) return function;
  return makeAlike(*function, arguments) ? nearestOverload(overloads, arguments) : nullptr;
}

std::string join(const std::vector<std::string>& items, std::string_view lastSeparator) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? lastSeparator : ", ";
    text += items[i];
  }
  return text;
}

/// "STRING, INT", and "a number" for any of them where the function has an overload for each.
std::string describeParameters(const Function& function, const Overloads& overloads) {
  std::vector<std::string> kinds;
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const TypeKind kind = function.parameters[i].kind;
    const bool anyNumber =
        isNumeric(kind) && std::ranges::any_of(overloads, [&](const Function* other) {
          return other->takes(function.parameters.size()) && other->parameter(i).kind == TypeKind::Double;
        });
    const std::string name = kind == TypeKind::Any ? "any value" : Type(kind, Type::kUnlimited).toString();
    kinds.push_back(anyNumber ? "a number" : name.substr(0, name.find_first_of("(<")));
    if (function.parameters[i].repeats) kinds.emplace_back("...");
  }
  return "(" + join(kinds, ", ") + ")";
}

/// An operator has too many overloads to list.
std::string_view operatorAdvice(std::string_view name, const Exprs& arguments) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(arguments,
                               [&](const ExprPtr& argument) { return test(argument->type.kind()); });
  };
  if (name == "||") return "it joins two texts, so CAST a value to STRING first";
  if (any(isText))
    return name == "+" ? "join texts with ||, or CAST the text to a number" : "CAST the text to a number";
  if (name == "%") return "it takes two numbers";
  if (name == "*" || name == "/") return "it takes two numbers, or an interval and a number";
  if (arguments.size() == 1) return "it takes a number or an interval";
  if (any([](TypeKind kind) { return kind >= TypeKind::Date && kind <= TypeKind::TimestampLtz; }))
    return "a time moves by an interval, such as INTERVAL '1' DAY";
  return "it takes two numbers, two intervals of one kind, or a time and an interval";
}

[[noreturn]] void refuseCall(std::string_view name, const Overloads& overloads, const Exprs& arguments,
                             const Location& location) {
  const std::string shown = isOperator(name) ? fmt::format("'{}'", name) : std::string(name);
  std::vector<std::string> types;
  for (const ExprPtr& argument : arguments) {
    const TypeKind kind = argument->type.kind();
    types.push_back(kind == TypeKind::Keyword ? std::get<std::string>(argument->value)
                                              : argument->type.withNullable(true).toString());
  }
  const std::string given = types.empty() ? "no arguments" : join(types, " and ");
  if (const Function* nearest = nearestOverload(overloads, arguments)) {
    if (nearest->operands == Operands::Ordered && !hasOrder(arguments.front()->type)) {
      throw Diagnostic(
          location, fmt::format("{} needs values that have an order, but this is {}", shown, types.front()));
    }
    if (!isComparison(name)) {
      throw Diagnostic(location, fmt::format("{} mixes {}; CAST one of them", shown, join(types, " with ")));
    }
  }
  if (isComparison(name)) {
    throw Diagnostic(location, fmt::format("cannot compare {}; CAST one of them to the other's type",
                                           join(types, " with ")));
  }
  if (isOperator(name)) {
    throw Diagnostic(location,
                     fmt::format("cannot apply {} to {}; {}", shown, given, operatorAdvice(name, arguments)));
  }
  std::set<std::string> forms;
  for (const Function* function : overloads) forms.insert(describeParameters(*function, overloads));
  throw Diagnostic(location, fmt::format("cannot apply {} to {}; it takes {}", shown, given,
                                         join({forms.begin(), forms.end()}, " or ")));
}

}  // namespace

ExprPtr resolveCall(std::string_view name, Exprs arguments, const Location& location) {
  const Overloads overloads = callableOverloads(name);
  if (overloads.empty()) {
    throw Diagnostic(location,
                     fmt::format("unknown function '{}'{}", name, didYouMean(name, scalarFunctionNames())));
  }
  if (isComparison(name) && arguments.size() == 2) {
    adaptForComparison(name, arguments[0], arguments[1]->type);
    adaptForComparison(name, arguments[1], arguments[0]->type);
  }
  const Function* function = chooseOverload(overloads, arguments);
  if (function == nullptr) refuseCall(name, overloads, arguments, location);

  Exprs fitted = fitToParameters(arguments, *function);
  const Type type = resultType(*function, fitted);
  ExprPtr call = makeCall(*function, std::move(fitted), type, location);
  // A whole remainder has its divisor's type, although it is calculated in the wider of the two.
  const bool narrows =
      function->resultRule == Returns::Remainder && type.scale() == 0 && isInteger(arguments[1]->type.kind());
  return narrows ? cast(call, arguments[1]->type, location) : call;
}

ExprPtr resolveCallAs(std::string_view name, const Exprs& arguments, const Type& result,
                      const Location& location) {
  Overloads overloads = overloadsOf(name);
  std::erase_if(overloads, [&](const Function* function) { return !function->gives(result.kind()); });
  HEADRACE_CHECK(!overloads.empty());
  const Function* function = nearestOverload(overloads, arguments);
  if (function == nullptr) refuseCall(name, overloads, arguments, location);
  return makeCall(*function, fitToParameters(arguments, *function), result, location);
}

bool isScalarFunction(std::string_view name) { return !callableOverloads(name).empty(); }

std::vector<std::string> scalarFunctionNames() {
  std::set<std::string_view> names;
  for (const Function& function : builtinFunctions()) {
    if (isCallable(function)) names.insert(function.names.begin(), function.names.end());
  }
  std::erase_if(names,
                [](std::string_view name) { return isOperator(name) || name == "NOT" || name == "LIKE"; });
  return {names.begin(), names.end()};
}

}  // namespace headrace::ir
