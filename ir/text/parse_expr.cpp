#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/encoding.h"
#include "ir/text/calls.h"
#include "ir/text/literals.h"
#include "ir/text/parser.h"

namespace headrace::ir {
namespace {

/// An expression, or a call that waits for the `::TYPE` which may follow it.
struct Term {
  ExprPtr expr;
  std::string_view function;
  Exprs operands;
  const Token* token = nullptr;
};

ExprPtr resolve(Term call, std::optional<Type> type) {
  if (!type) type = evidentType(call.function, call.operands);
  std::vector<TypeKind> kinds;
  for (const ExprPtr& operand : call.operands) kinds.push_back(operand->type.kind());
  // The kinds do not tell overloads with different keywords apart.
  std::vector<const Function*> candidates = overloadsOf(call.function);
  if (const Function* best = type ? findOverload(call.function, kinds, type->kind()) : nullptr)
    candidates.insert(candidates.begin(), best);
  for (const Function* function : candidates) {
    if (type && function->gives(type->kind()) && acceptsOperands(*function, call.operands)) {
      return makeCall(*function, std::move(call.operands), *type, call.token->location);
    }
  }
  std::string types;
  for (const ExprPtr& operand : call.operands) {
    types += (types.empty() ? "" : ", ") + operand->type.withNullable(true).toString();
  }
  throw Diagnostic(call.token->location, fmt::format("no function '{}' takes ({}){}", call.function, types,
                                                     type ? " and gives " + type->toString() : ""));
}

ExprPtr finish(Term term) { return term.expr ? term.expr : resolve(std::move(term), std::nullopt); }

Term callOf(std::string_view function, Exprs operands, const Token& token) {
  return {.function = function, .operands = std::move(operands), .token = &token};
}

class ExprParser {
 public:
  ExprParser(Parser& in, const Scope& scope) : in_(in), scope_(scope) {}

  ExprPtr expr(Precedence loosest = Precedence::Or, const Type* hint = nullptr) {
    return finish(term(loosest, hint));
  }

 private:
  Term term(Precedence loosest, const Type* hint) {
    const Parser::Nesting nesting(in_);
    Term left = loosest <= Precedence::Not && in_.at("not") ? negation() : postfix(primary(hint));
    while (extend(left, loosest)) {
    }
    return left;
  }

  Term negation() {
    const Token& token = in_.take();
    return callOf("NOT", {expr(Precedence::Not)}, token);
  }

  /// Makes `left` the first operand of the operator that comes next, if that binds tightly enough.
  bool extend(Term& left, Precedence loosest) {
    const Token& token = in_.peek();
    const Infix* infix =
        std::ranges::find_if(kInfixes, [&](const Infix& each) { return in_.at(each.symbol); });
    if (infix != std::end(kInfixes) && loosest <= infix->precedence) {
      in_.take();
      const ExprPtr first = finish(std::move(left));
      left = callOf(infix->function, {first, expr(tighter(infix->precedence), &first->type)}, token);
    } else if (loosest <= Precedence::Comparison && in_.accept("is")) {
      const bool negated = in_.accept("not");
      in_.expect("null");
      left = {.expr = makeIsNull(finish(std::move(left)), token.location)};
      if (negated) left = callOf("NOT", {left.expr}, token);
    } else if (loosest <= Precedence::And && in_.at("and")) {
      left = {.expr = makeAnd(chain(std::move(left), Precedence::And), token.location)};
    } else if (loosest <= Precedence::Or && in_.at("or")) {
      left = {.expr = makeOr(chain(std::move(left), Precedence::Or), token.location)};
    } else {
      return false;
    }
    return true;
  }

  Exprs chain(Term first, Precedence precedence) {
    const std::string& word = in_.peek().text;
    Exprs operands{finish(std::move(first))};
    while (in_.accept(word)) operands.push_back(expr(tighter(precedence)));
    return operands;
  }

  Term postfix(Term term) {
    if (!term.expr && in_.accept("::")) term = {.expr = resolve(std::move(term), in_.type())};
    while (in_.accept(".")) {
      const ExprPtr row = finish(std::move(term));
      if (row->type.kind() != TypeKind::Row) in_.fail("only a ROW has fields");
      const Location& location = in_.location();
      term = {.expr = makeField(row, in_.column(scope_.fieldsOf(row->type)), location)};
    }
    return term;
  }

