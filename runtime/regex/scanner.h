#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace headrace::rt::regex {

/// Marks a character that stood between \Q and \E, so that it equals none that has a meaning.
constexpr char32_t kQuoted = char32_t{1} << 31;
constexpr char32_t unquoted(char32_t code) { return code & ~kQuoted; }

/// The characters of a pattern. Under (?x) it passes over spaces and comments.
class Scanner {
 public:
  explicit Scanner(std::string_view pattern);

  bool atEnd() { return peek() == kEnd; }
  char32_t peek();
  char32_t peekSecond() const { return at_ + 1 < codes_.size() ? codes_[at_ + 1] : kEnd; }
  char32_t take();
  bool accept(char32_t code);
  void expect(char closer);

  /// The character after a backslash.
  char32_t takeEscaped();
  /// Reads the rest of an escape such as \x41, and gives the character that it stands for.
  char32_t takeCharacterEscape(char32_t letter);
  /// Stops before a digit that would take it past `largest`.
  std::optional<uint32_t> takeNumber(int base, int fewestDigits, int mostDigits, uint32_t largest);
  std::string takeOne();
  std::string takeUntil(char closer);

  /// Reads and applies the "i-s" of (?i-s).
  void takeFlags();
  bool has(char flag) const { return (flags & bit(flag)) != 0; }

  uint32_t flags = 0;

 private:
  static constexpr char32_t kEnd = 0x11'0000;
  static constexpr std::u32string_view kFlags = U"idmsuxU";
  static uint32_t bit(char32_t flag) { return 1 << kFlags.find(flag); }

  char32_t takeUtf16();

  std::u32string codes_;
  size_t at_ = 0;
};

}  // namespace headrace::rt::regex
