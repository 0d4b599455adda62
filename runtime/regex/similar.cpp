#include "runtime/regex/similar.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/values/text.h"

namespace headrace::rt {
namespace {

using regex::Refusal;

constexpr std::string_view kSpecials = "[]()|^-+*_%?{}";

constexpr std::pair<std::string_view, std::string_view> kClasses[] = {
    {"[:alpha:]", "\\p{Alpha}"}, {"[:upper:]", "\\p{Upper}"}, {"[:lower:]", "\\p{Lower}"},
    {"[:digit:]", "\\d"},        {"[:alnum:]", "\\p{Alnum}"}, {"[:space:]", " "},
    {"[:whitespace:]", "\\s"}};

std::string_view takeClass(std::string_view& pattern) {
  for (const auto& [name, members] : kClasses) {
    if (absl::AsciiStrToLower(std::string(pattern.substr(0, name.size()))) != name) continue;
    pattern.remove_prefix(name.size());
    return members;
  }
  throw Refusal{"a '[' inside brackets must begin a class such as [:alpha:]"};
}

std::string takeEscaped(std::string_view& pattern, std::string_view escape) {
  pattern.remove_prefix(escape.size());
  const bool special = !pattern.empty() && kSpecials.find(pattern.front()) != std::string_view::npos;
  if (!special && !pattern.starts_with(escape))
    throw Refusal{
        fmt::format("{} must be followed by one of {} or itself", quoteForMessage(escape), kSpecials)};
  const std::string_view character = pattern.substr(0, special ? 1 : escape.size());
  pattern.remove_prefix(character.size());
  return fmt::format("\\Q{}\\E", character);
}

std::string toRegex(std::string_view pattern, std::string_view escape) {
  std::string regex;
  bool inBrackets = false;
  while (!pattern.empty()) {
    const char next = pattern.front();
    if (!escape.empty() && pattern.starts_with(escape)) {
      regex += takeEscaped(pattern, escape);
      continue;
    }
    if (inBrackets && next == '[') {
      regex += takeClass(pattern);
      continue;
    }
    pattern.remove_prefix(1);
    if (next == ']' && !inBrackets) throw Refusal{"a ']' has no '['"};
    if (next == '[' || next == ']') inBrackets = next == '[';
    if (!inBrackets && (next == '%' || next == '_')) {
      regex += next == '%' ? "(?s:.*)" : ".";
    } else {
      if ((next == '\\' && !inBrackets) || next == '$') regex += '\\';
      regex += next;
    }
  }
  return regex;
}

}  // namespace

SimilarPattern::SimilarPattern(std::string_view pattern, std::optional<std::string_view> escape) {
  try {
    if (escape && std::ranges::count(*escape, false, continuesCharacter) != 1)
      throw Refusal{fmt::format("its ESCAPE must be one character, not {}", quoteForMessage(*escape))};
    regex_.emplace(toRegex(pattern, escape.value_or("")), Regex::Extent::WholeText);
    if (!regex_->fault().empty()) throw Refusal{regex_->fault()};
  } catch (const Refusal& refusal) {
    fault_ =
        fmt::format("cannot use the SIMILAR TO pattern {}: {}", quoteForMessage(pattern), refusal.reason);
  }
}

Fallible<bool> SimilarPattern::matches(Context& context, String text) const {
  if (!fault_.empty()) return context.fail(fault_);
  Matches matches(*regex_, text);
  const bool found = matches.next();
  if (matches.failed()) return matches.fail(context);
  return found;
}

}  // namespace headrace::rt
