#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/context.h"
#include "runtime/regex/engines.h"

namespace headrace::rt {

/// A regular expression with Java's syntax and meaning. Only one thread may use it at a time.
class Regex {
 public:
  enum class Extent : uint8_t { Anywhere, WholeText };

  explicit Regex(std::string_view pattern, Extent extent = Extent::Anywhere);

  const std::string& pattern() const { return pattern_; }
  /// Why it cannot be used, or empty.
  const std::string& fault() const { return fault_; }
  [[gnu::cold]] Failure fail(Context& context) const;
  bool hasGroup(int64_t group) const { return group >= 0 && group <= syntax_.groups; }

 private:
  friend class Matches;

  regex::Automaton& automaton() const;
  regex::Backtracker& metered() const;

  std::string pattern_;
  std::string fault_;
  regex::Syntax syntax_;
  regex::Landmark landmark_;
  // Most patterns only ever need the first. The others are compiled when they are.
  mutable std::optional<regex::Backtracker> brief_;
  mutable std::optional<regex::Automaton> automaton_;
  mutable std::optional<regex::Backtracker> metered_;
};

/// The matches in one text, from left to right. All of them together take bounded time: see README.md.
class Matches {
 public:
  /// The pattern must have `group`.
  Matches(const Regex& regex, String text, int32_t group = 0);

  /// False when there are no more, or it has failed.
  bool next();
  String match() const { return search_.match; }
  /// Nothing if the group has no part in this match.
  std::optional<String> captured() const { return search_.captured; }

  bool failed() const { return failed_; }
  [[gnu::cold]] Failure fail(Context& context) const;

 private:
  regex::Outcome find();
  bool automatonAgrees();

  const Regex& regex_;
  regex::Search search_;
  int64_t automatonAllowance_;
  int64_t meteredAllowance_;
  std::optional<bool> automatonAgrees_;
  bool brief_;
  bool failed_;
};

}  // namespace headrace::rt
