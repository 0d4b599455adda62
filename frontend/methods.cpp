#include "frontend/methods.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "frontend/binder/functions.h"
#include "frontend/binder/names.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

/// Gives null to leave the call to the function of the same name.
using Build = ast::ExprPtr (*)(const std::string& sqlName, ast::Exprs& operands,
                               const ir::Location& location);

ast::ExprPtr plain(const std::string& sqlName, ast::Exprs& operands, const ir::Location& location) {
  return ast::makeCall(sqlName, std::move(operands), location);
}

ast::ExprPtr negated(const std::string& sqlName, ast::Exprs& operands, const ir::Location& location) {
  return ast::makeCall("NOT", {plain(sqlName, operands, location)}, location);
}

ast::ExprPtr reversed(const std::string& sqlName, ast::Exprs& operands, const ir::Location& location) {
  std::ranges::reverse(operands);
  return plain(sqlName, operands, location);
}

ast::ExprPtr trimmed(const std::string& sqlName, ast::Exprs& operands, const ir::Location& location) {
  if (operands.size() == 1) operands.push_back(ast::makeText(" ", location));
  return plain(sqlName, operands, location);
}

bool isKeyword(const ast::ExprPtr& operand) {
  return operand->as<ast::Literal>() != nullptr &&
         operand->as<ast::Literal>()->type.kind() == TypeKind::Keyword;
}

/// (text, path, type, default) is for both an empty result and an error. A behaviour of NULL is a default.
ast::ExprPtr jsonValue(const std::string& sqlName, ast::Exprs& operands, const ir::Location& location) {
  const ast::ExprPtr givesDefault = ast::makeKeyword("DEFAULT", location);
  if (operands.size() == 4 && !isKeyword(operands[3]))
    operands = {operands[0], operands[1], operands[2], givesDefault, operands[3], givesDefault, operands[3]};
  for (size_t place = 3; place < operands.size(); place += 2) {
    if (!isKeyword(operands[place]) || operands[place]->as<ast::Literal>()->value != ir::Constant("NULL"))
      continue;
    operands[place] = givesDefault;
    if (place + 1 < operands.size()) operands[place + 1] = ast::makeNull(location);
  }
  return plain(sqlName, operands, location);
}

/// The type may be left out before the keywords.
ast::ExprPtr jsonQuery(const std::string& sqlName, ast::Exprs& operands, const ir::Location& location) {
  if (operands.size() > 2 && isKeyword(operands[2]))
    operands.insert(operands.begin() + 2, ast::makeExpr(ast::Literal{ir::Type::string(), {}}, {}, location));
  return plain(sqlName, operands, location);
}

template <TypeKind Kind, int32_t Precision = 0>
ast::ExprPtr castTo(const std::string& /*sqlName*/, ast::Exprs& operands, const ir::Location& location) {
  if (operands.size() != 1) return nullptr;
  return ast::makeExpr(ast::Cast{ir::Type(Kind, Precision)}, std::move(operands), location);
}

/// That many units. Of a literal it is a literal, as INTERVAL '5' MINUTE is.
template <TypeKind Kind, int64_t Unit>
ast::ExprPtr interval(const std::string& /*sqlName*/, ast::Exprs& operands, const ir::Location& location) {
  const auto literal = [&](int64_t value) {
    return ast::makeExpr(ast::Literal{ir::Type(Kind), value}, {}, location);
  };
  if (const auto* count = operands[0]->as<ast::Literal>();
      count != nullptr && isInteger(count->type.kind())) {
    const auto* value = std::get_if<int64_t>(&count->value);
    constexpr int64_t kMost = (Kind == TypeKind::IntervalMonths ? INT32_MAX : INT64_MAX) / Unit;
    if (value != nullptr && (*value > kMost || *value < -kMost))
      throw ir::Diagnostic(location, "this interval is too long");
    if (value != nullptr) return literal(*value * Unit);
  }
  return ast::makeCall("*", {literal(Unit), operands[0]}, location);
}
template <int64_t Count>
constexpr Build kMonths = interval<TypeKind::IntervalMonths, Count>;
template <int64_t Count>
constexpr Build kMillis = interval<TypeKind::IntervalMillis, Count>;

struct Spelling {
  std::string_view name;
  std::string_view sqlName;
  size_t fewest;
  size_t most;
  Build build = plain;
};

