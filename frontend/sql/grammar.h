#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "frontend/ast/ast.h"
#include "frontend/sql/tokens.h"

// The rules that the parser's files share. One whose name begins with "accept" gives null, and takes
// nothing, when its construct is not next.
namespace headrace::frontend::sql {

// literals.cpp
ast::ExprPtr acceptLiteral(Tokens& tokens);
bool atString(const Tokens& tokens, size_t ahead = 0);
std::string parseString(Tokens& tokens, std::string_view expected);
int64_t parseWholeNumber(Tokens& tokens, std::string_view what, int64_t least, int64_t most);

// intervals.cpp
ast::ExprPtr acceptInterval(Tokens& tokens);
bool atIntervalUnit(const Tokens& tokens, size_t ahead = 0);
/// What follows AS in a CAST to an interval of one unit, which a number then counts.
ast::ExprPtr acceptCastToInterval(Tokens& tokens, const ast::ExprPtr& value, const ir::Location& location);
/// The type of an interval, after the word INTERVAL: `DAY(3) TO SECOND`.
ir::Type parseIntervalType(Tokens& tokens);

// temporal_calls.cpp
/// A call with a syntax of its own, from the opening parenthesis on. `name` is in upper case.
ast::ExprPtr acceptTemporalCall(Tokens& tokens, const std::string& name, const ir::Location& location);
/// The `TO DAY` of FLOOR and CEIL, as a second argument.
ast::ExprPtr acceptRoundingUnit(Tokens& tokens);
/// OVERLAPS, after its left side.
ast::ExprPtr acceptTemporalOperator(Tokens& tokens, const ast::ExprPtr& left);
/// The unit in `(a - b) DAY`, after the parentheses.
ast::ExprPtr acceptDifferenceUnit(Tokens& tokens, const ast::ExprPtr& value);

// json_calls.cpp
/// Like acceptTemporalCall.
ast::ExprPtr acceptJsonCall(Tokens& tokens, const std::string& name, const ir::Location& location);
/// What follows IS [NOT] in `IS JSON OBJECT`. The caller negates it.
ast::ExprPtr acceptJsonTest(Tokens& tokens, const ast::ExprPtr& value, const ir::Location& location);

// types.cpp
ir::Type parseType(Tokens& tokens);

// expressions.cpp
ast::ExprPtr parseExpression(Tokens& tokens);
/// An expression that ends before any comparison, IN or logical operator.
ast::ExprPtr parseArithmetic(Tokens& tokens);
/// `(a, b)`.
ast::Exprs parseExpressionList(Tokens& tokens);

// calls.cpp
/// What follows a function's name, from the opening parenthesis on.
ast::ExprPtr parseCall(Tokens& tokens, const ast::Name& function);

// queries.cpp
/// Whether a query is next, perhaps inside parentheses.
bool atQuery(const Tokens& tokens);
ast::QueryPtr parseQuery(Tokens& tokens);
ast::QueryPtr parseParenthesizedQuery(Tokens& tokens);
std::vector<ast::OrderItem> optionalOrder(Tokens& tokens);
/// After OVER, or after AS in a WINDOW clause.
ast::Window parseWindow(Tokens& tokens);

// sources.cpp
/// After FROM.
bool atWindowTable(const Tokens& tokens);
ast::QueryPtr parseWindowTable(Tokens& tokens);
ast::QueryPtr parseFromClause(Tokens& tokens);
ast::QueryPtr parseTableName(Tokens& tokens);

// patterns.cpp
/// MATCH_RECOGNIZE (...), after its input.
ast::QueryPtr acceptMatch(Tokens& tokens, const ast::QueryPtr& input);

// hints.cpp
std::vector<ast::Hint> optionalHints(Tokens& tokens);
/// The OPTIONS after a table's name.
std::map<std::string, ir::Option> optionalTableHints(Tokens& tokens);

// grouping.cpp
/// After GROUP BY.
void parseGroupBy(Tokens& tokens, ast::Select& select);

// definitions.cpp, after the word CREATE or DROP
ast::Statement::Form parseCreate(Tokens& tokens);
ast::Drop parseDrop(Tokens& tokens);
/// A column, the primary key or the watermark.
void parseTableElement(Tokens& tokens, ast::CreateTable& table);
std::map<std::string, ir::Option> parseOptions(Tokens& tokens);

// alterations.cpp
/// After ALTER TABLE.
ast::AlterTable parseAlterTable(Tokens& tokens);
std::optional<ast::Like> acceptLike(Tokens& tokens);

}  // namespace headrace::frontend::sql
