#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headrace::rt::regex {

enum class Folding : uint8_t { None, Ascii, Unicode };

class CharacterSet {
 public:
  CharacterSet() = default;
  /// `ranges` is the first and the last of each. `properties` is in the engines' syntax: "\p{L}\p{Nd}".
  explicit CharacterSet(std::u32string_view ranges, std::string_view properties = {});
  /// From `first` to `last`, and the letters that differ from those only in case.
  CharacterSet(char32_t first, char32_t last, Folding folding);

  void add(const CharacterSet& other);
  CharacterSet complement() const;
  CharacterSet intersection(const CharacterSet& other) const;

  /// Its member, if it has only one.
  std::optional<char32_t> single() const;
  /// A pattern that matches one member, in which "." is any character. Only PCRE2 takes it if a property was
  /// intersected or nested in a complement.
  std::string toPattern() const;

 private:
  struct Range {
    char32_t first;
    char32_t last;
  };

  static CharacterSet matchedBy(std::string pattern);
  bool onlyRanges() const { return properties_.empty() && others_.empty(); }
  /// In order, apart from each other, and without surrogates.
  std::vector<Range> merged() const;
  std::string bracket(std::string_view opener) const;

  std::vector<Range> ranges_;
  std::string properties_;
  /// Patterns for members that no bracket can list.
  std::vector<std::string> others_;
};

/// The set of \p{name}. With `unicode`, names such as "Alpha" reach beyond ASCII.
std::optional<CharacterSet> findProperty(std::string_view name, bool anyCase, bool unicode);

}  // namespace headrace::rt::regex
