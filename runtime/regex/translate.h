#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/regex/syntax.h"

namespace headrace::rt::regex {

enum class Dialect : uint8_t { Pcre2, Re2 };

struct Translation {
  /// RE2 refuses its own if the pattern has something that it lacks.
  std::string pattern;
  /// Java's number for each group in it, from the whole match on. A lookbehind may have copies of a group.
  std::vector<int32_t> groups;
  /// It has no lookaround, back-reference, atomic group or possessive quantifier.
  bool regular = false;
};

Translation translate(const Syntax& syntax, Dialect dialect);

/// A text that every match contains.
struct Landmark {
  std::string text;
  /// The most bytes that a match has before it.
  int64_t reach = 0;
  /// The pattern is this text alone, without groups.
  bool complete = false;
};

Landmark findLandmark(const Syntax& syntax);

}  // namespace headrace::rt::regex
