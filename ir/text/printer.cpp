#include "ir/text/printer.h"

#include <algorithm>

#include "ir/encoding.h"
#include "ir/text/literals.h"
#include "ir/text/tokens.h"

namespace headrace::ir {
namespace {

bool isUnary(const Expr& expr, std::string_view function) {
  return expr.kind == ExprKind::Call && expr.operands.size() == 1 && expr.function->name() == function;
}

bool isNotNullTest(const Expr& expr) {
  return isUnary(expr, "NOT") && expr.operands.front()->kind == ExprKind::IsNull;
}

const Infix* infixOf(const Expr& call) {
  const Infix* infix = std::ranges::find(kInfixes, call.function->name(), &Infix::function);
  return call.operands.size() == 2 && infix != std::end(kInfixes) ? infix : nullptr;
}

bool needsType(const Expr& expr) {
  return expr.kind == ExprKind::Call && !isUnary(expr, "CAST") &&
         evidentType(expr.function->name(), expr.operands) != expr.type.withNullable(true);
}

Precedence precedenceOf(const Expr& expr) {
  if (expr.kind == ExprKind::Or) return Precedence::Or;
  if (expr.kind == ExprKind::And) return Precedence::And;
  if (expr.kind == ExprKind::IsNull || isNotNullTest(expr)) return Precedence::Comparison;
  if (isUnary(expr, "NOT")) return Precedence::Not;
  const Infix* infix = expr.kind == ExprKind::Call ? infixOf(expr) : nullptr;
  return infix != nullptr ? infix->precedence : Precedence::Postfix;
}

}  // namespace

Printer& Printer::text(std::string_view text) {
  out_ += text;
  return *this;
}

Printer& Printer::integer(int64_t value) { return text(std::to_string(value)); }

Printer& Printer::name(std::string_view name) {
  return isWord(name) && !isReserved(name) ? text(name) : text(quote(name, '`'));
}

Printer& Printer::string(std::string_view value) { return text(quote(value, '\'')); }

void Printer::field(const Field& field) { name(field.name).text(": ").type(field.type); }

Printer& Printer::type(const Type& type) {
  if (!isNested(type.kind())) return text(type.toString());
  std::string opening = Type(type.kind()).toString();
  opening.pop_back();  // "ROW<>" leaves "ROW<"
  text(opening).separated(type.fields(), ", ", [&](const Field& member) {
    type.kind() == TypeKind::Row ? field(member) : void(this->type(member.type));
  });
  text(">");
  if (type.isStructured()) text(" of ").string(std::string(type.className()));
  return text(type.nullable() ? "" : " NOT NULL");
}

Printer& Printer::schema(const Schema& schema) {
  return list(schema, [&](const Field& column) { field(column); });
}

Printer& Printer::table(const Table& table) {
  int& number = tableNumbers_[&table];
  if (number == 0) number = ++tablesOfName_[table.name];
  text("@").name(table.name);
  return number == 1 ? *this : text("#").integer(number);
}

Printer& Printer::column(int index, const Scope& scope) {
  if (columns_ == Columns::AsNamed) return text(scope.schema()[index].name);
  const std::string& own = scope.schema()[index].name;
  return scope.find(own) ? name(own) : text("#").integer(index);
}

Printer& Printer::expr(const Expr& expr, const Scope& scope, const Type* hint) {
  operand(expr, Precedence::Or, scope, hint);
  return *this;
}

Printer& Printer::definitions(std::span<const std::string> names, const Exprs& values, const Scope& scope) {
  auto next = names.begin();
  return list(values, [&](const ExprPtr& value) {
    name(*next);
    if (value->kind != ExprKind::Column || scope.find(*next) != value->index) {
      text(" = ").operand(*value, tighter(Precedence::Comparison), scope);
    }
    ++next;
  });
}

void Printer::operands(const Expr& expr, const Scope& scope) {
  list(expr.operands, [&](const ExprPtr& each) { operand(*each, Precedence::Or, scope); });
}

void Printer::literal(const Expr& literal, const Type* hint) {
  if (isCollection(literal.type.kind()) && !isNullLiteral(literal)) {
    const Schema noColumns;
    size_t index = 0;
    type(literal.type.withNullable(true));
    list(decodeList(literal.type, std::get<std::string>(literal.value)), [&](const ExprPtr& item) {
      const Type own = itemType(literal.type, index++);
      operand(*item, Precedence::Or, Scope(noColumns), &own);
    });
    return;
  }
  const Spelling spelling = spell(literal);
  if (spelling.form == Spelling::Form::Tagged) {
    const Tag& tag = *std::ranges::find(kTags, spelling.tagged, &Tag::kind);
    text(tag.before).text(tag.kind == TypeKind::VarBinary ? "" : " ").string(spelling.text);
    if (!tag.after.empty()) text(" ").text(tag.after);
  } else if (spelling.form == Spelling::Form::String) {
    string(spelling.text);
  } else {
    text(spelling.text);
  }
  const Type own = literal.type.withNullable(true);
  if (evidentType(spelling, hint) != own) text("::").type(own);
}

void Printer::call(const Expr& call, const Scope& scope) {
  if (const Infix* infix = infixOf(call)) {
    const Expr& left = *call.operands[0];
    const Precedence right = tighter(infix->precedence);
    operand(left, infix->precedence == Precedence::Comparison ? right : infix->precedence, scope);
    text(" ").text(infix->symbol).text(" ").operand(*call.operands[1], right, scope, &left.type);
  } else if (isNotNullTest(call)) {
    operand(*call.operands[0]->operands[0], tighter(Precedence::Comparison), scope);
    text(" is not null");
  } else if (isUnary(call, "NOT")) {
    text("not ").operand(*call.operands[0], tighter(Precedence::Comparison), scope);
  } else if (isUnary(call, "CAST")) {
    text("CAST(").expr(*call.operands[0], scope).text(" AS ").type(call.type.withNullable(true)).text(")");
  } else {
    (isUnary(call, "-") ? text("-") : name(call.function->name())).operands(call, scope);
  }
}

void Printer::caseBranches(const Exprs& operands, const Scope& scope) {
  for (size_t i = 0; i + 1 < operands.size(); i += 2) {
    text(" when ").expr(*operands[i], scope).text(" then ").expr(*operands[i + 1], scope);
  }
  text(" else ").expr(*operands.back(), scope);
}

void Printer::operand(const Expr& expr, Precedence needed, const Scope& scope, const Type* hint) {
  const bool typed = needsType(expr);
  const Precedence own = precedenceOf(expr);
  const bool enclosed = own < (typed ? Precedence::Postfix : needed);
  if (enclosed) text("(");
  switch (expr.kind) {
    case ExprKind::Column: column(expr.index, scope); break;
    case ExprKind::Literal: literal(expr, hint); break;
    case ExprKind::Call: call(expr, scope); break;
    case ExprKind::Field:
      operand(*expr.operands[0], Precedence::Postfix, scope);
      text(".").column(expr.index, scope.fieldsOf(expr.operands[0]->type));
      break;
    case ExprKind::MakeRow:
      text("row").definitions(fieldNames(expr.type.fields()), expr.operands, scope);
      if (expr.type.isStructured()) text(" of ").string(std::string(expr.type.className()));
      break;
    case ExprKind::And:
    case ExprKind::Or:
      separated(expr.operands, expr.kind == ExprKind::And ? " and " : " or ",
                [&](const ExprPtr& each) { operand(*each, tighter(own), scope); });
      break;
    case ExprKind::Case:
      text("case").caseBranches(expr.operands, scope);
      text(" end");
      break;
    case ExprKind::Coalesce: text("coalesce").operands(expr, scope); break;
    case ExprKind::IsNull:
      operand(*expr.operands[0], tighter(own), scope);
      text(" is null");
      break;
    case ExprKind::Try: text("try").operands(expr, scope); break;
  }
  if (enclosed) text(")");
  if (typed) text("::").type(expr.type.withNullable(true));
}

}  // namespace headrace::ir
