#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/regex/character_set.h"
#include "runtime/regex/scanner.h"
#include "runtime/regex/syntax.h"

namespace headrace::rt::regex {
namespace {

using Kind = Node::Kind;

constexpr int kDeepest = 100;

constexpr std::u32string_view kLineBreaks = U"\n\n\r\r\x85\x85\x2028\x2029";
constexpr std::u32string_view kVerticalSpace = U"\n\r\x85\x85\x2028\x2029";
constexpr std::u32string_view kHorizontalSpace =
    U"\t\t  \xA0\xA0\x1680\x1680\x180E\x180E\x2000\x200A\x202F\x202F\x205F\x205F\x3000\x3000";

// "\r\n" is one line break, so nothing begins or ends inside it.
constexpr std::string_view kLineStart = R"((?:\A|(?<=[\n\x{85}\x{2028}\x{2029}])|(?<=\r)(?!\n))(?!\z))";
constexpr std::string_view kLineEnd = R"((?=\z|[\r\x{85}\x{2028}\x{2029}]|(?<!\r)\n))";
constexpr std::string_view kLastLineEnd = R"((?=\z|(?:\r\n|[\r\x{85}\x{2028}\x{2029}]|(?<!\r)\n)\z))";

Node character(const CharacterSet& set) {
  return {.kind = Kind::Character, .text = set.toPattern(), .literal = set.single()};
}

Node around(Kind kind, std::string_view text, Node part) {
  Node node{.kind = kind, .text = std::string(text)};
  node.parts.push_back(std::move(part));
  return node;
}

class Parser {
 public:
  explicit Parser(std::string_view pattern) : in_(pattern) {}

  Syntax run() {
    syntax_.root = choice();
    if (!in_.atEnd()) throw Refusal{"a ')' has no '('"};
    return std::move(syntax_);
  }

 private:
  Node choice() {
    Node node{.kind = Kind::Choice};
    do {
      Node& sequence = node.parts.emplace_back();
      while (!in_.atEnd() && in_.peek() != '|' && in_.peek() != ')') {
        if (std::optional<Node> next = atom()) sequence.parts.push_back(repeated(std::move(*next)));
      }
    } while (in_.accept('|'));
    return node.parts.size() == 1 ? std::move(node.parts.front()) : std::move(node);
  }

  /// Nothing for a group that only sets flags.
  std::optional<Node> atom() {
    if (in_.peek() == '{') return Node{};  // Java repeats nothing
    switch (const char32_t next = in_.take()) {
      case '(': return group();
      case '[': return character(bracket());
      case '\\': return escape();
      case '^':
        if (!in_.has('m')) return anchor("\\A");
        return anchor(in_.has('d') ? R"((?<![^\n])(?!\z))" : kLineStart, "(?m:^)", Fidelity::Plain);
      case '$':
        if (!in_.has('m')) return lastLineEnd();
        return anchor(in_.has('d') ? R"((?![^\n]))" : kLineEnd, "(?m:$)", Fidelity::Plain);
      case '.':
        return character(CharacterSet(in_.has('s')   ? U""
                                      : in_.has('d') ? U"\n\n"
                                                     : kLineBreaks)
                             .complement());
      case '*':
      case '+':
      case '?': throw Refusal{fmt::format("a '{}' has nothing to repeat", static_cast<char>(next))};
      default: return character(range(unquoted(next), unquoted(next)));
    }
  }

  Node repeated(Node part) {
    int32_t fewest = 0;
    int32_t most = kUnbounded;
    if (in_.accept('+')) {
      fewest = 1;
    } else if (in_.accept('?')) {
      most = 1;
    } else if (in_.accept('{')) {
      most = fewest = count();
      if (in_.accept(',')) most = in_.peek() == '}' ? kUnbounded : count();
      in_.expect('}');
      if (most < fewest) throw Refusal{fmt::format("{{{},{}}} is backwards", fewest, most)};
    } else if (!in_.accept('*')) {
      return part;
    }
    Node node = around(Kind::Repeat, in_.accept('?') ? "?" : in_.accept('+') ? "+" : "", std::move(part));
    node.fewest = fewest;
    node.most = most;
    return node;
  }