// clang-format off
/// Flink's methods that are not simply a SQL function's name in camelCase, with its arguments in order.
constexpr Spelling kMethods[] = {
    {"isEqual", "=", 2, 2}, {"isNotEqual", "<>", 2, 2},
    {"isLess", "<", 2, 2}, {"isLessOrEqual", "<=", 2, 2},
    {"isGreater", ">", 2, 2}, {"isGreaterOrEqual", ">=", 2, 2},
    {"plus", kPlusOrConcat, 2, 2}, {"minus", "-", 2, 2}, {"times", "*", 2, 2}, {"dividedBy", "/", 2, 2},
    {"isNotNull", "IS NULL", 1, 1, negated}, {"isNotTrue", "IS TRUE", 1, 1, negated},
    {"isNotFalse", "IS FALSE", 1, 1, negated}, {"notBetween", "BETWEEN", 3, 3, negated},
    {"then", "IF", 3, 3}, {"at", "ITEM", 2, 2}, {"log", "LOG", 1, 2, reversed},
    {"upperCase", "UPPER", 1, 1}, {"lowerCase", "LOWER", 1, 1}, {"like", "LIKE", 2, 3},
    {"trim", "TRIM", 1, 2, trimmed}, {"trimLeading", "LTRIM", 1, 2, trimmed},
    {"trimTrailing", "RTRIM", 1, 2, trimmed},
    {"start", "$WINDOW_START", 1, 1}, {"end", "$WINDOW_END", 1, 1},
    {"rowtime", "$WINDOW_ROWTIME", 1, 1}, {"proctime", "$WINDOW_PROCTIME", 1, 1},
    {"currentWatermark", "CURRENT_WATERMARK", 1, 1},
    {"extract", "EXTRACT", 2, 2, reversed},
    {"jsonValue", "JSON_VALUE", 2, 7, jsonValue}, {"jsonQuery", "JSON_QUERY", 2, 6, jsonQuery},
    {"toDate", "", 1, 1, castTo<TypeKind::Date>}, {"toTime", "", 1, 1, castTo<TypeKind::Time>},
    {"toTimestamp", "", 1, 1, castTo<TypeKind::Timestamp, 3>},
    {"year", "", 1, 1, kMonths<12>}, {"years", "", 1, 1, kMonths<12>},
    {"quarter", "", 1, 1, kMonths<3>}, {"quarters", "", 1, 1, kMonths<3>},
    {"month", "", 1, 1, kMonths<1>}, {"months", "", 1, 1, kMonths<1>},
    {"week", "", 1, 1, kMillis<604'800'000>}, {"weeks", "", 1, 1, kMillis<604'800'000>},
    {"day", "", 1, 1, kMillis<86'400'000>}, {"days", "", 1, 1, kMillis<86'400'000>},
    {"hour", "", 1, 1, kMillis<3'600'000>}, {"hours", "", 1, 1, kMillis<3'600'000>},
    {"minute", "", 1, 1, kMillis<60'000>}, {"minutes", "", 1, 1, kMillis<60'000>},
    {"second", "", 1, 1, kMillis<1'000>}, {"seconds", "", 1, 1, kMillis<1'000>},
    {"milli", "", 1, 1, kMillis<1>}, {"millis", "", 1, 1, kMillis<1>}};

/// The same of its functions. Each is a method too.
constexpr Spelling kFunctions[] = {
    {"ifThenElse", "IF", 3, 3}, {"ifNull", "IFNULL", 2, 2}, {"nullIf", "NULLIF", 2, 2},
    {"negative", "-", 1, 1}, {"initCap", "INITCAP", 1, 1},
    {"startsWith", "STARTSWITH", 2, 2}, {"endsWith", "ENDSWITH", 2, 2},
    {"localTime", "LOCALTIME", 0, 0}, {"localTimestamp", "LOCALTIMESTAMP", 0, 0},
    {"timestampAdd", "TIMESTAMPADD", 3, 3}, {"timestampDiff", "TIMESTAMPDIFF", 3, 3},
    {"dayOfMonth", "DAYOFMONTH", 1, 1}, {"dayOfWeek", "DAYOFWEEK", 1, 1}, {"dayOfYear", "DAYOFYEAR", 1, 1},
    {"listAgg", "LISTAGG", 1, 2}, {"jsonArrayAgg", "JSON_ARRAYAGG", 1, 2},
    {"jsonObjectAgg", "JSON_OBJECTAGG", 2, 3},
    {"typeOf", "TYPEOF", 1, 2}, {"temporalOverlaps", "OVERLAPS", 4, 4}};
