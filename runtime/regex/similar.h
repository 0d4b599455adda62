#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/declare.h"
#include "runtime/regex/regex.h"

namespace headrace::rt {

/// The pattern of SIMILAR TO. As in Flink it is rewritten as a regular expression, in which '.' and '^' keep
/// their meaning.
class SimilarPattern {
 public:
  explicit SimilarPattern(std::string_view pattern, std::optional<std::string_view> escape = std::nullopt);

  const std::string& fault() const { return fault_; }
  Fallible<bool> matches(Context& context, String text) const;

 private:
  std::optional<Regex> regex_;
  std::string fault_;
};

}  // namespace headrace::rt
