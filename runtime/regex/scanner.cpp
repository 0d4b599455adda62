#include "runtime/regex/scanner.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "runtime/regex/syntax.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/unicode.h"

namespace headrace::rt::regex {

Scanner::Scanner(std::string_view pattern) {
  bool quoting = false;
  for (const char* at = pattern.begin(); at < pattern.end();) {
    if (std::string_view(at, pattern.end()).starts_with(quoting ? "\\E" : "\\Q")) {
      quoting = !quoting;
      at += 2;
      continue;
    }
    codes_.push_back(takeCharacter(at) | (quoting ? kQuoted : 0));
    if (codes_.back() == '\\' && at < pattern.end()) codes_ += takeCharacter(at);
  }
}

char32_t Scanner::peek() {
  while (has('x') && at_ < codes_.size()) {
    at_ = codes_.find_first_not_of(U" \t\n\v\f\r", at_);
    if (at_ >= codes_.size() || codes_[at_] != '#') break;
    at_ = codes_.find_first_of(has('d') ? U"\n" : U"\n\r\x85\x2028\x2029", at_);
  }
  return at_ < codes_.size() ? codes_[at_] : kEnd;
}

char32_t Scanner::take() {
  if (atEnd()) throw Refusal{"it ends too soon"};
  return codes_[at_++];
}

bool Scanner::accept(char32_t code) {
  if (peek() != code) return false;
  ++at_;
  return true;
}

void Scanner::expect(char closer) {
  if (!accept(closer)) throw Refusal{fmt::format("a '{}' is missing", closer)};
}

char32_t Scanner::takeEscaped() {
  if (at_ >= codes_.size()) throw Refusal{"it ends in a backslash"};
  if (codes_.compare(at_, 4, U"b{g}") == 0) throw Refusal{"\\b{g} is not supported yet"};
  return codes_[at_++];
}

std::optional<uint32_t> Scanner::takeNumber(int base, int fewestDigits, int mostDigits, uint32_t largest) {
  uint64_t number = 0;
  int digits = 0;
  for (; digits < mostDigits && peek() < 0x80; ++digits, ++at_) {
    const int digit = hexDigit(static_cast<char>(peek()));
    if (digit < 0 || digit >= base || number * base + digit > largest) break;
    number = number * base + digit;
  }
  return digits >= fewestDigits ? std::optional<uint32_t>(number) : std::nullopt;
}

char32_t Scanner::takeUtf16() {
  const auto unit = takeNumber(16, 4, 4, 0xFFFF);
  if (!unit) throw Refusal{"\\u must be followed by four hexadecimal digits"};
  const size_t end = at_;
  if (isHighSurrogate(*unit) && accept('\\') && accept('u')) {
    const char32_t low = takeNumber(16, 4, 4, 0xFFFF).value_or(0);
    if (isLowSurrogate(low)) return joinSurrogates(*unit, low);
  }
  at_ = end;
  return *unit;
}

char32_t Scanner::takeCharacterEscape(char32_t letter) {
  if (letter >= 0x80 || !absl::ascii_isalnum(letter)) return letter;
  if (const size_t control = std::u32string_view(U"aefnrt").find(letter);
      control != std::u32string_view::npos)
    return U"\a\x1B\f\n\r\t"[control];
  std::optional<uint32_t> code;
  switch (letter) {
    case 'c': return unquoted(take()) ^ 0x40;
    case 'u': return takeUtf16();
    case 'N': throw Refusal{"\\N{...} is not supported yet"};
    case '0': code = takeNumber(8, 1, 3, 0377); break;
    case 'x':
      if (accept('{')) {
        code = takeNumber(16, 1, std::numeric_limits<int>::max(), kLastCharacter);
        if (!accept('}')) code.reset();
      } else {
        code = takeNumber(16, 2, 2, 0xFF);
      }
      break;
    default: throw Refusal{fmt::format("\\{} has no meaning there", static_cast<char>(letter))};
  }
  if (!code)
    throw Refusal{fmt::format("\\{} must be followed by a character's code", static_cast<char>(letter))};
  return *code;
}

std::string Scanner::takeOne() {
  char bytes[4];
  return {bytes, putCharacter(bytes, unquoted(take()))};
}

std::string Scanner::takeUntil(char closer) {
  std::string text;
  while (!atEnd() && peek() != static_cast<char32_t>(closer)) text += takeOne();
  expect(closer);
  return text;
}

void Scanner::takeFlags() {
  for (const bool on : {true, false}) {
    if (!on && !accept('-')) return;
    while (kFlags.find(peek()) != std::u32string_view::npos) {
      const char32_t flag = take();
      const uint32_t bits = bit(flag) | (flag == 'U' ? bit('u') : 0);
      flags = on ? flags | bits : flags & ~bits;
    }
    if (peek() == 'c') throw Refusal{"the flag (?c) is not supported yet"};
  }
}

}  // namespace headrace::rt::regex
