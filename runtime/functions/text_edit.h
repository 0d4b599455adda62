// Family: Text
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/declare.h"

namespace headrace::rt {

/// Makes `text` `length` characters long, by cutting its end or by repeating `filler` before it. It is NULL
/// if `length` is negative or `filler` is empty.
HEADRACE_SCALAR(Names("LPAD"), Example("LPAD('42', 5, '0')", "00042"))
Fallible<std::optional<String>> padStart(Context& context, String text, int64_t length, String filler);

/// As LPAD, with `filler` after the text.
HEADRACE_SCALAR(Names("RPAD"), Example("RPAD('ab', 5, '.-')", "ab.-."))
Fallible<std::optional<String>> padEnd(Context& context, String text, int64_t length, String filler);

/// `text`, `count` times over.
HEADRACE_SCALAR(Names("REPEAT"), Example("REPEAT('ab', 3)", "ababab"))
Fallible<String> repeat(Context& context, String text, int64_t count);

/// The characters in the opposite order.
HEADRACE_SCALAR(Names("REVERSE"), Example("REVERSE('née')", "eén"))
String reverseText(Context& context, String text);

/// Puts `replacement` in the place of each `old`. An empty `old` occurs around every character.
HEADRACE_SCALAR(Names("REPLACE"), Example("REPLACE('banana', 'an', 'o')", "booa"))
Fallible<String> replace(Context& context, String text, String old, String replacement);

/// Puts `replacement` in the place of `length` characters from `start` on. A `start` outside the text changes
/// nothing. As in Flink, a `length` below 1 means all the rest.
HEADRACE_SCALAR(Names("OVERLAY"), Returns::Concatenation,
                Example("OVERLAY('headrace' PLACING 'mill-' FROM 1 FOR 4)", "mill-race"))
Fallible<String> overlay(Context& context, String text, String replacement, int64_t start, int64_t length);

/// Writes over as many characters as `replacement` has.
HEADRACE_SCALAR(Names("OVERLAY"), Returns::Concatenation,
                Example("OVERLAY('headrace' PLACING 'tail' FROM 1)", "tailrace"))
Fallible<String> overlay(Context& context, String text, String replacement, int64_t start);

class CharacterMap {
 public:
  CharacterMap(std::string_view from, std::string_view to);

  Fallible<String> apply(Context& context, String text) const;

 private:
  /// A character's UTF-8, or none.
  struct Spelling {
    char bytes[4];
    uint32_t size;
  };
  struct Entry {
    char32_t code;
    Spelling spelling;
  };

  /// A byte beyond ASCII stands for itself here.
  std::array<Spelling, 256> ofByte_;
  /// In order.
  std::vector<Entry> beyondAscii_;
};

/// Replaces each character of `from` with the one at its place in
/// `to`, or removes it if `to` is too short. A NULL `from` or `to` counts as empty.
HEADRACE_SCALAR(Names("TRANSLATE", "TRANSLATE3"),
                Example("TRANSLATE('crème-brûlée', 'èûé-', 'eue')", "cremebrulee"))
Fallible<String> translateText(Context& context, String text, Prepared<CharacterMap, 2> fromAndTo);

}  // namespace headrace::rt
