#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "runtime/json/json_scan.h"
#include "runtime/json/json_steps.h"

namespace headrace::rt::path {
namespace {

constexpr int kMaxNesting = 100;
constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kRelationSymbols = "<>=~!";
constexpr std::string_view kFunctions[] = {"length", "keys", "min", "max", "sum", "avg", "stddev"};

/// After a fault nothing is left to read, so every rule soon returns.
class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Parsed parse() && {
    skipSpaces();
    parsed_.lax = acceptMode("lax");
    if (!parsed_.lax) acceptMode("strict");
    rest_ = rest_.substr(0, rest_.find_last_not_of(' ') + 1);
    const std::string rooted = (atAny("$@") ? "" : "$.") + std::string(rest_);
    rest_ = std::string_view(rooted).substr(1);
    parsed_.steps.list = steps(" ");
    if (!rest_.empty()) expected("brackets around a key with spaces, as in $['a b'],");
    return std::move(parsed_);
  }

 private:
  void fail(std::string fault, bool unsupported) {
    if (parsed_.fault.empty()) {
      parsed_.fault = std::move(fault);
      parsed_.unsupported = unsupported;
    }
    rest_ = {};
  }

  void expected(std::string_view what) {
    fail(fmt::format("expected {} at {}", what,
                     rest_.empty() ? "the end of the path" : quoteForMessage(rest_)),
         false);
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view takeAny(std::string_view characters) { return take(rest_.find_first_not_of(characters)); }
  std::string_view takeLetters() {
    return take(std::ranges::find_if_not(rest_, absl::ascii_isalpha) - rest_.begin());
  }
  void skipSpaces() { takeAny(kSpaces); }
  bool atAny(std::string_view characters) const {
    return !rest_.empty() && characters.find(rest_.front()) != std::string_view::npos;
  }

  bool accept(std::string_view symbol) { return rest_.starts_with(symbol) && !take(symbol.size()).empty(); }
  bool acceptSpaced(std::string_view symbol) {
    skipSpaces();
    return accept(symbol);
  }
  void expect(std::string_view symbol) {
    if (!acceptSpaced(symbol)) expected(fmt::format("'{}'", symbol));
  }

  bool acceptMode(std::string_view mode) {
    const size_t end = rest_.find_first_of(kSpaces);
    if (end != mode.size() || strncasecmp(rest_.data(), mode.data(), end) != 0) return false;
    take(end);
    skipSpaces();
    return true;
  }

  Arena& literals() {
    if (!parsed_.literals) parsed_.literals = std::make_unique<Arena>();
    return *parsed_.literals;
  }

  /// What follows the root, up to one of `ends`.
  std::vector<Step> steps(std::string_view ends) {
    std::vector<Step> list;
    bool endsInFunction = false;
    if (!rest_.empty() && !atAny(ends) && !atAny(".[")) expected("'.' or '['");
    while (!rest_.empty() && !atAny(ends)) {
      if (accept("..")) {
        list.emplace_back(Descent{});
      } else {
        accept(".");
      }
      if (accept("[")) {
        list.push_back(bracketed());
        expect("]");
      } else if (accept("*")) {
        list.emplace_back(Wildcard{});
      } else {
        list.push_back(named(ends));
        endsInFunction = !std::holds_alternative<Keys>(list.back()) && (rest_.empty() || atAny(ends));
      }
    }
    // A function takes all that a descent from the root has found together. Its length is that of their
    // items.
    if (endsInFunction && std::holds_alternative<Descent>(list.front())) {
      const auto* function = std::get_if<Function>(&list.back());
      if (function != nullptr && *function == Function::Length) list.emplace(list.end() - 1, Wildcard{});
      list.emplace(list.end() - 1, Gathering{});
    }
    return list;
  }

  Step named(std::string_view ends) {
    const std::string_view name = take(rest_.find_first_of(std::string(ends) + ".[("));
    if (name.empty()) expected("a key");
    if (!accept("(")) return Keys{{std::string(name)}};
    const auto* function = std::ranges::find(kFunctions, name == "size" ? "length" : name);
    const bool isKnown = function != std::end(kFunctions);
    if (isKnown && accept(")")) return static_cast<Function>(function - kFunctions);
    if ((name == "first" || name == "last") && accept(")")) return Indexes{{name == "first" ? 0 : -1}};
    if (name == "index") {
      if (const auto place = acceptInteger(); place && acceptSpaced(")")) return Indexes{{*place}};
    }
    if (isKnown || name == "index" || name == "concat" || name == "append") {
      fail(fmt::format("this use of {}() in a JSON path is not supported yet", name), true);
    }
    fail(fmt::format("a path has no function {}", quoteForMessage(name)), false);
    return {};
  }

  Step bracketed() {
    if (acceptSpaced("*")) return Wildcard{};
    if (accept("?")) {
      expect("(");
      Selection selection{std::make_shared<Filter>(alternatives())};
      expect(")");
      return selection;
    }
    if (atAny("'\"")) {
      Keys keys{{quoted()}};
      while (acceptSpaced(",")) keys.names.push_back(quoted());
      return keys;
    }
    const std::optional<int32_t> first = acceptInteger();
    if (acceptSpaced(":")) {
      const Slice slice{first, acceptInteger()};
      if (!slice.from && !slice.to) expected("an index");
      // Flink reads a stride and then ignores it.
      if (acceptSpaced(":") && acceptInteger().value_or(1) != 1)
        fail("a slice with a stride is not supported yet", true);
      return slice;
    }
    Indexes indexes;
    for (std::optional<int32_t> place = first; place; place = acceptInteger()) {
      indexes.places.push_back(*place);
      if (!acceptSpaced(",")) return indexes;
    }
    expected("an index, a key in quotes, '*' or '?'");
    return {};
  }

  std::optional<int32_t> acceptInteger() {
    skipSpaces();
    int32_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) return std::nullopt;
    take(end - rest_.data());
    return number;
  }

