#include <utility>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

void skipComment(Tokens& tokens) {
  if (tokens.accept("COMMENT")) parseString(tokens, "a comment in single quotes");
}

/// A key on `column`, or on the list of columns that follows when there is none.
bool acceptPrimaryKey(Tokens& tokens, ast::CreateTable& table, const ast::Identifier* column) {
  // A column may be called `constraint` or `primary`.
  if (tokens.atAny({"PRIMARY", "UNIQUE"}, 2) && tokens.accept("CONSTRAINT"))
    table.keyName = tokens.identifier("a constraint name");
  tokens.refuse({column != nullptr ? "UNIQUE" : "UNIQUE ("}, "a UNIQUE constraint");
  const ir::Location& location = tokens.here();
  if (!tokens.accept("PRIMARY KEY")) return false;
  if (!table.primaryKey.empty()) throw ir::Diagnostic(location, "a table can have only one PRIMARY KEY");
  table.primaryKey = column != nullptr ? ast::Identifiers{*column} : tokens.optionalColumnList();
  if (table.primaryKey.empty()) tokens.fail("'('");
  tokens.expect("NOT ENFORCED");
  return true;
}

bool acceptWatermark(Tokens& tokens, ast::CreateTable& table) {
  const ir::Location& location = tokens.here();
  if (!tokens.at("FOR", 1)) return false;
  tokens.expect("WATERMARK FOR");
  if (table.watermark) throw ir::Diagnostic(location, "a table can have only one WATERMARK");
  ast::Name column = tokens.name("a column name");
  tokens.expect("AS");
  table.watermark = {std::move(column), parseExpression(tokens)};
  return true;
}

std::optional<ast::Metadata> acceptMetadata(Tokens& tokens, const ast::Identifier& column) {
  if (!tokens.accept("METADATA")) return std::nullopt;
  ast::Metadata metadata{.key = column};
  if (tokens.accept("FROM")) {
    metadata.key.location = tokens.here();
    metadata.key.text = parseString(tokens, "a metadata key in single quotes");
  }
  metadata.isVirtual = tokens.accept("VIRTUAL");
  return metadata;
}

void parseColumn(Tokens& tokens, ast::CreateTable& table) {
  ast::ColumnDefinition column{.name = tokens.identifier("a column name"), .type = ir::Type()};
  if (tokens.accept("AS")) {
    column.computed = parseExpression(tokens);
  } else {
    column.type = parseType(tokens);
    column.metadata = acceptMetadata(tokens, column.name);
    acceptPrimaryKey(tokens, table, &column.name);
  }
  skipComment(tokens);
  table.columns.push_back(std::move(column));
}

ast::CreateTable parseCreateTable(Tokens& tokens, ast::Target target) {
  constexpr const char* kColumnsAndQuery = "a list of columns in CREATE TABLE AS";
  ast::CreateTable table{.target = std::move(target)};
  const ir::Location& list = tokens.here();
  const bool hasList = tokens.accept("(");
  if (hasList) {
    // Bare names are right only before AS, where they put the query's columns in order.
    size_t ahead = 1;
    while (tokens.at(",", ahead)) ahead += 2;
    if (tokens.at(")", ahead)) {
      while (!tokens.atAny({";", "AS"}, ahead) && tokens.peek(ahead).kind != TokenKind::End) ++ahead;
      if (tokens.at("AS", ahead)) ir::notSupportedYet(list, kColumnsAndQuery);
    }
    do {
      parseTableElement(tokens, table);
    } while (tokens.continuesUntil(")"));
  }
  skipComment(tokens);
  tokens.refuse({"DISTRIBUTED"});
  if (tokens.accept("PARTITIONED BY")) {
    if (!tokens.at("(")) tokens.fail("'('");
    table.partitionKeys = tokens.optionalColumnList();
  }
  if (tokens.accept("WITH")) table.options = parseOptions(tokens);
  table.like = acceptLike(tokens);
  if (table.like) return table;
  if (tokens.accept("AS")) {
    if (hasList) ir::notSupportedYet(list, kColumnsAndQuery);
    table.query = parseQuery(tokens);
  } else if (!hasList) {
    tokens.fail("a list of columns, or AS and a query");
  }
  return table;
}