  int32_t count() {
    const auto number = in_.takeNumber(10, 1, std::numeric_limits<int>::max(), kUnbounded);
    if (!number) throw Refusal{"a '{' must begin a count, as in {2} or {2,5}"};
    return static_cast<int32_t>(*number);
  }

  std::optional<Node> group() {
    const uint32_t outerFlags = in_.flags;
    Node node{.kind = Kind::Group, .text = "(?:"};
    if (!in_.accept('?')) {
      node.group = ++syntax_.groups;
    } else if (in_.accept('>')) {
      node.text = "(?>";
    } else {
      const bool behind = in_.accept('<');
      if (in_.peek() == '=' || in_.peek() == '!') {
        node.kind = behind ? Kind::Behind : Kind::Ahead;
        node.text = fmt::format("(?{}{}", behind ? "<" : "", static_cast<char>(in_.take()));
      } else if (behind) {
        node.group = ++syntax_.groups;
        const auto [entry, added] = names_.emplace(groupName(), node.group);
        if (!added) throw Refusal{fmt::format("two groups are named '{}'", entry->first)};
      } else {
        in_.takeFlags();
        if (in_.accept(')')) return std::nullopt;
        if (!in_.accept(':')) throw Refusal{"a '(?' begins neither a kind of group nor flags"};
      }
    }
    descend();
    node.parts.push_back(choice());
    --depth_;
    in_.expect(')');
    in_.flags = outerFlags;
    return node;
  }

  void descend() {
    if (++depth_ > kDeepest) throw Refusal{fmt::format("it is nested more than {} deep", kDeepest)};
  }

  std::string groupName() {
    std::string name = in_.takeUntil('>');
    if (!absl::ascii_isalpha(name[0]) || !std::ranges::all_of(name, absl::ascii_isalnum))
      throw Refusal{"a group's name must be a letter, then letters or digits"};
    return name;
  }

  Node anchor(std::string_view exact, std::string_view simpler = {}, Fidelity fidelity = Fidelity::Always) {
    syntax_.fidelity = std::max(syntax_.fidelity, fidelity);
    return {.kind = Kind::Anchor, .text = std::string(exact), .simpler = simpler};
  }

  Node lastLineEnd() {
    return anchor(in_.has('d') ? R"((?=\n?\z))" : kLastLineEnd, "\\z", Fidelity::Unterminated);
  }

  /// Unlike \w, it counts the letters of every alphabet.
  Node wordBoundary(bool wanted) {
    const CharacterSet word = in_.has('U') ? property("IsWord") : CharacterSet(U"__", R"(\p{L}\p{Nd}\p{Mn})");
    return anchor(fmt::format("(?:(?<={0})(?{1}{0})|(?<!{0})(?{2}{0}))", word.toPattern(), wanted ? '!' : '=',
                              wanted ? '=' : '!'),
                  wanted ? "\\b" : "\\B", Fidelity::Plain);
  }

  Node reference(int32_t group) const {
    return {.kind = Kind::Reference, .text = in_.has('i') ? "(?i:" : "(?:", .group = group};
  }

  /// It takes further digits while they name a group that has begun.
  Node numberedReference(int32_t group) {
    while (in_.peek() >= '0' && in_.peek() <= '9' &&
           group * 10 + static_cast<int32_t>(in_.peek() - '0') <= syntax_.groups) {
      group = group * 10 + static_cast<int32_t>(in_.take() - '0');
    }
    return reference(group);
  }

  Node namedReference() {
    in_.expect('<');
    const std::string name = groupName();
    if (!names_.contains(name)) throw Refusal{fmt::format("no group is named '{}'", name)};
    return reference(names_[name]);
  }

