#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "frontend/binder/catalog.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/functions.h"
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

/// Two ROW constructors are equal field by field, so that a NULL field may give NULL. As in Flink, that holds
/// for neither `<>` nor other ROWs.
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
  const TypeKind kind = item->type.kind();
  if (isText(kind) && subject.kind() != TypeKind::Null && !isNested(subject.kind()))
    return convert(item, subject);
  if (kind == TypeKind::Decimal && subject.kind() == TypeKind::Float) return convert(item, subject);
  return isNumeric(kind) && isText(subject.kind()) ? convert(item, ir::Type::string()) : item;
}

bool readsNoColumn(const ir::ExprPtr& value) {
  return value->kind != ir::ExprKind::Column && std::ranges::all_of(value->operands, readsNoColumn);
}

/// Whether a hash table can hold it: `=` must never be NULL for it, not even field by field.
bool isSetMember(const ir::ExprPtr& item) {
  return !item->type.nullable() && item->kind != ir::ExprKind::MakeRow && ir::isPure(*item) &&
         readsNoColumn(item);
}

/// Null when they have no common type in which each keeps its value.
ir::ExprPtr lookUp(const ir::ExprPtr& subject, ir::Exprs items, const ir::Location& location) {
  std::vector<ir::Type> types{subject->type.notNull()};
  for (const ir::ExprPtr& item : items) types.push_back(item->type);
  const std::optional<ir::Type> common = ir::commonType(types, ir::Among::Arguments);
  if (!common || (common->kind() == TypeKind::Decimal &&
                  common->scale() < std::ranges::max(types, {}, &ir::Type::scale).scale())) {
    return nullptr;
  }
  for (ir::ExprPtr& item : items) item = convert(item, *common);
  const ir::ExprPtr list = ir::resolveCallAs("$LIST", items, ir::Type::array(*common), location);
  return ir::resolveCallAs("$IN", {convert(subject, *common), list}, ir::Type::boolean(), location);
}

ir::ExprPtr bindIn(Call& call) {
  constexpr size_t kMostComparisons = 12;
  const ir::ExprPtr& subject = call.arguments[0];
  ir::Exprs items;
  for (const ir::ExprPtr& item : std::span(call.arguments).subspan(1))
    items.push_back(asListItem(item, subject->type));
  ir::Exprs tests;
  ir::Exprs members;
  std::ranges::copy_if(items, std::back_inserter(members), isSetMember);
  if (ir::ExprPtr test =
          members.size() > kMostComparisons ? lookUp(subject, members, call.location) : nullptr) {
    tests.push_back(std::move(test));
    std::erase_if(items, isSetMember);
  }
  for (const ir::ExprPtr& item : items) tests.push_back(equals(subject, item, item->location));
  return ir::makeOr(std::move(tests), call.location);
}

ir::ExprPtr bindCoalesce(Call& call) {
  // Beside a DATE, Flink takes only the date of a TIMESTAMP.
  if (std::ranges::any_of(call.arguments,
                          [](const auto& value) { return value->type.kind() == TypeKind::Date; })) {
    for (ir::ExprPtr& value : call.arguments) {
      if (value->type.kind() == TypeKind::Timestamp) value = convert(value, ir::Type(TypeKind::Date));
    }
  }
  if (unify(call.arguments, call.name, ir::Among::Arguments).kind() == TypeKind::Null)
    return call.arguments.front();
  return ir::makeCoalesce(std::move(call.arguments), call.location);
}

/// Unlike COALESCE, it leaves a text that is never NULL its own type.
ir::ExprPtr bindIfNull(Call& call) {
  ir::ExprPtr value = call.arguments[0];
  ir::ExprPtr either = bindCoalesce(call);
  return isText(value->type.kind()) && isText(either->type.kind()) && !value->type.nullable() ? value
                                                                                              : either;
}

ir::ExprPtr bindNullIf(Call& call) {
  const ir::ExprPtr& value = call.arguments[0];
  return bindCase({bindEquals(call), ir::makeNull(value->type, call.location), value}, call.name,
                  call.location);
}