// clang-format on

/// Nothing for an operator's symbol, a piece of SQL's syntax or an internal name.
std::string camelCase(std::string_view sqlName) {
  if (sqlName.ends_with(" AS INTERVAL")) return "";
  std::string name;
  bool startsWord = false;
  for (const char letter : sqlName) {
    if (letter != '_' && letter != ' ' && !absl::ascii_isalnum(letter)) return "";
    if (absl::ascii_isalnum(letter)) name += startsWord ? letter : absl::ascii_tolower(letter);
    startsWord = !absl::ascii_isalnum(letter);
  }
  return name;
}

std::vector<Method> listMethods() {
  std::map<std::string, Method> named;
  const auto add = [&](std::string name, std::string_view sqlName, size_t fewest, size_t most,
                       bool methodOnly) {
    if (name.empty()) return;
    Method& method =
        named.try_emplace(name, name, std::string(sqlName), fewest, most, methodOnly).first->second;
    method.fewest = std::min(method.fewest, fewest);
    method.most = std::max(method.most, most);
    method.methodOnly = method.methodOnly && methodOnly;
  };
  for (const std::string& name : ir::scalarFunctionNames()) {
    for (const ir::Function* overload : ir::overloadsOf(name)) {
      const size_t count = overload->parameters.size();
      add(camelCase(name), name, count, overload->takes(count + 1) ? kAny : count, false);
    }
  }
  for (const Form* form : allForms())
    add(camelCase(form->name), form->name, form->fewest, form->most,
        form->name.find(' ') != std::string_view::npos);
  for (const Form* form : groupAndWindowForms())
    add(camelCase(form->name), form->name, form->fewest, form->most, false);
  for (const Spelling& each : kMethods)
    add(std::string(each.name), each.sqlName, each.fewest, each.most, true);
  for (const Spelling& each : kFunctions)
    add(std::string(each.name), each.sqlName, each.fewest, each.most, false);

  // `startsWith` takes the place of `startswith`.
  for (const Spelling& each : kFunctions) {
    const std::string derived = camelCase(each.sqlName);
    if (derived != each.name && absl::EqualsIgnoreCase(derived, std::string(each.name))) named.erase(derived);
  }

  std::vector<Method> all;
  all.reserve(named.size());
  for (auto& [name, method] : named) all.push_back(std::move(method));
  return all;
}

}  // namespace

const std::vector<Method>& methods() {
  static const std::vector<Method> kAll = listMethods();
  return kAll;
}

ast::ExprPtr makeMethodCall(std::string_view name, ast::Exprs operands, CalledAs form,
                            const ir::Location& location) {
  const auto method = std::ranges::lower_bound(methods(), name, {}, &Method::name);
  const bool known = method != methods().end() && method->name == name;
  const Spelling* spelling = std::ranges::find(kMethods, name, &Spelling::name);
  if (spelling != std::end(kMethods) && (form == CalledAs::Method || method->methodOnly)) {
    if (operands.size() < method->fewest || operands.size() > method->most)
      throw ir::Diagnostic(location,
                           fmt::format("'{}' does not take {}", name, counted(operands.size(), "operand")));
    if (ast::ExprPtr built = spelling->build(std::string(spelling->sqlName), operands, location))
      return built;
  }
  std::string sqlName = known ? method->sqlName : std::string(name);
  if (sqlName == "+" && operands.size() == 2) sqlName = kPlusOrConcat;
  // As in SQL, a chain of these is one call, and so may be of any length.
  if ((sqlName == "AND" || sqlName == "OR") && !operands.empty() && operands.front()->isCall(sqlName)) {
    ast::Exprs chain = operands.front()->operands;
    chain.insert(chain.end(), operands.begin() + 1, operands.end());
    operands = std::move(chain);
  }
  return ast::makeCall(std::move(sqlName), std::move(operands), location);
}

}  // namespace headrace::frontend