  Node escape() {
    const char32_t letter = in_.takeEscaped();
    if (letter >= '1' && letter <= '9') return numberedReference(static_cast<int32_t>(letter - '0'));
    switch (letter) {
      case 'k': return namedReference();
      case 'A': return anchor("\\A");
      case 'z': return anchor("\\z");
      case 'Z': return lastLineEnd();
      case 'G': syntax_.continues = true; return anchor("\\G");
      case 'b':
      case 'B': return wordBoundary(letter == 'b');
      case 'X': return {.kind = Kind::Opaque, .text = "\\X"};
      case 'R': {
        const Node both{.parts = {character(range('\r', '\r')), character(range('\n', '\n'))}};
        return {.kind = Kind::Choice, .parts = {both, character(CharacterSet(kVerticalSpace))}};
      }
      default:
        if (const auto set = namedSet(letter)) return character(*set);
        const char32_t code = in_.takeCharacterEscape(letter);
        return character(range(code, code));
    }
  }

  CharacterSet range(char32_t first, char32_t last) const {
    return {first, last, !in_.has('i') ? Folding::None : in_.has('u') ? Folding::Unicode : Folding::Ascii};
  }

  CharacterSet property(const std::string& name) const {
    if (auto set = findProperty(name, in_.has('i'), in_.has('U'))) return std::move(*set);
    const bool block = name.starts_with("In") || name.starts_with("bl");
    throw Refusal{fmt::format("\\p{{{}}} is unknown{}", name, block ? ", or not supported yet" : "")};
  }

  /// The set of \d and its kin, which in capitals is the complement.
  std::optional<CharacterSet> namedSet(char32_t letter) {
    CharacterSet set;
    switch (letter | 0x20) {
      case 'd': set = property("Digit"); break;
      case 's': set = property("Space"); break;
      case 'w': set = in_.has('U') ? property("IsWord") : CharacterSet(U"09AZ__az"); break;
      case 'h': set = CharacterSet(kHorizontalSpace); break;
      case 'v': set = CharacterSet(kVerticalSpace); break;
      case 'p': set = property(in_.accept('{') ? in_.takeUntil('}') : in_.takeOne()); break;
      default: return std::nullopt;
    }
    return letter >= 'a' ? set : set.complement();
  }

  CharacterSet bracket() {
    descend();
    const bool negated = in_.accept('^');
    // "&&" joins operands, each of which is a run of items.
    std::vector<CharacterSet> operands;
    bool inOperand = false;
    while (operands.empty() || !in_.accept(']')) {
      if (in_.atEnd()) throw Refusal{"a ']' is missing"};
      if (in_.peek() == '&' && in_.peekSecond() == '&') {
        in_.take();
        in_.take();
        inOperand = false;
      } else {
        if (!std::exchange(inOperand, true)) operands.emplace_back();
        operands.back().add(bracketItem());
      }
    }
    --depth_;
    // In pairs, so that a long chain takes neither quadratic time nor deep nesting.
    for (size_t i = 0; i + 1 < operands.size(); i += 2)
      operands.push_back(operands[i].intersection(operands[i + 1]));
    return negated ? operands.back().complement() : operands.back();
  }

  CharacterSet bracketItem() {
    if (in_.accept('[')) return bracket();
    char32_t first = in_.take();
    if (first == '\\') {
      const char32_t letter = in_.takeEscaped();
      if (auto set = namedSet(letter)) return std::move(*set);
      first = in_.takeCharacterEscape(letter);
    }
    first = unquoted(first);
    if (in_.peek() != '-' || in_.peekSecond() == '[' || in_.peekSecond() == ']') return range(first, first);
    in_.take();
    if (in_.atEnd()) throw Refusal{"a ']' is missing"};
    const char32_t last =
        in_.accept('\\') ? in_.takeCharacterEscape(in_.takeEscaped()) : unquoted(in_.take());
    if (last < first) throw Refusal{"a range of characters is backwards"};
    return range(first, last);
  }

  Scanner in_;
  Syntax syntax_;
  std::map<std::string, int32_t> names_;
  int depth_ = 0;
};

}  // namespace

Syntax parse(std::string_view pattern) { return Parser(pattern).run(); }

}  // namespace headrace::rt::regex