ir::ExprPtr bindPlusOrConcat(Call& call) {
  const bool text = isText(call.arguments[0]->type.kind()) || isText(call.arguments[1]->type.kind());
  for (ir::ExprPtr& side : call.arguments) {
    if (text && !isText(side->type.kind())) side = ir::cast(side, ir::Type::string(), call.location);
  }
  return bindFunction({text ? "||" : "+", std::move(call.arguments), call.location, call.settings});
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

ir::ExprPtr bindTypeOf(Call& call) {
  const auto spelt = [&](ir::Type::Spelling spelling) {
    const ir::Type& type = call.arguments[0]->type;
    return ir::makeLiteral(ir::Type::string(), type.toString(spelling), call.location);
  };
  if (call.arguments.size() == 1) return spelt(ir::Type::Spelling::Short);
  return bindCase({call.arguments[1], spelt(ir::Type::Spelling::Full), spelt(ir::Type::Spelling::Short)},
                  call.name, call.location);
}

ir::ExprPtr bindCurrentDatabase(Call& call) {
  return ir::makeLiteral(ir::Type::string(), Catalog::fullName({{}})[1], call.location);
}

constexpr Form kForms[] = {
    {"AND",
     2,
     kAny,
     bindAnd,
     {"Comparison", "a AND b",
      "FALSE if either is FALSE, else NULL if either is NULL. `b` is not evaluated when `a` is FALSE.",
      "FALSE AND UNKNOWN", "FALSE"}},
    {"OR",
     2,
     kAny,
     bindOr,
     {"Comparison", "a OR b",
      "TRUE if either is TRUE, else NULL if either is NULL. `b` is not evaluated when `a` is TRUE.",
      "FALSE OR UNKNOWN", "NULL"}},
    {"NOT", 1, 1, bindNot},
    {"IS NULL",
     1,
     1,
     bindIsNull,
     {"Comparison", "value IS [NOT] NULL", "Whether the value is NULL. A ROW whose fields are NULL is not.",
      "NULLIF(1, 1) IS NULL", "TRUE"}},
    {"IS TRUE",
     1,
     1,
     bindIsTrue,
     {"Comparison", "condition IS [NOT] TRUE | FALSE | UNKNOWN",
      "Tests a truth value, and is never NULL. UNKNOWN is the NULL of BOOLEAN.", "UNKNOWN IS NOT FALSE",
      "TRUE"}},
    {"IS FALSE", 1, 1, bindIsFalse},
    {"IS UNKNOWN", 1, 1, bindIsUnknown},
    {"IS NOT DISTINCT FROM",
     2,
     2,
     bindIsNotDistinct,
     {"Comparison", "a IS [NOT] DISTINCT FROM b",
      "Like `<>` and `=`, but NULL equals NULL and differs from every value.", "1 IS DISTINCT FROM NULL",
      "TRUE"}},
    {"=", 2, 2, bindEquals},
    {"+", 1, 2, bindPlus},
    {kPlusOrConcat, 2, 2, bindPlusOrConcat},
    {"BETWEEN",
     3,
     3,
     bindBetween,
     {"Comparison", "value [NOT] BETWEEN [SYMMETRIC] low AND high",
      "Whether `low <= value AND value <= high`. With SYMMETRIC the bounds may be in either order.",
      "5 BETWEEN SYMMETRIC 9 AND 3", "TRUE"}},
    {"BETWEEN SYMMETRIC", 3, 3, bindBetweenSymmetric},
    {"IN",
     2,
     kAny,
     bindIn,
     {"Comparison", "value [NOT] IN (item, ...)",
      "Whether the value equals an item; NULL if it equals none and one is NULL. A long list of constants "
      "becomes a hash table.",
      "3 IN (1, 2, NULL)", "NULL"}},
    {"COALESCE",
     1,
     kAny,
     bindCoalesce,
     {"Conditional", "COALESCE(value, ...)",
      "The first value that is not NULL. Later ones are not evaluated.", "COALESCE(NULL, 2, 3.5)", "2.0"}},
    {"IFNULL",
     2,
     2,
     bindIfNull,
     {"Conditional", "IFNULL(value, otherwise)", "COALESCE of two values.", "IFNULL(NULLIF('', ''), 'none')",
      "none"}},
    {"NULLIF",
     2,
     2,
     bindNullIf,
     {"Conditional", "NULLIF(value, other)", "NULL if the two are equal, and otherwise `value`.",
      "NULLIF(5, 0)", "5"}},
    {"IF",
     3,
     3,
     bindIf,
     {"Conditional", "IF(condition, then, otherwise)",
      "`then` if the condition is TRUE, and `otherwise` if it is FALSE or NULL.", "IF(2 > 1, 'yes', 'no')",
      "yes"}},
    {"TYPEOF",
     1,
     2,
     bindTypeOf,
     {"Other", "TYPEOF(value [, inFull])",
      "The value's type. With `inFull` it has no abbreviations such as STRING.", "TYPEOF(1.50)",
      "DECIMAL(3, 2) NOT NULL"}},
    {"CURRENT_DATABASE",
     0,
     0,
     bindCurrentDatabase,
     {"Other", "CURRENT_DATABASE()", "The name of the session's database.", "CURRENT_DATABASE()",
      "default_database"}}};

}  // namespace

std::span<const Form> logicForms() { return kForms; }

}  // namespace headrace::frontend