  /// Up to the first `closer` that has no backslash before it, which it takes too.
  std::string_view enclosed(char closer) {
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != closer) end += rest_[end] == '\\' ? 2 : 1;
    const std::string_view inside = take(end);
    expect({&closer, 1});
    return inside;
  }

  /// It has the escapes of JSON. Any other character stands for itself after a backslash.
  std::string quoted() {
    skipSpaces();
    if (!atAny("'\"")) expected("a quote");
    if (rest_.empty()) return {};
    const std::string written(enclosed(take(1).front()));
    std::string text;
    for (const char* at = written.c_str(); at < written.c_str() + written.size(); ++at) {
      if (*at == '\\' && skipJsonEscape(at) == nullptr) continue;
      if (*at == '\\') text += *at++;
      text += *at;
    }
    return text.find('\\') == std::string::npos ? text : std::string(unescapeJson(text, literals()).view());
  }

  template <class Rule>
  auto nested(Rule rule) {
    if (++nesting_ > kMaxNesting)
      fail(fmt::format("a JSON path can nest at most {} deep", kMaxNesting), true);
    auto result = rest_.empty() ? decltype(rule()){} : rule();
    --nesting_;
    return result;
  }

  Filter alternatives() {
    Filter any{.kind = Filter::Kind::Any};
    do {
      Filter all{.kind = Filter::Kind::All};
      do {
        all.parts.push_back(nested([&] { return condition(); }));
      } while (acceptSpaced("&&"));
      any.parts.push_back(std::move(all));
    } while (acceptSpaced("||"));
    return any;
  }

  Filter condition() {
    if (acceptSpaced("!")) {
      Filter none{.kind = Filter::Kind::None};
      none.parts.push_back(nested([&] { return condition(); }));
      return none;
    }
    if (accept("(")) {
      Filter inner = alternatives();
      expect(")");
      return inner;
    }
    Filter test{.kind = Filter::Kind::Exists, .left = operand()};
    skipSpaces();
    if (atAny(")&|") && std::holds_alternative<Steps>(test.left)) return test;
    std::string name(atAny(kRelationSymbols) ? takeAny(kRelationSymbols) : takeLetters());
    absl::AsciiStrToLower(&name);
    if (name == "=~") {
      test.kind = Filter::Kind::Match;
      test.pattern = pattern();
      return test;
    }
    test.kind = Filter::Kind::Relation;
    test.relation = findJsonRelation(name);
    if (test.relation == nullptr) expected("an operator, such as '==',");
    test.right = operand();
    return test;
  }

  /// `/text/flags`.
  std::shared_ptr<const Regex> pattern() {
    expect("/");
    const std::string_view text = enclosed('/');
    const std::string_view flags = takeAny("dixmsuU");
    auto regex = std::make_shared<Regex>(
        flags.empty() ? std::string(text) : fmt::format("(?{}){}", flags, text), Regex::Extent::WholeText);
    if (!regex->fault().empty()) fail(regex->fault(), true);
    return regex;
  }

  Operand operand() {
    skipSpaces();
    if (!atAny("$@")) return literal();
    const bool fromRoot = take(1) == "$";
    return Steps{fromRoot, steps(" <>=~!)&|")};
  }

  JsonNode literal() {
    skipSpaces();
    if (atAny("'\"")) return {.kind = JsonNode::Kind::String, .text = literals().copy(quoted())};
    if (atAny("[{")) return nested([&] { return container(); });
    const std::string_view token = rest_.substr(0, rest_.find_first_of(" )]},&|<>=!"));
    JsonNode value;
    if (parseJson(literals(), {token.data(), token.size()}, value) != nullptr) expected("a value");
    take(token.size());
    return value;
  }

  JsonNode container() {
    const bool isObject = take(1) == "{";
    const std::string_view closer = isObject ? "}" : "]";
    std::vector<JsonNode> items;
    for (bool more = !acceptSpaced(closer); more;) {
      const std::string_view key = isObject ? literals().copy(quoted()).view() : "";
      if (isObject) expect(":");
      items.emplace_back(literal()).key = key;
      more = acceptSpaced(",");
      if (!more) expect(closer);
    }
    const std::span<JsonNode> kept = literals().allocate<JsonNode>(items.size());
    std::ranges::copy(items, kept.begin());
    return isObject ? jsonObject(literals(), kept) : jsonArray(kept);
  }

  std::string_view rest_;
  Parsed parsed_;
  int nesting_ = 0;
};

}  // namespace

Parsed parse(std::string_view text) { return Parser(text).parse(); }

}  // namespace headrace::rt::path
