#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "frontend/sql/grammar.h"

namespace headrace::frontend::sql {
namespace {

template <typename Integer>
bool fits(__int128 value) {
  return value >= std::numeric_limits<Integer>::min() && value <= std::numeric_limits<Integer>::max();
}

ast::Literal approximateNumber(const Token& token, bool negative) {
  double value = 0;
  if (std::from_chars(token.text.begin(), token.text.end(), value).ec != std::errc()) {
    throw ir::Diagnostic(token.location, "this number is out of range for DOUBLE");
  }
  return {ir::Type(TypeKind::Double), negative && value != 0 ? -value : value};
}

/// As in Calcite, a whole number is an INT if it fits, and every written digit of a fraction counts towards
/// its precision: 0.050 is a DECIMAL(4, 3).
ast::Literal exactNumber(const Token& token, bool negative) {
  std::string digits(token.text);
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const size_t scale = digits.size() - point;
  const size_t leadingZeros = std::min(digits.find_first_not_of('0'), point);
  if (digits.size() - leadingZeros > ir::Type::kMaxDecimalPrecision) {
    throw ir::Diagnostic(token.location,
                         "this number has more than 38 digits; write a DOUBLE with an exponent");
  }
  __int128 value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  if (negative) value = -value;
  if (scale == 0 && fits<int64_t>(value)) {
    return {fits<int32_t>(value) ? ir::Type::integer() : ir::Type::bigint(), static_cast<int64_t>(value)};
  }
  const size_t precision = std::min<size_t>(digits.size(), ir::Type::kMaxDecimalPrecision);
  return {ir::Type::decimal(static_cast<int32_t>(precision), static_cast<int32_t>(scale)), value};
}

/// Reads the escapes of one string token.
class Unescaper {
 public:
  explicit Unescaper(const Token& token) : token_(token), rest_(token.value) {}

  /// U&'...': the escape and four hexadecimal digits, or a plus and six.
  std::string unicode(char escape) {
    while (copyUntil(escape)) {
      if (take(escape)) {
        text_ += escape;
      } else if (take('+')) {
        append(number(16, 6, 6));
      } else {
        appendUtf16(std::string(1, escape));
      }
    }
    return text_;
  }

  /// E'...': the escapes of C.
  std::string cStyle() {
    constexpr std::string_view kLetters = "bfnrt";
    constexpr std::string_view kControls = "\b\f\n\r\t";
    while (copyUntil('\\')) {
      if (take('u')) {
        appendUtf16("\\u");
      } else if (take('U')) {
        append(number(16, 8, 8));
      } else if (take('x')) {
        append(number(16, 1, 2));
      } else if (rest_.front() >= '0' && rest_.front() <= '7') {
        append(number(8, 1, 3));
      } else {
        const size_t letter = kLetters.find(rest_.front());
        text_ += letter == std::string_view::npos ? rest_.front() : kControls[letter];
        rest_.remove_prefix(1);
      }
    }
    return text_;
  }

