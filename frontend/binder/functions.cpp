#include "frontend/binder/functions.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/suggest.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/names.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

ir::ExprPtr negation(ir::ExprPtr condition, const ir::Location& location) {
  return ir::resolveCall("NOT", {std::move(condition)}, location);
}

ir::ExprPtr isNull(const ir::ExprPtr& value, const ir::Location& location) {
  return ir::makeIsNull(withoutBareNull(value), location);
}

/// Two ROW constructors are equal field by field.
ir::ExprPtr equals(const ir::ExprPtr& left, const ir::ExprPtr& right, const ir::Location& location) {
  if (left->kind != ir::ExprKind::MakeRow || right->kind != ir::ExprKind::MakeRow) {
    return ir::resolveCall("=", {left, right}, location);
  }
  if (left->operands.size() != right->operands.size()) {
    throw ir::Diagnostic(right->location,
                         fmt::format("cannot compare a row of {} with a row of {}",
                                     counted(left->operands.size(), "field"), right->operands.size()));
  }
  ir::Exprs fields;
  for (size_t i = 0; i < left->operands.size(); ++i) {
    fields.push_back(equals(left->operands[i], right->operands[i], location));
  }
  return ir::makeAnd(std::move(fields), location);
}

ir::ExprPtr between(const ir::ExprPtr& value, const ir::ExprPtr& low, const ir::ExprPtr& high,
                    const ir::Location& location) {
  return ir::makeAnd(
      {ir::resolveCall(">=", {value, low}, location), ir::resolveCall("<=", {value, high}, location)},
      location);
}

ir::Exprs conditions(const Call& call) {
  ir::Exprs checked;
  for (const ir::ExprPtr& argument : call.arguments) checked.push_back(asCondition(argument, call.name));
  return checked;
}

ir::ExprPtr bindAnd(Call& call) { return ir::makeAnd(conditions(call), call.location); }
ir::ExprPtr bindOr(Call& call) { return ir::makeOr(conditions(call), call.location); }
ir::ExprPtr bindNot(Call& call) { return negation(conditions(call).front(), call.location); }
ir::ExprPtr bindIsNull(Call& call) { return isNull(call.arguments[0], call.location); }
ir::ExprPtr bindIsUnknown(Call& call) { return isNull(conditions(call).front(), call.location); }
ir::ExprPtr bindEquals(Call& call) { return equals(call.arguments[0], call.arguments[1], call.location); }
ir::ExprPtr bindIf(Call& call) { return bindCase(std::move(call.arguments), call.name, call.location); }

ir::ExprPtr bindIsTrue(Call& call) {
  return ir::makeCoalesce({conditions(call).front(), ir::makeBoolean(false, call.location)}, call.location);
}

ir::ExprPtr bindIsFalse(Call& call) {
  return ir::makeCoalesce({bindNot(call), ir::makeBoolean(false, call.location)}, call.location);
}

ir::ExprPtr bindNotEquals(Call& call) {
  if (call.arguments[0]->kind == ir::ExprKind::MakeRow) return negation(bindEquals(call), call.location);
  return ir::resolveCall("<>", std::move(call.arguments), call.location);
}

ir::ExprPtr bindIsNotDistinct(Call& call) {
  const auto& [name, sides, location, settings] = call;
  const ir::ExprPtr bothNull =
      ir::makeAnd({isNull(sides[0], location), isNull(sides[1], location)}, location);
  return ir::makeCoalesce({ir::resolveCall("=", sides, location), bothNull}, location);
}

ir::ExprPtr bindBetween(Call& call) {
  return between(call.arguments[0], call.arguments[1], call.arguments[2], call.location);
}

ir::ExprPtr bindBetweenSymmetric(Call& call) {
  const ir::ExprPtr swapped = between(call.arguments[0], call.arguments[2], call.arguments[1], call.location);
  return ir::makeOr({bindBetween(call), swapped}, call.location);
}

