#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/ast/ast.h"
#include "frontend/sql/lexer.h"

namespace headrace::frontend::sql {

/// The parser's place in a script. A phrase is one or more keywords or symbols with spaces between them:
/// "GROUP BY", "TABLE (". Each keyword that `accept` looks for in vain is remembered until the next token,
/// so a syntax error can suggest one without the grammar listing them again.
class Tokens {
 public:
  explicit Tokens(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  const Token& peek(size_t ahead = 0) const;
  const Token& next();
  const ir::Location& here() const { return peek().location; }
  bool atEnd() const { return peek().kind == TokenKind::End; }

  bool at(std::string_view phrase, size_t ahead = 0) const { return match(phrase, ahead) > 0; }
  bool atAny(std::initializer_list<std::string_view> phrases, size_t ahead = 0) const;
  bool accept(std::string_view phrase);
  void expect(std::string_view phrase);
  /// Takes the ',' before another item of a list and says so, or else the symbol that closes the list.
  bool continuesUntil(std::string_view closing);

  /// Throws "expected <expected>, found ...", with whatever advice fits.
  [[noreturn]] void fail(std::string_view expected) const;
  /// Throws "<what> is not supported yet" if one of the phrases is next.
  void refuse(std::initializer_list<std::string_view> phrases, std::string_view what);
  /// The same, where each phrase names itself.
  void refuse(std::initializer_list<std::string_view> phrases);

  bool atIdentifier(size_t ahead = 0) const;
  ast::Identifier identifier(std::string_view expected);
  /// Where no keyword could stand, as after a dot, any word is a name.
  ast::Identifier anyIdentifier(std::string_view expected);
  ast::Name name(std::string_view expected);
  /// `(a, b)`, or nothing when no parenthesis is next.
  ast::Identifiers optionalColumnList();
  /// `AS name`, or a bare name that is not the start of some clause.
  std::optional<ast::Identifier> optionalAlias();

  /// Held by each rule that can reach itself, to bound the recursion.
  class Nested {
   public:
    explicit Nested(Tokens& tokens) : depth_(tokens.depth_) { ast::checkNesting(++depth_, tokens.here()); }
    Nested(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    int& depth_;
  };

 private:
  /// How many tokens the phrase takes, or 0 if it is not there.
  size_t match(std::string_view phrase, size_t ahead) const;
  std::optional<std::string> intendedKeyword(const Token& token) const;

  std::vector<Token> tokens_;
  size_t position_ = 0;
  int depth_ = 0;
  std::vector<std::string_view> missed_;
  bool afterBareAlias_ = false;
};

}  // namespace headrace::frontend::sql
