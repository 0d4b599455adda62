#include "frontend/sql/tokens.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/suggest.h"

namespace headrace::frontend::sql {
namespace {

// Flink reserves hundreds of words. These are the few that would be ambiguous as names.
constexpr std::string_view kReserved[] = {
    "ALL",   "AND",  "AS",    "BETWEEN", "BY",     "CASE", "DISTINCT", "ELSE",      "EXCEPT",
    "FALSE", "FOR",  "FROM",  "GROUP",   "HAVING", "IN",   "INTO",     "INTERSECT", "IS",
    "JOIN",  "LIKE", "NOT",   "NULL",    "ON",     "OR",   "ORDER",    "SELECT",    "TABLE",
    "THEN",  "TRUE", "UNION", "UNKNOWN", "VALUES", "WHEN", "WHERE",    "WITH"};

// These may be names, but not aliases without AS, since they can go on from where an alias may stand.
constexpr std::string_view kContinuations[] = {
    "CROSS",           "END",         "FETCH",   "FULL",   "INNER", "LEFT",  "LIMIT",
    "MATCH_RECOGNIZE", "MINUS",       "NATURAL", "OFFSET", "OUTER", "PIVOT", "QUALIFY",
    "RIGHT",           "TABLESAMPLE", "UNPIVOT", "USING",  "WINDOW"};

constexpr std::string_view kStatementStarts[] = {"CREATE", "DROP", "EXECUTE", "INSERT", "SELECT", "SET"};

bool isAmong(const Token& token, std::span<const std::string_view> words) {
  return token.kind == TokenKind::Word && std::ranges::find(words, token.value) != words.end();
}

std::string_view firstWord(std::string_view phrase) { return phrase.substr(0, phrase.find(' ')); }

std::string describe(const Token& token) {
  switch (token.kind) {
    case TokenKind::End: return "the end of the script";
    case TokenKind::Word:
    case TokenKind::Number: return fmt::format("'{}'", token.text);
    case TokenKind::QuotedName: return fmt::format("`{}`", token.value);
    case TokenKind::DoubleQuoted: return "double quotes";
    case TokenKind::Symbol: break;
    default: return "a string";  // which could be a password
  }
  if (absl::ascii_isgraph(token.text.front())) return fmt::format("'{}'", token.text);
  int32_t code = 0;
  utf8proc_iterate(reinterpret_cast<const uint8_t*>(token.text.data()), std::ssize(token.text), &code);
  return fmt::format("the character U+{:04X}", code);
}

}  // namespace

const Token& Tokens::peek(size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::next() {
  const Token& token = peek();
  ++position_;
  missed_.clear();
  afterBareAlias_ = false;
  return token;
}

size_t Tokens::match(std::string_view phrase, size_t ahead) const {
  for (size_t count = 1;; ++count) {
    const Token& token = peek(ahead + count - 1);
    const std::string_view word = firstWord(phrase);
    if ((token.kind != TokenKind::Word && token.kind != TokenKind::Symbol) || token.value != word) return 0;
    if (word.size() == phrase.size()) return count;
    phrase.remove_prefix(word.size() + 1);
  }
}

bool Tokens::atAny(std::initializer_list<std::string_view> phrases, size_t ahead) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return at(phrase, ahead); });
}

bool Tokens::accept(std::string_view phrase) {
  const size_t count = match(phrase, 0);
  if (count == 0 && absl::ascii_isalpha(phrase.front())) missed_.push_back(firstWord(phrase));
  for (size_t i = 0; i < count; ++i) next();
  return count > 0;
}

void Tokens::expect(std::string_view phrase) {
  const std::string_view word = firstWord(phrase);
  if (!accept(word))
    fail(absl::ascii_isalpha(word.front()) ? std::string(phrase) : fmt::format("'{}'", word));
  if (word.size() < phrase.size()) expect(phrase.substr(word.size() + 1));
}