/// Flink reads a listed literal as the subject's type, although `=` refuses to mix text and numbers.
ir::ExprPtr asListItem(const ir::ExprPtr& item, const ir::Type& subject) {
  if (item->kind != ir::ExprKind::Literal) return item;
  if (isText(item->type.kind()) && isNumeric(subject.kind())) return convert(item, subject);
  return isNumeric(item->type.kind()) && isText(subject.kind()) ? convert(item, ir::Type::string()) : item;
}

ir::ExprPtr bindIn(Call& call) {
  const ir::ExprPtr& subject = call.arguments[0];
  ir::Exprs tests;
  for (const ir::ExprPtr& item : std::span(call.arguments).subspan(1)) {
    tests.push_back(equals(subject, asListItem(item, subject->type), item->location));
  }
  return ir::makeOr(std::move(tests), call.location);
}

ir::ExprPtr bindCoalesce(Call& call) {
  if (unify(call.arguments, call.name).kind() == TypeKind::Null) return call.arguments.front();
  return ir::makeCoalesce(std::move(call.arguments), call.location);
}

ir::ExprPtr bindNullIf(Call& call) {
  const ir::ExprPtr& value = call.arguments[0];
  return bindCase({bindEquals(call), ir::makeNull(value->type, call.location), value}, call.name,
                  call.location);
}

ir::ExprPtr bindPlus(Call& call) {
  if (call.arguments.size() == 2) return ir::resolveCall("+", std::move(call.arguments), call.location);
  const TypeKind kind = call.arguments[0]->type.kind();
  if (!isNumeric(kind) && kind != TypeKind::IntervalMonths && kind != TypeKind::IntervalMillis) {
    throw ir::Diagnostic(
        call.location, fmt::format("'+' needs a number, but this is {}", describe(call.arguments[0]->type)));
  }
  return call.arguments[0];
}

ir::ExprPtr bindRow(Call& call) {
  Names names;
  while (names.size() < call.arguments.size()) names.push_back(positionalName(names.size()));
  return ir::makeRow(std::move(call.arguments), names, call.location);
}

constexpr Form kForms[] = {{"AND", 2, kAny, bindAnd},
                           {"OR", 2, kAny, bindOr},
                           {"NOT", 1, 1, bindNot},
                           {"IS NULL", 1, 1, bindIsNull},
                           {"IS TRUE", 1, 1, bindIsTrue},
                           {"IS FALSE", 1, 1, bindIsFalse},
                           {"IS UNKNOWN", 1, 1, bindIsUnknown},
                           {"IS NOT DISTINCT FROM", 2, 2, bindIsNotDistinct},
                           {"=", 2, 2, bindEquals},
                           {"<>", 2, 2, bindNotEquals},
                           {"+", 1, 2, bindPlus},
                           {"BETWEEN", 3, 3, bindBetween},
                           {"BETWEEN SYMMETRIC", 3, 3, bindBetweenSymmetric},
                           {"IN", 2, kAny, bindIn},
                           {"COALESCE", 1, kAny, bindCoalesce},
                           {"IFNULL", 2, 2, bindCoalesce},
                           {"NULLIF", 2, 2, bindNullIf},
                           {"IF", 3, 3, bindIf},
                           {"ROW", 1, kAny, bindRow}};

constexpr std::string_view kCatalogOperators[] = {"<", "<=", ">", ">=", "-", "*", "/", "%", "||", "LIKE"};

constexpr std::string_view kWithoutParentheses[] = {"CURRENT_DATE", "CURRENT_TIME",   "CURRENT_TIMESTAMP",
                                                    "LOCALTIME",    "LOCALTIMESTAMP", "PI"};

