// The names that Java takes in \p{...}.
#include <absl/strings/ascii.h>

#include <algorithm>
#include <span>

#include "runtime/regex/character_set.h"

namespace headrace::rt::regex {
namespace {

using namespace std::string_view_literals;

struct Property {
  std::string_view name;
  std::u32string_view ranges;
  std::string_view properties = "";
  /// It has every case of its letters where the pattern ignores case.
  bool cased = false;
};

constexpr std::string_view kCategories =
    " L Lu Ll Lt Lm Lo M Mn Me Mc N Nd Nl No Z Zs Zl Zp Cc Cf Co Cs Cn P Pd Ps Pe Pc Po Pi Pf S Sm Sc Sk So ";

/// Spelt exactly so.
constexpr Property kPlainNames[] = {
    {"all", U"\0\x10FFFF"sv},
    {"ASCII", U"\0\x7F"sv},
    {"L1", U"\0\xFF"sv},
    {"Alnum", U"09AZaz"},
    {"Alpha", U"AZaz"},
    {"Blank", U"\t\t  "},
    {"Cntrl", U"\0\x1F\x7F\x7F"sv},
    {"Digit", U"09"},
    {"Graph", U"!~"},
    {"Lower", U"az", "", true},
    {"Print", U" ~"},
    {"Punct", U"!/:@[`{~"},
    {"Space", U"\t\r  "},
    {"Upper", U"AZ", "", true},
    {"XDigit", U"09AFaf"},
    {"C", U"", R"(\p{Cc}\p{Cf}\p{Co}\p{Cn})"},
    {"LC", U"", R"(\p{Lu}\p{Ll}\p{Lt})"},
    {"LD", U"", R"(\p{L}\p{Nd})"},
    {"javaAlphabetic", U"", R"(\p{Alphabetic})"},
    {"javaDefined", U"", R"(\P{Cn})"},
    {"javaDigit", U"", R"(\p{Nd})"},
    {"javaIdentifierIgnorable", U"\0\x08\x0E\x1B\x7F\x9F"sv, R"(\p{Cf})"},
    {"javaIdeographic", U"", R"(\p{Ideographic})"},
    {"javaISOControl", U"", R"(\p{Cc})"},
    {"javaJavaIdentifierPart", U"\0\x08\x0E\x1B\x7F\x9F"sv,
     R"(\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mc}\p{Mn}\p{Cf})"},
    {"javaJavaIdentifierStart", U"", R"(\p{L}\p{Nl}\p{Sc}\p{Pc})"},
    {"javaLetter", U"", R"(\p{L})"},
    {"javaLetterOrDigit", U"", R"(\p{L}\p{Nd})"},
    {"javaLowerCase", U"", R"(\p{Lowercase})", true},
    {"javaMirrored", U"", R"(\p{Bidi_Mirrored})"},
    {"javaSpaceChar", U"", R"(\p{Z})"},
    {"javaTitleCase", U"", R"(\p{Lt})", true},
    {"javaUnicodeIdentifierPart", U"\0\x08\x0E\x1B\x7F\x9F"sv, R"(\p{ID_Continue}\p{Cf})"},
    {"javaUnicodeIdentifierStart", U"", R"(\p{ID_Start})"},
    {"javaUpperCase", U"", R"(\p{Uppercase})", true},
    {"javaWhitespace", U"\t\r\x1C \x1680\x1680\x2000\x2006\x2008\x200A\x2028\x2029\x205F\x205F\x3000\x3000"},
};

// The tables below are searched in capitals, without spaces, hyphens and underscores.

/// What \p{Alpha} and its kin mean under (?U), and after "Is".
constexpr Property kPosixNames[] = {
    {"ALNUM", U"", R"(\p{Alphabetic}\p{Nd})"},
    {"ALPHA", U"", R"(\p{Alphabetic})"},
    {"BLANK", U"\t\t", R"(\p{Zs})"},
    {"CNTRL", U"", R"(\p{Cc})"},
    {"DIGIT", U"", R"(\p{Nd})"},
    {"GRAPH", U"", R"(\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co})"},
    {"LOWER", U"", R"(\p{Lowercase})", true},
    {"PRINT", U"", R"(\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\p{Zs})"},
    {"PUNCT", U"", R"(\p{P})"},
    {"SPACE", U"\t\r\x85\x85", R"(\p{Z})"},
    {"UPPER", U"", R"(\p{Uppercase})", true},
    {"XDIGIT", U"AFaf\xFF21\xFF26\xFF41\xFF46", R"(\p{Nd})"},
};

/// After "Is".
constexpr Property kBinaryProperties[] = {
    {"ALPHABETIC", U"", R"(\p{Alphabetic})"},
    {"ASSIGNED", U"", R"(\P{Cn})"},
    {"CONTROL", U"", R"(\p{Cc})"},
    {"HEXDIGIT", U"AFaf\xFF21\xFF26\xFF41\xFF46", R"(\p{Nd})"},
    {"IDEOGRAPHIC", U"", R"(\p{Ideographic})"},
    {"JOINCONTROL", U"\x200C\x200D"},
    {"LETTER", U"", R"(\p{L})"},
    {"LOWERCASE", U"", R"(\p{Lowercase})", true},
    {"NONCHARACTERCODEPOINT", U"", R"(\p{Noncharacter_Code_Point})"},
    {"PUNCTUATION", U"", R"(\p{P})"},
    {"TITLECASE", U"", R"(\p{Lt})", true},
    {"UPPERCASE", U"", R"(\p{Uppercase})", true},
    {"WHITESPACE", U"\t\r\x85\x85", R"(\p{Z})"},
    {"WORD", U"\x200C\x200D", R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc})"},
};

/// After "In". Neither engine knows Unicode's blocks, so these are only the ones in common use.
constexpr Property kBlocks[] = {
    {"BASICLATIN", U"\0\x7F"sv},
    {"LATIN1SUPPLEMENT", U"\x80\xFF"},
    {"LATINEXTENDEDA", U"\x100\x17F"},
    {"LATINEXTENDEDB", U"\x180\x24F"},
    {"COMBININGDIACRITICALMARKS", U"\x300\x36F"},
    {"GREEK", U"\x370\x3FF"},
    {"GREEKANDCOPTIC", U"\x370\x3FF"},
    {"CYRILLIC", U"\x400\x4FF"},
    {"ARMENIAN", U"\x530\x58F"},
    {"HEBREW", U"\x590\x5FF"},
    {"ARABIC", U"\x600\x6FF"},
    {"DEVANAGARI", U"\x900\x97F"},
    {"BENGALI", U"\x980\x9FF"},
    {"TAMIL", U"\xB80\xBFF"},
    {"THAI", U"\xE00\xE7F"},
    {"GEORGIAN", U"\x10A0\x10FF"},
    {"HANGULJAMO", U"\x1100\x11FF"},
    {"LATINEXTENDEDADDITIONAL", U"\x1E00\x1EFF"},
    {"GENERALPUNCTUATION", U"\x2000\x206F"},
    {"CURRENCYSYMBOLS", U"\x20A0\x20CF"},
    {"MISCELLANEOUSSYMBOLS", U"\x2600\x26FF"},
    {"DINGBATS", U"\x2700\x27BF"},
    {"CJKSYMBOLSANDPUNCTUATION", U"\x3000\x303F"},
    {"HIRAGANA", U"\x3040\x309F"},
    {"KATAKANA", U"\x30A0\x30FF"},
    {"CJKUNIFIEDIDEOGRAPHSEXTENSIONA", U"\x3400\x4DBF"},
    {"CJKUNIFIEDIDEOGRAPHS", U"\x4E00\x9FFF"},
    {"HANGULSYLLABLES", U"\xAC00\xD7AF"},
    {"PRIVATEUSEAREA", U"\xE000\xF8FF"},
    {"CJKCOMPATIBILITYIDEOGRAPHS", U"\xF900\xFAFF"},
    {"VARIATIONSELECTORS", U"\xFE00\xFE0F"},
    {"HALFWIDTHANDFULLWIDTHFORMS", U"\xFF00\xFFEF"},
    {"SPECIALS", U"\xFFF0\xFFFF"},
    {"MISCELLANEOUSSYMBOLSANDPICTOGRAPHS", U"\x1F300\x1F5FF"},
    {"EMOTICONS", U"\x1F600\x1F64F"},
    {"TRANSPORTANDMAPSYMBOLS", U"\x1F680\x1F6FF"},
    {"SUPPLEMENTALSYMBOLSANDPICTOGRAPHS", U"\x1F900\x1F9FF"},
};

std::string looseName(std::string_view name) {
  std::string loose;
  for (const char character : name) {
    if (character != ' ' && character != '-' && character != '_') loose += absl::ascii_toupper(character);
  }
  return loose;
}

std::optional<CharacterSet> findIn(std::span<const Property> table, std::string_view name, bool anyCase) {
  const auto found = std::ranges::find(table, name, &Property::name);
  if (found == table.end()) return std::nullopt;
  if (!anyCase || !found->cased) return CharacterSet(found->ranges, found->properties);
  return CharacterSet(U"AZaz", found->properties.empty() ? "" : R"(\p{Cased})");
}

std::optional<CharacterSet> findPlain(std::string_view name, bool anyCase) {
  if (anyCase && (name == "Lu" || name == "Ll" || name == "Lt")) name = "LC";
  if (name.size() <= 2 && kCategories.find(' ' + std::string(name) + ' ') != std::string_view::npos)
    return CharacterSet(U"", "\\p{" + std::string(name) + '}');
  return findIn(kPlainNames, name, anyCase);
}

/// PCRE2 refuses a name that is no script's.
std::optional<CharacterSet> findScript(std::string_view name) {
  const std::string loose = looseName(name);
  if (loose.empty() || !std::ranges::all_of(loose, absl::ascii_isalpha)) return std::nullopt;
  return CharacterSet(U"", "\\p{sc:" + loose + '}');
}

}  // namespace

std::optional<CharacterSet> findProperty(std::string_view name, bool anyCase, bool unicode) {
  if (const size_t equals = name.find('='); equals != std::string_view::npos) {
    const std::string key = looseName(name.substr(0, equals));
    const std::string_view value = name.substr(equals + 1);
    if (key == "SC" || key == "SCRIPT") return findScript(value);
    if (key == "BLK" || key == "BLOCK") return findIn(kBlocks, looseName(value), anyCase);
    return key == "GC" || key == "GENERALCATEGORY" ? findPlain(value, anyCase) : std::nullopt;
  }
  if (name.starts_with("In")) return findIn(kBlocks, looseName(name.substr(2)), anyCase);
  const bool prefixed = name.starts_with("Is");
  if (prefixed) name.remove_prefix(2);
  std::optional<CharacterSet> set;
  if (prefixed) set = findIn(kBinaryProperties, looseName(name), anyCase);
  if (!set && (prefixed || unicode)) set = findIn(kPosixNames, looseName(name), anyCase);
  if (!set) set = findPlain(name, anyCase);
  return set || !prefixed ? set : findScript(name);
}

}  // namespace headrace::rt::regex
