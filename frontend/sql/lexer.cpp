#include "frontend/sql/lexer.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

namespace headrace::frontend::sql {
namespace {

constexpr std::string_view kTwoCharacterSymbols[] = {"<=", ">=", "<>", "!=", "||", "=>"};

struct StringPrefix {
  std::string_view text;
  TokenKind kind;
};
constexpr StringPrefix kStringPrefixes[] = {{"X", TokenKind::Bytes},         {"E", TokenKind::EscapedString},
                                            {"N", TokenKind::String},        {"_UTF8", TokenKind::String},
                                            {"_UTF16", TokenKind::String},   {"_LATIN1", TokenKind::String},
                                            {"U&", TokenKind::UnicodeString}};

bool isWordCharacter(int32_t character) {
  if (character < 0x80) return absl::ascii_isalnum(character) || character == '_' || character == '$';
  const utf8proc_category_t category = utf8proc_category(character);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;  // letters, marks, numbers
}

class Lexer {
 public:
  explicit Lexer(std::shared_ptr<const ir::SourceFile> file) : file_(std::move(file)), text_(file_->text) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    // The end is shown just after the last token, not on some blank line below it.
    ir::Location end = here();
    while (skipSpaceAndComments()) {
      const size_t start = offset_;
      Token token{.location = here()};
      scan(token);
      token.text = text_.substr(start, offset_ - start);
      token.location.length = static_cast<uint32_t>(token.text.size());
      tokens.push_back(std::move(token));
      end = here();
    }
    tokens.push_back({.kind = TokenKind::End, .location = end});
    return tokens;
  }

 private:
  struct Character {
    int32_t code;
    size_t bytes;
  };

  ir::Location here() const { return {file_, line_, static_cast<uint32_t>(offset_ - lineStart_ + 1)}; }
  bool atEnd() const { return offset_ >= text_.size(); }
  char peek(size_t ahead = 0) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }
  bool at(std::string_view text) const { return text_.substr(offset_).starts_with(text); }

  Character decode() const {
    int32_t code = 0;
    const auto* bytes = reinterpret_cast<const uint8_t*>(text_.data() + offset_);
    const utf8proc_ssize_t size =
        utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text_.size() - offset_), &code);
    if (size < 0) {
      throw ir::Diagnostic(here(),
                           fmt::format("the byte 0x{:02X} is not UTF-8; save the script as UTF-8", *bytes));
    }
    return {code, static_cast<size_t>(size)};
  }

  /// Steps over one character and gives it. Every byte of the script passes through here.
  std::string_view advance() {
    const std::string_view character = text_.substr(offset_, decode().bytes);
    offset_ += character.size();
    if (character == "\n") {
      ++line_;
      lineStart_ = offset_;
    }
    return character;
  }

  /// The slashes of a URL, which SET takes without quotes, start none.
  bool atLineComment() const {
    const std::string_view before = text_.substr(0, offset_);
    return at("--") || (at("//") && !before.ends_with(':') && !before.ends_with(":/"));
  }

  /// Says whether a token follows.
  bool skipSpaceAndComments() {
    while (!atEnd()) {
      if (absl::ascii_isspace(peek())) {
        advance();
      } else if (atLineComment()) {
        while (!atEnd() && peek() != '\n' && peek() != '\r') advance();
      } else if (at("/*") && !at("/*+")) {
        skipBlockComment();
      } else {
        return true;
      }
    }
    return false;
  }

  void skipBlockComment() {
    const ir::Location start = here();
    offset_ += 2;
    while (!at("*/")) {
      if (atEnd()) throw ir::Diagnostic(start, "this comment has no closing */");
      advance();
    }
    offset_ += 2;
  }

  void scan(Token& token) {
    if (absl::ascii_isdigit(peek()) || (peek() == '.' && absl::ascii_isdigit(peek(1)))) {
      scanNumber(token);
    } else if (peek() == '\'') {
      scanQuoted(token, TokenKind::String);
    } else if (peek() == '`') {
      scanQuoted(token, TokenKind::QuotedName);
    } else if (peek() == '"') {
      scanQuoted(token, TokenKind::DoubleQuoted);
    } else if (at("/*+")) {
      token.kind = TokenKind::Hint;
      offset_ += 3;
    } else if (isWordCharacter(decode().code)) {
      scanWord(token);
    } else {
      scanSymbol(token);
    }
  }

  void skipDigits() {
    while (absl::ascii_isdigit(peek())) advance();
  }

  void scanNumber(Token& token) {
    token.kind = TokenKind::Number;
    skipDigits();
    if (peek() == '.') advance();
    skipDigits();
    const size_t marks = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if (absl::ascii_toupper(peek()) == 'E' && absl::ascii_isdigit(peek(marks))) {
      offset_ += marks;
      skipDigits();
    }
  }

  void scanWord(Token& token) {
    token.kind = TokenKind::Word;
    while (!atEnd() && isWordCharacter(decode().code)) token.value += advance();
    absl::AsciiStrToUpper(&token.value);
    if (token.value == "U" && at("&'")) token.value += advance();
    if (peek() != '\'') return;
    const auto* prefix = std::ranges::find(kStringPrefixes, token.value, &StringPrefix::text);
    if (prefix != std::end(kStringPrefixes)) scanQuoted(token, prefix->kind);
  }

  void scanQuoted(Token& token, TokenKind kind) {
    token.kind = kind;
    token.value.clear();
    const std::string_view quote = advance();
    while (!atEnd()) {
      const std::string_view character = advance();
      if (character == quote) {
        if (!at(quote)) return;
        advance();
      }
      token.value += character;
      if (kind == TokenKind::EscapedString && character == "\\" && !atEnd()) token.value += advance();
    }
    throw ir::Diagnostic(token.location, fmt::format("this {} has no closing {}",
                                                     kind == TokenKind::QuotedName ? "name" : "text", quote));
  }

  void scanSymbol(Token& token) {
    token.kind = TokenKind::Symbol;
    const bool two =
        std::ranges::any_of(kTwoCharacterSymbols, [&](std::string_view text) { return at(text); });
    token.value = advance();
    if (two) token.value += advance();
    if (token.value == "!=") token.value = "<>";
  }

  std::shared_ptr<const ir::SourceFile> file_;
  std::string_view text_;
  size_t offset_ = 0;
  size_t lineStart_ = 0;
  uint32_t line_ = 1;
};

}  // namespace

std::vector<Token> tokenize(const std::shared_ptr<const ir::SourceFile>& file) { return Lexer(file).run(); }

}  // namespace headrace::frontend::sql
