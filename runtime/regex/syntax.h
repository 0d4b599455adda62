#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headrace::rt::regex {

constexpr int32_t kUnbounded = std::numeric_limits<int32_t>::max();

/// Thrown while a pattern is compiled, and caught by the Regex that compiles it.
struct Refusal {
  std::string reason;
};

/// The texts on which RE2's form of a pattern means the same as Java's.
enum class Fidelity : uint8_t {
  Always,
  Unterminated,  // those that do not end in a line break
  Plain,         // those of them that are ASCII, not empty, and free of carriage returns
};

/// Part of a pattern, with the flags already applied to it.
struct Node {
  enum class Kind : uint8_t {
    Sequence,
    Choice,
    Character,  // `text` matches one character
    Anchor,     // `text` matches none
    Opaque,     // `text` matches any number
    Group,      // `text` opens it, unless it captures
    Ahead,      // `text` opens it
    Behind,     // `text` opens it
    Repeat,     // `text` is "", "?" or "+"
    Reference,  // `text` opens a group around it
  };

  Kind kind = Kind::Sequence;
  std::string text;
  std::vector<Node> parts;
  /// Of a Character that can only be this one.
  std::optional<char32_t> literal;
  /// What RE2 is given in place of an Anchor.
  std::string_view simpler;
  /// Of a Group that captures, and of a Reference.
  int32_t group = 0;
  int32_t fewest = 0;
  int32_t most = 0;
};

struct Syntax {
  Node root;
  int32_t groups = 0;
  Fidelity fidelity = Fidelity::Always;
  /// It has a \G.
  bool continues = false;
};

Syntax parse(std::string_view pattern);

}  // namespace headrace::rt::regex
