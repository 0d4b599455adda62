#include "ir/text/tokens.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace headrace::ir {
namespace {

constexpr std::string_view kReserved[] = {"ARRAY", "MAP", "MULTISET", "and",  "case", "coalesce", "distinct",
                                          "else",  "end", "false",    "if",   "is",   "like",     "not",
                                          "null",  "or",  "row",      "then", "true", "try",      "when"};
constexpr std::string_view kPairs[] = {"::", "<>", "<=", ">=", "||"};
constexpr std::string_view kSymbols = "(){}[]<>,.:=+-*/%@#";
constexpr std::string_view kEscaped = "\n\r\t\\'`";
constexpr std::string_view kEscapeLetters = "nrt\\'`";

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool continuesWord(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$'; }

class Lexer {
 public:
  explicit Lexer(const std::shared_ptr<const SourceFile>& file) : file_(file), text_(file->text) {}

  Token next() {
    skipBlanks();
    start_ = offset_;
    const char first = peek();
    if (offset_ == text_.size()) return token(Token::Kind::End);
    if (first == '\'') return quoted(Token::Kind::String);
    if (first == '`') return quoted(Token::Kind::QuotedName);
    if (isDigit(first)) return number();
    if (continuesWord(first)) {
      skipWhile(continuesWord);
      return token(Token::Kind::Word);
    }
    if (std::ranges::count(kPairs, text_.substr(offset_, 2)) > 0) {
      ++offset_;
    } else if (kSymbols.find(first) == std::string_view::npos) {
      throw Diagnostic(location(), "unexpected character");
    }
    ++offset_;
    return token(Token::Kind::Symbol);
  }

 private:
  char peek(size_t ahead = 0) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }

  void skipWhile(bool (*matches)(char)) {
    while (offset_ < text_.size() && matches(peek())) ++offset_;
  }

  void skipBlanks() {
    while (true) {
      if (peek() == '/' && peek(1) == '/') skipWhile([](char c) { return c != '\n'; });
      if (!absl::ascii_isspace(peek())) return;
      if (text_[offset_++] == '\n') {
        ++line_;
        lineStart_ = offset_;
      }
    }
  }

  Location location() const {
    return {file_, line_, static_cast<uint32_t>(start_ - lineStart_ + 1),
            static_cast<uint32_t>(offset_ - start_)};
  }

  Token token(Token::Kind kind) const {
    return {kind, std::string(text_.substr(start_, offset_ - start_)), location()};
  }

  Token number() {
    skipWhile(isDigit);
    if (peek() == '.' && isDigit(peek(1))) {
      ++offset_;
      skipWhile(isDigit);
    }
    if (peek() == 'e' && isDigit(peek(peek(1) == '-' ? 2 : 1))) {
      offset_ += 2;
      skipWhile(isDigit);
    }
    return token(Token::Kind::Number);
  }

  char escape() {
    if (const size_t letter = kEscapeLetters.find(peek()); letter != std::string_view::npos) {
      ++offset_;
      return kEscaped[letter];
    }
    if (peek() != 'x' || !absl::ascii_isxdigit(peek(1)) || !absl::ascii_isxdigit(peek(2))) {
      throw Diagnostic(location(), "unknown escape");
    }
    uint8_t byte = 0;
    std::from_chars(text_.data() + offset_ + 1, text_.data() + offset_ + 3, byte, 16);
    offset_ += 3;
    return static_cast<char>(byte);
  }

  Token quoted(Token::Kind kind) {
    const char mark = text_[offset_++];
    std::string content;
    while (peek() != mark) {
      if (offset_ == text_.size() || peek() == '\n') throw Diagnostic(location(), "this quote is not closed");
      const char c = text_[offset_++];
      content += c == '\\' ? escape() : c;
    }
    ++offset_;
    return {kind, std::move(content), location()};
  }

  std::shared_ptr<const SourceFile> file_;
  std::string_view text_;
  size_t offset_ = 0;
  size_t start_ = 0;
  size_t lineStart_ = 0;
  uint32_t line_ = 1;
};

}  // namespace

std::vector<Token> tokenize(const std::shared_ptr<const SourceFile>& file) {
  Lexer lexer(file);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::End) tokens.push_back(lexer.next());
  return tokens;
}

bool isWord(std::string_view text) {
  return !text.empty() && !isDigit(text.front()) && std::ranges::all_of(text, continuesWord);
}

bool isReserved(std::string_view word) { return std::ranges::count(kReserved, word) > 0; }

std::string quote(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char c : text) {
    if (c != mark && c != '\\' && !absl::ascii_iscntrl(c)) {
      quoted += c;
    } else if (const size_t letter = kEscaped.find(c); letter != std::string_view::npos) {
      quoted += {'\\', kEscapeLetters[letter]};
    } else {
      quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
    }
  }
  return quoted + mark;
}

}  // namespace headrace::ir
