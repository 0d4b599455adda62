#include "runtime/regex/character_set.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "runtime/values/unicode.h"

namespace headrace::rt::regex {
namespace {

struct Letter {
  char32_t code;
  char32_t folded;  // the same for all its cases
};

/// The letters that are not their own folded form.
const std::vector<Letter>& foldingLetters() {
  static const std::vector<Letter> kLetters = [] {
    constexpr int32_t kEndOfCases = 0x1'F000;
    std::vector<Letter> letters;
    for (int32_t code = 0; code < kEndOfCases; ++code) {
      const int32_t folded = utf8proc_tolower(utf8proc_toupper(code));
      if (folded != code) letters.push_back({static_cast<char32_t>(code), static_cast<char32_t>(folded)});
    }
    return letters;
  }();
  return kLetters;
}

std::string spell(char32_t code) { return fmt::format("\\x{{{:X}}}", static_cast<uint32_t>(code)); }

}  // namespace

CharacterSet::CharacterSet(std::u32string_view ranges, std::string_view properties)
    : properties_(properties) {
  for (size_t i = 0; i < ranges.size(); i += 2) ranges_.push_back({ranges[i], ranges[i + 1]});
}

CharacterSet::CharacterSet(char32_t first, char32_t last, Folding folding) : ranges_{{first, last}} {
  const auto holds = [&](char32_t code) { return code >= first && code <= last; };
  if (folding == Folding::Ascii) {
    for (char32_t capital = 'A'; capital <= 'Z'; ++capital) {
      const char32_t small = capital | 0x20;
      if (holds(capital)) ranges_.push_back({small, small});
      if (holds(small)) ranges_.push_back({capital, capital});
    }
  } else if (folding == Folding::Unicode) {
    std::u32string reached;
    for (const auto [code, folded] : foldingLetters()) {
      if (holds(code) && !holds(folded)) reached += folded;
    }
    for (const auto [code, folded] : foldingLetters()) {
      if (holds(folded) || reached.find(folded) != std::u32string::npos)
        ranges_.insert(ranges_.end(), {{code, code}, {folded, folded}});
    }
  }
  ranges_ = merged();
}

CharacterSet CharacterSet::matchedBy(std::string pattern) {
  CharacterSet set;
  set.others_.push_back(std::move(pattern));
  return set;
}

void CharacterSet::add(const CharacterSet& other) {
  ranges_.insert(ranges_.end(), other.ranges_.begin(), other.ranges_.end());
  properties_ += other.properties_;
  others_.insert(others_.end(), other.others_.begin(), other.others_.end());
}

CharacterSet CharacterSet::complement() const {
  if (!others_.empty()) return matchedBy(fmt::format("(?:(?!{}).)", toPattern()));
  if (!properties_.empty()) return matchedBy(bracket("[^"));
  CharacterSet rest;
  char32_t next = 0;
  for (const auto [first, last] : merged()) {
    if (first > next) rest.ranges_.push_back({next, first - 1});
    next = last + 1;
  }
  if (next <= kLastCharacter) rest.ranges_.push_back({next, kLastCharacter});
  return rest;
}

CharacterSet CharacterSet::intersection(const CharacterSet& other) const {
  if (!onlyRanges() || !other.onlyRanges())
    return matchedBy(fmt::format("(?:(?={}){})", other.toPattern(), toPattern()));
  CharacterSet outside = complement();
  outside.add(other.complement());
  return outside.complement();
}

std::vector<CharacterSet::Range> CharacterSet::merged() const {
  std::vector<Range> sorted = ranges_;
  std::ranges::sort(sorted, {}, &Range::first);
  std::vector<Range> ranges;
  for (auto [first, last] : sorted) {
    if (isSurrogate(first)) first = 0xE000;
    if (isSurrogate(last)) last = 0xD7FF;
    if (first > last) continue;
    if (!ranges.empty() && first <= ranges.back().last + 1) {
      ranges.back().last = std::max(ranges.back().last, last);
    } else {
      ranges.push_back({first, last});
    }
  }
  return ranges;
}

std::optional<char32_t> CharacterSet::single() const {
  if (!onlyRanges() || ranges_.size() != 1) return std::nullopt;
  const auto [first, last] = ranges_.front();
  return first == last && !isSurrogate(first) ? std::optional(first) : std::nullopt;
}

std::string CharacterSet::bracket(std::string_view opener) const {
  std::string text(opener);
  for (const auto [first, last] : merged())
    text += first == last ? spell(first) : spell(first) + '-' + spell(last);
  return text + properties_ + ']';
}

std::string CharacterSet::toPattern() const {
  if (const auto member = single()) return spell(*member);
  const std::vector<Range> ranges = merged();
  if (onlyRanges()) {
    // PCRE2 tests a byte at a time if all that is listed is ASCII.
    if (!ranges.empty() && ranges.back().last < kLastCharacter) return bracket("[");
    const CharacterSet rest = complement();
    return rest.merged().empty() ? "." : rest.bracket("[^");
  }
  std::vector<std::string> choices = others_;
  if (!ranges.empty() || !properties_.empty()) choices.push_back(bracket("["));
  if (choices.size() == 1) return choices.front();
  std::string text;
  for (const std::string& choice : choices) text += (text.empty() ? "(?>" : "|") + choice;
  return text + ')';
}

}  // namespace headrace::rt::regex
