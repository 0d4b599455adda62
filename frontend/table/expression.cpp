#include "headrace/expression.h"

#include <absl/strings/ascii.h>

#include <utility>

#include "frontend/methods.h"
#include "frontend/table/state.h"
#include "frontend/table/values.h"
#include "ir/encoding.h"

namespace headrace {
namespace {

namespace ast = frontend::ast;

/// `build` gets the location, and gives the tree.
template <class Build>
Expression make(Location where, const Build& build) {
  const ir::Location location = table::locate(where);
  return Expression(std::make_shared<const table::ExpressionState>(
      table::checked(where, [&] { return build(location); }), location));
}

Expression make(ast::Expr::Form form, ast::Exprs operands, Location where) {
  return make(where, [&](const ir::Location& location) {
    return ast::makeExpr(std::move(form), std::move(operands), location);
  });
}

ast::ExprPtr literalOf(const Value& value, const ir::Type& type, const ir::Location& location) {
  if (value.isNull()) {
    if (!type.nullable()) throw ir::Diagnostic(location, "NULL does not fit the type " + type.toString());
    const ast::ExprPtr null = ast::makeNull(location);
    return type.kind() == TypeKind::Null ? null : ast::makeExpr(ast::Cast{type}, {null}, location);
  }
  const std::string bytes = table::encode(value, type);
  if (type.kind() != TypeKind::Row)
    return ast::makeExpr(ast::Literal{type, ir::decode(type, bytes)}, {}, location);
  ast::Exprs fields;
  for (const ir::Field& field : type.fields())
    fields.push_back(literalOf(value.as<Row>().values[fields.size()], field.type, location));
  return ast::makeExpr(ast::Cast{type}, {ast::makeCall("ROW", std::move(fields), location)}, location);
}

Expression makeCall(std::string_view name, ast::Exprs operands, const Expressions& arguments,
                    frontend::CalledAs form, Location where) {
  for (const Expression& argument : arguments) operands.push_back(argument.state()->tree);
  return make(where, [&](const ir::Location& location) {
    return frontend::makeMethodCall(name, std::move(operands), form, location);
  });
}

Expression directed(const Expression& key, bool descending) {
  auto state = std::make_shared<table::ExpressionState>(*key.state());
  state->descending = descending;
  return Expression(std::move(state));
}

}  // namespace

Expression::Expression(Keyword keyword, Location where)
    : Expression(make(where, [&](const ir::Location& location) {
        return ast::makeKeyword(absl::AsciiStrToUpper(std::string(keyword.word)), location);
      })) {}

Expression::Expression(const DataType& type, Location where)
    : Expression(make(ast::Literal{type.state()->withNullable(true), {}}, {}, where)) {}

Expression Expression::asc() const { return directed(*this, false); }
Expression Expression::desc() const { return directed(*this, true); }

Expression Expression::in(const Table& rows, Location where) const {
  return make(ast::Subquery{ast::Subquery::Kind::Any, rows.state()->bound(), "="}, {state()->tree}, where);
}

Expression Expression::literal(const Value& value, Location where) { return lit(value, where); }

Location Expression::location() const {
  const ir::Location& place = state()->place;
  return {place.file ? std::string_view(place.file->name) : "", place.line};
}

Expression Expression::as(std::string name, Location where) const {
  return Expression(std::make_shared<const table::ExpressionState>(
      state()->tree, state()->place, ast::Identifier{std::move(name), table::locate(where)}));
}

Expression Expression::cast(const DataType& type, Location where) const {
  return make(ast::Cast{*type.state()}, {state()->tree}, where);
}

Expression Expression::tryCast(const DataType& type, Location where) const {
  return make(ast::Cast{.type = *type.state(), .orNull = true}, {state()->tree}, where);
}

Expression Expression::get(std::string field, Location where) const {
  return make(ast::FieldAccess{{std::move(field), table::locate(where)}}, {state()->tree}, where);
}

Expression Expression::distinct(Location where) const {
  const ast::Expr& tree = *state()->tree;
  if (tree.as<ast::Call>() == nullptr)
    table::refuse(where, "distinct() follows an aggregate, as in col(\"id\").count().distinct()");
  ast::Call call = *tree.as<ast::Call>();
  call.distinct = true;
  return make(std::move(call), tree.operands, where);
}

Expression Expression::over(const Expression& window, Location where) const {
  const auto* name = window.state()->tree->as<ast::Reference>();
  if (state()->tree->as<ast::Call>() == nullptr || name == nullptr)
    table::refuse(where,
                  R"(over() follows an aggregate and names a window, as in col("n").sum().over(col("w")))");
  return make(ast::Over{{.base = name->name.front()}}, {state()->tree}, where);
}

Expression Expression::invoke(std::string_view method, const Expressions& arguments, Location where) const {
  return makeCall(method, {state()->tree}, arguments, frontend::CalledAs::Method, where);
}

Expression api::call(std::string_view name, const Expressions& arguments, Location where) {
  return makeCall(name, {}, arguments, frontend::CalledAs::Function, where);
}

Expression api::col(std::string name, Location where) {
  if (name == "*") return make(ast::Star{}, {}, where);
  return make(ast::Reference{{{std::move(name), table::locate(where)}}}, {}, where);
}

Expression api::lit(const Value& value, Location where) {
  return make(where, [&](const ir::Location& location) {
    return literalOf(value, table::literalTypeOf(value), location);
  });
}

Expression api::lit(const Value& value, const DataType& type, Location where) {
  const ir::Type& wanted = *type.state();
  // A cast gives a string its type's length.
  if (!value.isNull() && (isText(wanted.kind()) || isBinary(wanted.kind()))) {
    table::checked(where, [&] { table::encode(value, wanted); });
    return lit(value, where).cast(type, where);
  }
  return make(where, [&](const ir::Location& location) { return literalOf(value, wanted, location); });
}

Expression api::nullOf(const DataType& type, Location where) { return lit({}, type.nullable(), where); }

Expression api::callSql(std::string_view text, Location where) {
  return make(where, [&](const ir::Location& /*location*/) { return table::parseExpression(text, where); });
}

std::vector<FunctionInfo> api::builtinFunctions() {
  std::vector<FunctionInfo> all;
  for (const auto& [name, sqlName, fewest, most, methodOnly] : frontend::methods())
    all.push_back({name, sqlName, fewest, most, methodOnly});
  return all;
}

}  // namespace headrace