bool Tokens::continuesUntil(std::string_view closing) {
  if (accept(",")) return true;
  if (!accept(closing)) fail(fmt::format("',' or '{}'", closing));
  return false;
}

std::optional<std::string> Tokens::intendedKeyword(const Token& token) const {
  if (token.kind != TokenKind::Word || isAmong(token, kReserved)) return std::nullopt;
  std::vector<std::string> keywords(missed_.begin(), missed_.end());
  std::erase(keywords, token.value);
  return closestName(token.value, keywords);
}

void Tokens::fail(std::string_view expected) const {
  const Token* found = &peek();
  if (found->kind == TokenKind::Hint) ir::notSupportedYet(found->location, "a hint in this place");
  // In `FROM t WHER id > 1` the misspelt word passed for an alias, and the parser stops one token later.
  if (afterBareAlias_ && intendedKeyword(tokens_[position_ - 1])) found = &tokens_[position_ - 1];

  std::string advice;
  if (const std::optional<std::string> keyword = intendedKeyword(*found)) {
    advice = fmt::format("; did you mean {}?", *keyword);
  } else if (found->kind == TokenKind::DoubleQuoted) {
    advice = "; write text in 'single quotes' and a name in `backticks`";
  } else if (isAmong(*found, kStatementStarts) && expected.starts_with("';'")) {
    advice = "; is the ';' before it missing?";
  } else if (isAmong(*found, kReserved) && expected.ends_with(" name")) {
    advice = fmt::format("; to use this keyword as a name, write `{}`", found->text);
  }
  throw ir::Diagnostic(found->location,
                       fmt::format("expected {}, found {}{}", expected, describe(*found), advice));
}

void Tokens::refuse(std::initializer_list<std::string_view> phrases, std::string_view what) {
  const ir::Location& location = here();
  for (const std::string_view phrase : phrases) {
    if (accept(phrase)) ir::notSupportedYet(location, std::string(what));
  }
}

void Tokens::refuse(std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases) refuse({phrase}, phrase.substr(0, phrase.find(" (")));
}

bool Tokens::atIdentifier(size_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind == TokenKind::QuotedName || (token.kind == TokenKind::Word && !isAmong(token, kReserved));
}

ast::Identifier Tokens::identifier(std::string_view expected) {
  if (!atIdentifier()) fail(expected);
  return anyIdentifier(expected);
}

ast::Identifier Tokens::anyIdentifier(std::string_view expected) {
  const Token& token = peek();
  if (token.kind != TokenKind::Word && token.kind != TokenKind::QuotedName) fail(expected);
  if (token.value.empty()) throw ir::Diagnostic(token.location, "a name cannot be empty");
  next();
  return {token.kind == TokenKind::Word ? std::string(token.text) : token.value, token.location};
}

ast::Name Tokens::name(std::string_view expected) {
  ast::Name parts = {identifier(expected)};
  while (!at(". *") && accept(".")) parts.push_back(anyIdentifier("a name"));
  return parts;
}

ast::Identifiers Tokens::optionalColumnList() {
  ast::Identifiers columns;
  if (!accept("(")) return columns;
  do {
    columns.push_back(identifier("a column name"));
  } while (continuesUntil(")"));
  return columns;
}

std::optional<ast::Identifier> Tokens::optionalAlias() {
  if (accept("AS")) return identifier("an alias name");
  if (!atIdentifier() || isAmong(peek(), kContinuations) || isAmong(peek(), kStatementStarts))
    return std::nullopt;
  // 0x1F and 10L are mistakes, not numbers with aliases.
  const Token& before = tokens_[position_ - 1];
  if (before.kind == TokenKind::Number && before.text.end() == peek().text.begin()) return std::nullopt;
  std::vector<std::string_view> missed = std::move(missed_);
  ast::Identifier alias = anyIdentifier("an alias name");
  missed_ = std::move(missed);
  afterBareAlias_ = true;
  return alias;
}

}  // namespace headrace::frontend::sql