// clang-format off
/// Flink's aggregate and window functions that we lack. The IR knows the scalar ones.
constexpr std::string_view kUnbuilt[] = {
    "APPROX_COUNT_DISTINCT", "ARRAY_AGG", "COLLECT", "CUME_DIST", "DENSE_RANK", "FIRST_VALUE", "GROUPING",
    "GROUPING_ID", "GROUP_ID", "HOP", "HOP_END", "HOP_PROCTIME", "HOP_ROWTIME", "HOP_START", "LAG",
    "LAST_VALUE", "LEAD", "LISTAGG", "NTILE", "PERCENTILE", "PERCENT_RANK", "RANK", "ROW_NUMBER", "SESSION",
    "SESSION_END", "SESSION_PROCTIME", "SESSION_ROWTIME", "SESSION_START", "SINGLE_VALUE", "STDDEV",
    "STDDEV_POP", "STDDEV_SAMP", "TUMBLE", "TUMBLE_END", "TUMBLE_PROCTIME", "TUMBLE_ROWTIME", "TUMBLE_START",
    "VARIANCE", "VAR_POP", "VAR_SAMP"};
// clang-format on

/// The functions that are in neither that list nor the catalog, for suggestions.
constexpr std::string_view kOtherNames[] = {"COUNT",    "SUM",  "AVG",      "MIN",    "MAX",   "CAST",
                                            "TRY_CAST", "TRIM", "COALESCE", "IFNULL", "NULLIF"};

std::vector<const Form*> formsOf(std::string_view name) {
  std::vector<const Form*> named;
  for (const std::span<const Form> family :
       {temporalForms(), textForms(), jsonForms(), numberForms(), std::span<const Form>(kForms)}) {
    for (const Form& form : family) {
      if (form.name == name) named.push_back(&form);
    }
  }
  return named;
}

bool isAmong(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

void checkIsFunction(const std::string& name, const std::string& written, const ir::Location& location) {
  if (!formsOf(name).empty() || isAmong(name, kCatalogOperators) || ir::isScalarFunction(name)) return;
  if (isAmong(name, kUnbuilt)) ir::notSupportedYet(location, "the function " + name);
  Names candidates(std::begin(kOtherNames), std::end(kOtherNames));
  for (std::string& scalar : ir::scalarFunctionNames()) candidates.push_back(std::move(scalar));
  candidates.insert(candidates.end(), std::begin(kUnbuilt), std::end(kUnbuilt));
  throw ir::Diagnostic(location,
                       fmt::format("unknown function '{}'{}", written, didYouMean(name, candidates)));
}

bool needsNoParentheses(const std::string& name) { return isAmong(name, kWithoutParentheses); }

ir::ExprPtr bindFunction(Call call) {
  const std::vector<const Form*> forms = formsOf(call.name);
  const size_t count = call.arguments.size();
  for (const Form* form : forms) {
    if (count < form->fewest || count > form->most) continue;
    if (ir::ExprPtr bound = form->bind(call)) return bound;
  }
  if (!forms.empty() && ir::overloadsOf(call.name).empty()) {
    const Form& form = *forms.front();
    const bool tooMany = count > form.most;
    const char* bound = form.fewest == form.most ? "" : tooMany ? "at most " : "at least ";
    if (tooMany || count < form.fewest) {
      throw ir::Diagnostic(call.location,
                           fmt::format("{} takes {}{}, not {}", call.name, bound,
                                       counted(tooMany ? form.most : form.fewest, "argument"), count));
    }
  }
  return ir::resolveCall(call.name, std::move(call.arguments), call.location);
}

ir::ExprPtr bindCase(ir::Exprs operands, std::string_view what, const ir::Location& location) {
  ir::Exprs results;
  for (size_t i = 0; i + 1 < operands.size(); i += 2) {
    operands[i] = asCondition(operands[i], what);
    results.push_back(operands[i + 1]);
  }
  results.push_back(operands.back());
  if (unify(results, what).kind() == TypeKind::Null) return results.back();
  for (size_t i = 1; i < operands.size(); i += 2) operands[i] = results[i / 2];
  operands.back() = results.back();
  return ir::makeCase(std::move(operands), location);
}

}  // namespace headrace::frontend
