#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/regex/translate.h"
#include "runtime/values/values.h"

namespace headrace::rt::regex {

struct Search {
  String text;
  size_t from = 0;
  /// No empty match may be at `from`.
  bool mustAdvance = false;
  /// The one group that is wanted.
  int32_t group = 0;

  // Set by a search that finds a match.
  String match{};
  std::optional<String> captured;
};

enum class Outcome : uint8_t { Found, None, GaveUp };

/// PCRE2's JIT.
class Backtracker {
 public:
  enum class Limit : uint8_t {
    Brief,    // it soon gives up at any one start, so its time is bounded on a short text
    Metered,  // it counts its steps, which makes it several times slower
  };

  Backtracker(const Translation& translation, Limit limit);
  ~Backtracker();

  /// Why it cannot run this pattern, or empty.
  const std::string& fault() const { return fault_; }
  /// A metered one takes its steps from `allowance`.
  Outcome find(Search& search, int64_t& allowance);

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::string fault_;
};

/// RE2. One search takes linear time.
class Automaton {
 public:
  explicit Automaton(const Translation& translation);
  ~Automaton();

  bool usable() const;
  Outcome find(Search& search);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace headrace::rt::regex