ast::CreateView parseCreateView(Tokens& tokens, ast::Target target) {
  ast::CreateView view{.target = std::move(target), .columns = tokens.optionalColumnList()};
  skipComment(tokens);
  tokens.expect("AS");
  view.query = parseQuery(tokens);
  return view;
}

struct Heading {
  ast::Target target;
  bool view;
};

/// FUNCTION [IF NOT EXISTS] name AS 'class' [LANGUAGE ...]. Without a language it is Java.
[[noreturn]] void refuseFunction(Tokens& tokens) {
  const ir::Location start = tokens.next().location;
  tokens.accept("IF NOT EXISTS");
  const ast::Name name = tokens.name("a function name");
  tokens.expect("AS");
  const Token& implementation = tokens.next();
  if (tokens.at("LANGUAGE") && !tokens.atAny({"JAVA", "SCALA"}, 1))
    ir::notSupportedYet(start, "CREATE FUNCTION");
  throw ir::Diagnostic(implementation.location, "function '" + name.back().text + "' is the Java class " +
                                                    implementation.value + ", and Headrace runs no Java");
}

/// [TEMPORARY] (TABLE | VIEW) [IF [NOT] EXISTS] name.
Heading parseHeading(Tokens& tokens, const std::string& verb, std::string_view condition) {
  Heading heading{};
  heading.target.temporary = tokens.accept("TEMPORARY");
  tokens.accept("SYSTEM");
  if (verb == "CREATE" && tokens.at("FUNCTION")) refuseFunction(tokens);
  tokens.refuse({"FUNCTION", "DATABASE", "CATALOG", "MODEL"}, verb + " " + tokens.peek().value);
  tokens.refuse({"MATERIALIZED TABLE"}, "a materialized table");
  heading.view = tokens.accept("VIEW");
  if (!heading.view && !tokens.accept("TABLE")) tokens.fail("TABLE or VIEW");
  heading.target.lenient = tokens.accept("IF");
  if (heading.target.lenient) tokens.expect(condition);
  heading.target.name = tokens.name(heading.view ? "a view name" : "a table name");
  return heading;
}

}  // namespace

void parseTableElement(Tokens& tokens, ast::CreateTable& table) {
  if (!acceptWatermark(tokens, table) && !acceptPrimaryKey(tokens, table, nullptr))
    parseColumn(tokens, table);
}

std::map<std::string, ir::Option> parseOptions(Tokens& tokens) {
  std::map<std::string, ir::Option> options;
  tokens.expect("(");
  if (tokens.accept(")")) return options;
  do {
    ir::Option option{.keyLocation = tokens.here()};
    std::string key = parseString(tokens, "an option's key in single quotes");
    tokens.expect("=");
    option.valueLocation = tokens.here();
    option.value = parseString(tokens, "an option's value in single quotes");
    options[std::move(key)] = std::move(option);
  } while (tokens.continuesUntil(")"));
  return options;
}

ast::Statement::Form parseCreate(Tokens& tokens) {
  tokens.refuse({"OR REPLACE", "OR ALTER"}, "CREATE OR " + tokens.peek(1).value);
  Heading heading = parseHeading(tokens, "CREATE", "NOT EXISTS");
  if (heading.view) return parseCreateView(tokens, std::move(heading.target));
  return parseCreateTable(tokens, std::move(heading.target));
}

ast::Drop parseDrop(Tokens& tokens) {
  Heading heading = parseHeading(tokens, "DROP", "EXISTS");
  return {std::move(heading.target), heading.view};
}

}  // namespace headrace::frontend::sql
