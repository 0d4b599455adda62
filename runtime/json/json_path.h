#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/context.h"
#include "runtime/json/json_steps.h"

namespace headrace::rt {

/// A path with its mode, as in 'lax $.parts[0].name'. Without one it is strict.
class JsonPath {
 public:
  explicit JsonPath(std::string_view text);

  /// Whether the caller will look into an array or object that is found.
  enum class Wanted : uint8_t { Surface, Contents };

  /// Only a lax path gives Missing, which it does for a JSON null and for a text that is not JSON too.
  path::Outcome find(Context& context, String text, Wanted wanted) const;

  const path::Parsed& parsed() const { return parsed_; }
  bool isLax() const { return parsed_.lax; }
  [[gnu::cold]] Failure fail(Context& context, String text, std::string_view reason) const;

  /// One key, or one index from the start.
  struct PlainStep {
    std::string key;
    int64_t index = -1;
  };

 private:
  path::Outcome findPlain(Context& context, String text, Wanted wanted) const;
  path::Outcome findInTree(Context& context, String text) const;

  std::string text_;
  path::Parsed parsed_;
  /// The whole path, if `isPlain_`.
  std::vector<PlainStep> plainSteps_;
  bool isPlain_ = false;
};

}  // namespace headrace::rt