  Term primary(const Type* hint) {
    const Token& token = in_.peek();
    if (in_.accept("(")) {
      Term inner = term(Precedence::Or, hint);
      in_.expect(")");
      return inner;
    }
    if (ExprPtr value = literal(hint)) return {.expr = std::move(value)};
    if (in_.at("<", 1) && (in_.at("ARRAY") || in_.at("MAP") || in_.at("MULTISET")))
      return {.expr = collection()};
    if (in_.accept("case")) return {.expr = makeCase(caseBranches(), token.location)};
    if (in_.at("(", 1)) return application();
    if (token.kind != Token::Kind::Word && token.kind != Token::Kind::QuotedName && !in_.at("#")) {
      in_.fail("expected an expression");
    }
    return {.expr = makeColumn(scope_.schema(), in_.column(scope_), token.location)};
  }

  /// `ARRAY<INT>(1, 2)` or `MAP<STRING, INT>('a', 1)`.
  ExprPtr collection() {
    const Location& location = in_.location();
    const Type type = in_.type();
    Exprs items;
    in_.list([&] {
      const Type wanted = itemType(type, items.size());
      items.push_back(expr(Precedence::Or, &wanted));
      if (!isConstant(*items.back()) || !mergeTypes(wanted, items.back()->type)) {
        throw Diagnostic(items.back()->location,
                         fmt::format("this is not a value of type {}", wanted.toString()));
      }
    });
    if (type.kind() != TypeKind::Array && items.size() % 2 != 0)
      throw Diagnostic(location, "the last key has no value");
    return makeLiteral(type, encodeList(items), location);
  }

  Exprs caseBranches() {
    Exprs operands;
    while (in_.accept("when")) {
      operands.push_back(expr());
      in_.expect("then");
      operands.push_back(expr());
    }
    in_.expect("else");
    operands.push_back(expr());
    in_.expect("end");
    return operands;
  }

  /// A word, then parentheses.
  Term application() {
    const Token& token = in_.peek();
    if (in_.accept("row")) {
      std::vector<std::string> names;
      Exprs fields = in_.definitions(scope_, names);
      return {.expr =
                  makeRow(std::move(fields), names, token.location, in_.accept("of") ? in_.string() : "")};
    }
    in_.take();
    Exprs operands;
    std::optional<Type> type;
    in_.list([&] {
      operands.push_back(expr());
      if (token.text == "CAST" && in_.accept("AS")) type = in_.type();
    });
    if (token.text == "coalesce" && !operands.empty())
      return {.expr = makeCoalesce(std::move(operands), token.location)};
    if (token.text == "try") {
      if (operands.size() != 1 || operands[0]->kind != ExprKind::Call)
        throw Diagnostic(token.location, "try takes one call");
      return {.expr = makeTry(operands[0], token.location)};
    }
    Term call = callOf(token.text, std::move(operands), token);
    return type ? Term{.expr = resolve(std::move(call), type)} : call;
  }

  std::optional<Spelling> spelling() {
    using Form = Spelling::Form;
    if (in_.accept("null")) return Spelling{Form::Null, "null"};
    if (in_.at("true") || in_.at("false")) return Spelling{Form::Boolean, in_.take().text};
    if (in_.peek().kind == Token::Kind::String) return Spelling{Form::String, in_.take().text};
    if (in_.peek().kind == Token::Kind::Number) return Spelling{Form::Number, in_.take().text};
    if (in_.peek(1).kind == Token::Kind::Number && in_.accept("-"))
      return Spelling{Form::Number, "-" + in_.take().text};
    if (in_.peek(1).kind != Token::Kind::String) return std::nullopt;
    for (const Tag& tag : kTags) {
      if ((tag.after.empty() || in_.at(tag.after, 2)) && in_.accept(tag.before)) {
        Spelling tagged{Form::Tagged, in_.string(), tag.kind};
        if (!tag.after.empty()) in_.take();
        return tagged;
      }
    }
    return std::nullopt;
  }

  /// Null when something else comes next.
  ExprPtr literal(const Type* hint) {
    const Location& location = in_.location();
    const std::optional<Spelling> written = spelling();
    if (!written) return nullptr;
    const Type type = in_.accept("::") ? in_.type() : evidentType(*written, hint);
    std::optional<Constant> value = readConstant(*written, type);
    if (!value) throw Diagnostic(location, fmt::format("this is not a value of type {}", type.toString()));
    return makeLiteral(type, *std::move(value), location);
  }

  Parser& in_;
  const Scope& scope_;
};

}  // namespace

ExprPtr Parser::expr(const Scope& scope, const Type* hint) {
  return ExprParser(*this, scope).expr(Precedence::Or, hint);
}

}  // namespace headrace::ir
