// Family: Patterns
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/declare.h"

namespace headrace::rt {

/// A pattern, as the pieces between its '%'s. The first and last have fixed places. Each other one is taken
/// where it first occurs, which leaves the most room for the rest, so no choice is ever undone.
class LikePattern {
 public:
  explicit LikePattern(std::string_view pattern);
  LikePattern(std::string_view pattern, std::string_view escape);

  bool matches(String text) const;

  bool valid() const { return fault_.empty(); }
  [[gnu::cold]] Failure fail(Context& context) const;

 private:
  /// Plain text, and the count of '_' before it.
  struct Run {
    size_t skipped = 0;
    size_t offset = 0;  // in `bytes_`
    size_t size = 0;
  };
  struct Piece {
    std::vector<Run> runs;
    size_t characters = 0;
  };

  /// False if `escape` stood before something that needs none. It is then taken as it is.
  bool split(std::string_view pattern, std::string_view escape);
  /// Both give the end of the match, or null.
  const char* matchAtStart(const Piece& piece, String text) const;
  const char* matchAnywhere(const Piece& piece, String text) const;

  std::string bytes_;
  std::vector<Piece> pieces_;
  std::string fault_;
};

/// Whether all of `text` fits the pattern, in which '%' stands for any characters and '_' for any one. As in
/// Flink, a backslash is the escape character only in a pattern that has a '_'.
HEADRACE_SCALAR(Names("LIKE"), Example("'weir' LIKE 'w_i%'", "TRUE"))
inline bool like(String text, Prepared<LikePattern> pattern) { return pattern->matches(text); }

/// LIKE with ESCAPE: '%', '_' and the escape character stand for themselves after that character.
HEADRACE_SCALAR(Names("LIKE"), Example("'50%' LIKE '%!%' ESCAPE '!'", "TRUE"))
inline Fallible<bool> like(Context& context, String text, Prepared<LikePattern, 2> pattern) {
  if (!pattern->valid()) return pattern->fail(context);
  return pattern->matches(text);
}

}  // namespace headrace::rt
