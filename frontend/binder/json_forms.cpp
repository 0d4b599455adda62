#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "frontend/binder/conversions.h"
#include "frontend/binder/forms.h"
#include "ir/encoding.h"
#include "ir/typing.h"

// The clauses of these functions arrive as arguments, and those at the end may be left out:
//   IS JSON      text, VALUE | SCALAR | ARRAY | OBJECT
//   JSON_EXISTS  text, path, FALSE | TRUE | UNKNOWN | ERROR
//   JSON_VALUE   text, path, a NULL of the result's type, then for ON EMPTY and ON ERROR:
//                UNSTATED | DEFAULT | ERROR, value
//   JSON_QUERY   text, path, a NULL of the result's type, WITHOUT | CONDITIONAL | UNCONDITIONAL, then for
//                ON EMPTY and ON ERROR: NULL | EMPTY_ARRAY | EMPTY_OBJECT | ERROR
//   JSON_OBJECT  NULL | ABSENT, key, value, ...
//   JSON_ARRAY   ABSENT | NULL, value, ...
namespace headrace::frontend {
namespace {

ir::ExprPtr keyword(const Call& call, const char* word) {
  return ir::makeLiteral(ir::Type(TypeKind::Keyword), word, call.location);
}

ir::ExprPtr nullText(const Call& call) { return ir::makeNull(ir::Type::string(), call.location); }

void requireText(const Call& call, const ir::Expr& value, std::string_view what) {
  if (isText(value.type.kind()) || value.type.kind() == TypeKind::Null) return;
  throw ir::Diagnostic(value.location, fmt::format("{} needs text as its {}, but this is {}", call.name, what,
                                                   describe(value.type)));
}

/// Checks the text and the path, and adds those of the `clauses` that are left out.
void completeQuery(Call& call, const ir::Exprs& clauses) {
  requireText(call, *call.arguments[0], "first argument");
  requireText(call, *call.arguments[1], "path");
  call.arguments.insert(call.arguments.end(), clauses.begin() + std::ssize(call.arguments) - 2,
                        clauses.end());
}

ir::ExprPtr takeReturning(Call& call) {
  ir::ExprPtr returning = call.arguments[2];
  call.arguments.erase(call.arguments.begin() + 2);
  return returning;
}

ir::ExprPtr finish(const Call& call, const ir::Type& result) {
  return ir::resolveCallAs("$" + call.name, call.arguments, result, call.location);
}

ir::ExprPtr bindIsJson(Call& call) {
  requireText(call, *call.arguments[0], "operand");
  if (call.arguments.size() == 1) call.arguments.push_back(keyword(call, "VALUE"));
  return ir::resolveCallAs("$IS_JSON", call.arguments, ir::Type::boolean(), call.location);
}

ir::ExprPtr bindExists(Call& call) {
  completeQuery(call, {keyword(call, "FALSE")});
  return finish(call, ir::Type::boolean());
}

ir::ExprPtr bindValue(Call& call) {
  const ir::ExprPtr unstated = keyword(call, "UNSTATED");
  const ir::ExprPtr null = ir::makeNull(ir::Type(), call.location);
  completeQuery(call, {nullText(call), unstated, null, unstated, null});
  const ir::ExprPtr returning = takeReturning(call);
  const TypeKind kind = returning->type.kind();
  if (!isText(kind) && kind != TypeKind::Boolean && kind != TypeKind::Int && kind != TypeKind::Double) {
    throw ir::Diagnostic(
        returning->location,
        fmt::format("JSON_VALUE returns STRING, BOOLEAN, INT or DOUBLE; CAST its result to get {}",
                    describe(returning->type)));
  }
  const ir::Type type = isText(kind) ? ir::Type::string() : returning->type;
  for (const int place : {3, 5}) {
    ir::ExprPtr& fallback = call.arguments[place];
    fallback = ir::cast(fallback, type, fallback->location);
  }
  return finish(call, type);
}

ir::ExprPtr bindQuery(Call& call) {
  completeQuery(call,
                {nullText(call), keyword(call, "WITHOUT"), keyword(call, "NULL"), keyword(call, "NULL")});
  const ir::ExprPtr returning = takeReturning(call);
  const ir::Type& type = returning->type;
  if (isText(type.kind())) return finish(call, ir::Type::string());
  if (type.kind() != TypeKind::Array || type.fields()[0].type != ir::Type::string()) {
    throw ir::Diagnostic(returning->location,
                         fmt::format("JSON_QUERY returns STRING or ARRAY<STRING>, not {}", describe(type)));
  }
  for (const ir::ExprPtr& clause : std::span(call.arguments).subspan(3)) {
    if (clause->value == ir::Constant("EMPTY_OBJECT")) {
      throw ir::Diagnostic(clause->location, "an ARRAY<STRING> cannot be an EMPTY OBJECT; write EMPTY ARRAY");
    }
  }
  return finish(call, type);
}

void requireJsonType(const ir::Type& type, const ir::Location& location) {
  const TypeKind kind = type.kind();
  if (kind == TypeKind::Date || kind == TypeKind::Time || kind == TypeKind::IntervalMonths ||
      kind == TypeKind::IntervalMillis) {
    throw ir::Diagnostic(location, fmt::format("{} has no form in JSON; CAST it to STRING", describe(type)));
  }
  if ((kind == TypeKind::Map || kind == TypeKind::Multiset) && !isText(type.fields()[0].type.kind())) {
    throw ir::Diagnostic(location, fmt::format("the keys of {} must be text to become JSON", describe(type)));
  }
  for (const ir::Field& field : type.fields()) requireJsonType(field.type, location);
}

/// The pass embed-json takes this call off the results of JSON_OBJECT and JSON_ARRAY.
ir::ExprPtr asJson(const ir::ExprPtr& value, const ir::Location& location) {
  if (value->kind == ir::ExprKind::Call && value->function->name() == "$JSON") return value;
  requireJsonType(value->type, value->location);
  return ir::resolveCall("JSON_STRING", {withoutBareNull(value)}, location);
}

ir::ExprPtr bindString(Call& call) { return asJson(call.arguments[0], call.location); }

ir::ExprPtr bindJson(Call& call) {
  requireText(call, *call.arguments[0], "argument");
  return finish(call, ir::Type::string());
}

/// Moves the keys into one ARRAY before the values, if they are all literals.
void gatherKeys(Call& call) {
  ir::Exprs keys;
  ir::Exprs gathered = {call.arguments[0], nullptr};
  for (size_t i = 1; i < call.arguments.size(); i += 2) {
    if (!std::holds_alternative<std::string>(call.arguments[i]->value)) return;
    keys.push_back(call.arguments[i]);
    gathered.push_back(call.arguments[i + 1]);
  }
  gathered[1] = ir::makeLiteral(ir::Type::array(ir::Type::string()), ir::encodeList(keys), call.location);
  call.arguments = std::move(gathered);
}

template <bool HasKeys>
ir::ExprPtr bindMembers(Call& call) {
  ir::Exprs& arguments = call.arguments;
  if (arguments.empty() || arguments[0]->type.kind() != TypeKind::Keyword) {
    arguments.insert(arguments.begin(), keyword(call, HasKeys ? "NULL" : "ABSENT"));
  }
  if (HasKeys && arguments.size() % 2 == 0)
    throw ir::Diagnostic(arguments.back()->location, "this key has no value");
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (HasKeys && i % 2 == 1) {
      requireText(call, *arguments[i], "key");
    } else {
      arguments[i] = asJson(arguments[i], arguments[i]->location);
    }
  }
  if (HasKeys && arguments.size() > 1) gatherKeys(call);
  // The function needs an argument. This one adds no member.
  if (arguments.size() == 1) arguments = {keyword(call, "ABSENT"), nullText(call)};
  return finish(call, ir::Type::string());
}

constexpr Form kForms[] = {
    {"IS JSON",
     1,
     2,
     bindIsJson,
     {"JSON", "text IS [NOT] JSON [VALUE | SCALAR | ARRAY | OBJECT]",
      "Whether the text is JSON, and of that kind. NULL is not. Like every JSON function, it reads the first "
      "value "
      "and ignores what follows, and takes a value that nests more than 1,000 deep for invalid.",
      "'[1, 2]' IS JSON ARRAY", "TRUE"}},
    {"JSON_EXISTS",
     2,
     3,
     bindExists,
     {"JSON", "JSON_EXISTS(text, path [{FALSE | TRUE | UNKNOWN | ERROR} ON ERROR])",
      "Whether the path finds a value other than null. A path is `$` and then any of `.key`, `['key', ...]`, "
      "`[index, ...]`, `[from:to]`, `*`, `..`, filters such as `[?(@.price > 10)]`, and the functions "
      "`length()`, "
      "`keys()`, `first()`, `last()`, `index(n)`, `min()`, `max()`, `sum()`, `avg()` and `stddev()`. One "
      "that may find "
      "several values gives an array of them. Finding nothing is an error, unless the path begins with "
      "`lax`.",
      R"(JSON_EXISTS('{"a": [1]}', '$.a[0]'))", "TRUE"}},
    {"JSON_VALUE",
     2,
     7,
     bindValue,
     {"JSON",
      "JSON_VALUE(text, path [RETURNING {STRING | BOOLEAN | INT | DOUBLE}] [{NULL | ERROR | DEFAULT value} "
      "ON {EMPTY | "
      "ERROR}]...)",
      "The scalar that the path finds. Where there is none, ON EMPTY applies to a `lax` path and ON ERROR to "
      "any "
      "other. A scalar that is not of the RETURNING type fails the job, unless there is an ON ERROR clause.",
      R"(JSON_VALUE('{"a": [{"b": 7}]}', '$.a[0].b' RETURNING INT))", "7"}},
    {"JSON_QUERY",
     2,
     6,
     bindQuery,
     {"JSON",
      "JSON_QUERY(text, path [RETURNING ARRAY<STRING>] [{WITHOUT | WITH [CONDITIONAL | UNCONDITIONAL]} "
      "[ARRAY] "
      "WRAPPER] [{NULL | EMPTY ARRAY | EMPTY OBJECT | ERROR} ON {EMPTY | ERROR}]...)",
      "The array or object that the path finds, without spaces and with its keys sorted. A wrapper puts the "
      "value in "
      "an array; a conditional one does so unless it is one.",
      R"(JSON_QUERY('[{"n": 1}, {"n": 5}]', '$[?(@.n > 2)].n'))", "[5]"}},
    {"JSON_OBJECT",
     0,
     kAny,
     bindMembers<true>,
     {"JSON", "JSON_OBJECT([[KEY] key VALUE value, ...] [{NULL | ABSENT} ON NULL])",
      "An object with its keys sorted. Each value is written as by JSON_STRING, except that the result of "
      "JSON, "
      "JSON_OBJECT or JSON_ARRAY is taken as it is.",
      "JSON_OBJECT('b' VALUE JSON_ARRAY(1), 'a' VALUE NULL)", R"({"a":null,"b":[1]})"}},
    {"JSON_ARRAY",
     0,
     kAny,
     bindMembers<false>,
     {"JSON", "JSON_ARRAY([value, ...] [{ABSENT | NULL} ON NULL])",
      "An array of the values, written as in JSON_OBJECT. It leaves out NULL unless told otherwise.",
      "JSON_ARRAY(1, NULL, 'two')", R"([1,"two"])"}},
    {"JSON",
     1,
     1,
     bindJson,
     {"JSON", "JSON(text)",
      "As a value of JSON_OBJECT or JSON_ARRAY: the JSON in the text, rather than a string. A blank text is "
      "NULL, "
      "and an invalid one is an error.",
      "JSON_ARRAY(JSON('[1, 2]'))", "[[1,2]]"}},
    {"JSON_STRING", 1, 1, bindString}};

}  // namespace

std::span<const Form> jsonForms() { return kForms; }

}  // namespace headrace::frontend