 private:
  bool take(char character) {
    if (!rest_.starts_with(character)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool copyUntil(char escape) {
    const std::string_view plain = rest_.substr(0, rest_.find(escape));
    text_ += plain;
    rest_.remove_prefix(plain.size());
    return take(escape);
  }

  uint32_t number(int base, size_t fewest, size_t most) {
    const std::string_view digits = rest_.substr(0, most);
    uint32_t value = 0;
    const size_t count = std::from_chars(digits.begin(), digits.end(), value, base).ptr - digits.begin();
    if (count < fewest) {
      throw ir::Diagnostic(token_.location, fmt::format("an escape in this text needs {} hexadecimal digit{}",
                                                        fewest, fewest == 1 ? "" : "s"));
    }
    rest_.remove_prefix(count);
    return value;
  }

  /// One code unit, or two that make a surrogate pair.
  void appendUtf16(std::string_view escape) {
    uint32_t code = number(16, 4, 4);
    if (code >> 10 == 0xD800 >> 10 && rest_.starts_with(escape)) {
      rest_.remove_prefix(escape.size());
      const uint32_t low = number(16, 4, 4);
      if (low >> 10 == 0xDC00 >> 10) code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    }
    append(code);
  }

  void append(uint32_t code) {
    if (!utf8proc_codepoint_valid(static_cast<int32_t>(code))) {
      throw ir::Diagnostic(token_.location, fmt::format("U+{:04X} in this text is not a character", code));
    }
    uint8_t bytes[4];
    text_.append(bytes, bytes + utf8proc_encode_char(static_cast<int32_t>(code), bytes));
  }

  const Token& token_;
  std::string_view rest_;
  std::string text_;
};

char parseUnicodeEscape(Tokens& tokens) {
  if (!tokens.accept("UESCAPE")) return '\\';
  const std::string& escape = tokens.peek().value;
  if (tokens.peek().kind != TokenKind::String || escape.size() != 1 || absl::ascii_isxdigit(escape[0]) ||
      escape == "+") {
    throw ir::Diagnostic(tokens.here(),
                         "UESCAPE takes one ASCII character that is not '+' or a hexadecimal digit");
  }
  return tokens.next().value[0];
}

ast::Literal bytes(const Token& token) {
  if (token.value.size() % 2 != 0 || !std::ranges::all_of(token.value, absl::ascii_isxdigit)) {
    throw ir::Diagnostic(token.location, "a binary literal holds pairs of hexadecimal digits, as in x'0A1F'");
  }
  const auto length = static_cast<int32_t>(token.value.size() / 2);
  return {ir::Type(TypeKind::Binary, length), absl::HexStringToBytes(token.value)};
}

/// DATE, TIME and TIMESTAMP are names unless a string follows.
std::optional<TypeKind> acceptTemporalPrefix(Tokens& tokens) {
  if (tokens.accept("TIMESTAMP WITH LOCAL TIME ZONE")) return TypeKind::TimestampLtz;
  if (!atString(tokens, 1)) return std::nullopt;
  if (tokens.accept("DATE")) return TypeKind::Date;
  if (tokens.accept("TIME")) return TypeKind::Time;
  if (tokens.accept("TIMESTAMP")) return TypeKind::Timestamp;
  return std::nullopt;
}

}  // namespace

bool atString(const Tokens& tokens, size_t ahead) {
  const TokenKind kind = tokens.peek(ahead).kind;
  return kind == TokenKind::String || kind == TokenKind::UnicodeString || kind == TokenKind::EscapedString;
}

std::string parseString(Tokens& tokens, std::string_view expected) {
  if (!atString(tokens)) tokens.fail(expected);
  const Token& token = tokens.next();
  if (token.kind == TokenKind::EscapedString) return Unescaper(token).cStyle();
  if (token.kind == TokenKind::UnicodeString) return Unescaper(token).unicode(parseUnicodeEscape(tokens));
  return token.value;
}

int64_t parseWholeNumber(Tokens& tokens, std::string_view what, int64_t least, int64_t most) {
  const std::string_view text = tokens.peek().text;
  if (tokens.peek().kind != TokenKind::Number || !std::ranges::all_of(text, absl::ascii_isdigit)) {
    tokens.fail(fmt::format("a whole number for {}", what));
  }
  int64_t value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc() || value < least || value > most) {
    throw ir::Diagnostic(tokens.here(), fmt::format("{} must be from {} to {}", what, least, most));
  }
  tokens.next();
  return value;
}

ast::ExprPtr acceptLiteral(Tokens& tokens) {
  const ir::Location& location = tokens.here();
  const auto literal = [&](ast::Literal value) { return ast::makeExpr(std::move(value), {}, location); };

  // The sign belongs to the number, so that -2147483648 is an INT.
  const bool negative = tokens.peek(1).kind == TokenKind::Number && tokens.accept("-");
  if (tokens.peek().kind == TokenKind::Number) {
    const Token& token = tokens.next();
    const bool exact = token.text.find_first_of("eE") == std::string_view::npos;
    return literal(exact ? exactNumber(token, negative) : approximateNumber(token, negative));
  }
  if (atString(tokens)) {
    std::string text = parseString(tokens, "a string");
    // A string goes on in one that starts a later line.
    for (uint32_t line = location.line;
         tokens.peek().kind == TokenKind::String && tokens.here().line > line;) {
      line = tokens.here().line;
      text += tokens.next().value;
    }
    return ast::makeText(std::move(text), location);
  }
  if (tokens.peek().kind == TokenKind::Bytes) return literal(bytes(tokens.next()));
  if (tokens.accept("NULL")) return ast::makeNull(location);
  if (tokens.accept("TRUE")) return literal({ir::Type::boolean(), true});
  if (tokens.accept("FALSE")) return literal({ir::Type::boolean(), false});
  if (tokens.accept("UNKNOWN")) return literal({ir::Type::boolean(), {}});
  if (const std::optional<TypeKind> kind = acceptTemporalPrefix(tokens)) {
    const ir::Location& text = tokens.here();
    return ast::makeExpr(ast::TemporalLiteral{*kind, parseString(tokens, "a string")}, {}, text);
  }
  return acceptInterval(tokens);
}

}  // namespace headrace::frontend::sql
