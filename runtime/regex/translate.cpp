#include "runtime/regex/translate.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/values/unicode.h"

namespace headrace::rt::regex {
namespace {

using Kind = Node::Kind;

/// PCRE2 looks behind only by fixed lengths, so a lookbehind is spelt as one choice for each way to match.
struct Way {
  std::string pattern;
  std::vector<int32_t> groups;

  void append(const Way& next) {
    pattern += next.pattern;
    groups.insert(groups.end(), next.groups.begin(), next.groups.end());
  }
};
using Ways = std::vector<Way>;

constexpr size_t kMostBytes = 16 << 20;
constexpr size_t kMostWays = 1024;

[[noreturn]] void refuseLookbehind() {
  throw Refusal{fmt::format(
      "a lookbehind with no longest match, or more than {} ways to match, is not supported yet", kMostWays)};
}

size_t bytesOf(const Ways& ways) {
  size_t bytes = 0;
  for (const Way& way : ways) bytes += way.pattern.size();
  return bytes;
}

void checkSize(size_t ways, size_t bytes) {
  if (ways > kMostWays) refuseLookbehind();
  if (bytes > kMostBytes) throw Refusal{"it is too large"};
}

/// Makes `ways` each of them followed by each of `next`.
void extend(Ways& ways, const Ways& next) {
  checkSize(ways.size() * next.size(), bytesOf(ways) * next.size() + bytesOf(next) * ways.size());
  if (next.size() == 1) {
    for (Way& way : ways) way.append(next.front());
    return;
  }
  for (const Way& first : std::exchange(ways, {})) {
    for (const Way& second : next) ways.emplace_back(first).append(second);
  }
}

void addChoices(Ways& ways, const Ways& more) {
  ways.insert(ways.end(), more.begin(), more.end());
  checkSize(ways.size(), bytesOf(ways));
}

Way enclose(Way opener, const Ways& choices) {
  for (const Way& choice : choices) {
    opener.append(choice);
    opener.pattern += '|';
  }
  opener.pattern.back() = ')';
  return opener;
}

bool hasReference(const Node& node) {
  return node.kind == Kind::Reference || std::ranges::any_of(node.parts, hasReference);
}

/// The C of a pattern that begins with `C*`, `C+` or the like, where C is one character; or null.
const Node* leadingRun(const Node& node) {
  if (node.parts.empty()) return nullptr;
  const Node& first = node.parts.front();
  if (node.kind == Kind::Sequence || (node.kind == Kind::Group && node.text != "(?>"))
    return leadingRun(first);
  return node.kind == Kind::Repeat && node.most == kUnbounded && first.kind == Kind::Character ? &first
                                                                                               : nullptr;
}

class Writer {
 public:
  Writer(const Syntax& syntax, Dialect dialect) : groups_(syntax.groups), dialect_(dialect) {}

  /// If `(?=C*...)` fails where a match would start, it fails all along that run of Cs. Skipping the run
  /// makes a search for `(?=.*a)(?=.*b)` linear.
  Way writeWhole(const Node& root) const {
    if (dialect_ != Dialect::Pcre2 || root.kind != Kind::Sequence || hasReference(root)) return write(root);
    Ways ways(1);
    bool atStart = true;
    for (const Node& part : root.parts) {
      atStart =
          atStart && (part.kind == Kind::Anchor || part.kind == Kind::Ahead || part.kind == Kind::Behind);
      Way way = write(part);
      if (const Node* run = atStart && part.text == "(?=" ? leadingRun(part.parts.front()) : nullptr)
        way.pattern = fmt::format("(?>{}|{}*+(*SKIP)(*FAIL))", way.pattern, run->text);
      extend(ways, {way});
    }
    return std::move(ways.front());
  }

  Way write(const Node& node) const {
    switch (node.kind) {
      case Kind::Sequence: {
        Ways ways(1);
        for (const Node& part : node.parts) extend(ways, {write(part)});
        return std::move(ways.front());
      }
      case Kind::Choice: {
        Ways choices;
        size_t bytes = 0;
        for (const Node& part : node.parts)
          checkSize(1, bytes += choices.emplace_back(write(part)).pattern.size());
        Way way = enclose({"(?:", {}}, choices);
        // The JIT of PCRE2 10.42 skips a repeat that has failed further on, which after a choice loses
        // matches: (?:ba|b)a*[ab] in "ba". An empty lookahead ends that short cut.
        if (dialect_ == Dialect::Pcre2) way.pattern += "(?=)";
        return way;
      }
      case Kind::Anchor:
        return {dialect_ == Dialect::Re2 && !node.simpler.empty() ? std::string(node.simpler) : node.text,
                {}};
      case Kind::Character:
      case Kind::Opaque: return {node.text, {}};
      case Kind::Group:
      case Kind::Ahead: return enclose(opener(node), {write(node.parts.front())});
      case Kind::Behind: return enclose(opener(node), fixedWays(node.parts.front()));
      case Kind::Repeat: return repeat(node, node.fewest, node.most);
      case Kind::Reference:
        return {node.group > groups_ ? "(?!)" : fmt::format("{}\\k<g{}>)", node.text, node.group), {}};
    }
  }

 private:
  /// PCRE2's groups are named, since copies of a group have different numbers.
  Way opener(const Node& node) const {
    if (node.group == 0) return {node.text, {}};
    return {dialect_ == Dialect::Re2 ? "(" : fmt::format("(?<g{}>", node.group), {node.group}};
  }

  Way repeat(const Node& node, int32_t fewest, int32_t most) const {
    const Node& part = node.parts.front();
    const bool enclosed = part.kind == Kind::Character || part.kind == Kind::Group;
    Way way = enclosed ? write(part) : enclose({"(?:", {}}, {write(part)});
    way.pattern +=
        fmt::format("{{{},{}}}{}", fewest, most == kUnbounded ? "" : std::to_string(most), node.text);
    return way;
  }

  Ways fixedWays(const Node& node) const {
    Ways ways;
    switch (node.kind) {
      case Kind::Sequence:
        ways.emplace_back();
        for (const Node& part : node.parts) extend(ways, fixedWays(part));
        return ways;
      case Kind::Choice:
        for (const Node& part : node.parts) addChoices(ways, fixedWays(part));
        return ways;
      case Kind::Group:
        for (const Way& way : fixedWays(node.parts.front())) ways.push_back(enclose(opener(node), {way}));
        return ways;
      case Kind::Repeat: return repeatedWays(node);
      case Kind::Opaque:
      case Kind::Reference: refuseLookbehind();
      default: return {write(node)};
    }
  }

  Ways repeatedWays(const Node& node) const {
    if (static_cast<size_t>(node.most) > kMostWays) refuseLookbehind();
    const Node& part = node.parts.front();
    const Ways once = fixedWays(part);
    Ways ways;
    Ways repeats(1);
    for (int32_t count = 0; count <= node.most; ++count) {
      if (count > 0) extend(repeats, once);
      if (count < node.fewest) continue;
      addChoices(ways, part.kind == Kind::Character ? Ways{repeat(node, count, count)} : repeats);
    }
    return ways;
  }

  int32_t groups_;
  Dialect dialect_;
};

/// In bytes, up to kUnbounded.
int64_t longestMatch(const Node& node) {
  int64_t bytes = 0;
  switch (node.kind) {
    case Kind::Character: return node.literal && *node.literal < 0x80 ? 1 : 4;
    case Kind::Opaque:
    case Kind::Reference: return kUnbounded;
    case Kind::Anchor:
    case Kind::Ahead:
    case Kind::Behind: return 0;
    case Kind::Repeat: bytes = node.most * longestMatch(node.parts.front()); break;
    case Kind::Choice:
      for (const Node& part : node.parts) bytes = std::max(bytes, longestMatch(part));
      break;
    case Kind::Sequence:
    case Kind::Group:
      for (const Node& part : node.parts) bytes += longestMatch(part);
  }
  return std::min<int64_t>(bytes, kUnbounded);
}

bool isRegular(const Node& node) {
  const bool atomic = node.text == "(?>" || (node.kind == Kind::Repeat && node.text == "+");
  return !atomic && node.kind != Kind::Ahead && node.kind != Kind::Behind && node.kind != Kind::Reference &&
         std::ranges::all_of(node.parts, isRegular);
}

/// The parts that a match passes through in turn, once each.
void listSteps(const Node& node, std::vector<const Node*>& steps) {
  if (node.kind != Kind::Sequence && node.kind != Kind::Group) return steps.push_back(&node);
  for (const Node& part : node.parts) listSteps(part, steps);
}

}  // namespace

Translation translate(const Syntax& syntax, Dialect dialect) {
  Way way = Writer(syntax, dialect).writeWhole(syntax.root);
  way.groups.insert(way.groups.begin(), 0);
  return {std::move(way.pattern), std::move(way.groups), isRegular(syntax.root)};
}

Landmark findLandmark(const Syntax& syntax) {
  // A search for a pattern with \G cannot skip ahead, and one that is tied to the start has no need to.
  std::vector<const Node*> steps;
  listSteps(syntax.root, steps);
  if (syntax.continues || steps.empty() || steps.front()->text == "\\A") return {};

  Landmark best;
  int64_t reach = 0;
  for (size_t next = 0; next < steps.size(); ++next) {
    const size_t first = next;
    std::string run;
    for (; next < steps.size() && steps[next]->literal; ++next) {
      char bytes[4];
      run.append(bytes, putCharacter(bytes, *steps[next]->literal));
    }
    if (run.size() > best.text.size())
      best = {run, reach, next - first == steps.size() && syntax.groups == 0};
    if (next < steps.size()) reach += std::ssize(run) + longestMatch(*steps[next]);
  }
  return best.complete || best.text.size() > 1 ? best : Landmark{};
}

}  // namespace headrace::rt::regex
