#include "runtime/json/json_path.h"

#include <fmt/core.h>

#include <span>

#include "runtime/json/json_scan.h"
#include "runtime/values/cpu_levels.h"

namespace headrace::rt {
namespace {

using path::Outcome;

constexpr const char* kNotJson = "it is not valid JSON";
constexpr const char* kOnlyNull = "it is only null";

struct Token {
  const char* begin = nullptr;
  const char* end = nullptr;
  bool escaped = false;
};

/// Follows a plain path while the text is scanned.
class PlainFinder {
 public:
  PlainFinder(Arena& arena, std::span<const JsonPath::PlainStep> steps) : arena_(arena), steps_(steps) {}

  [[gnu::always_inline]] void enter(size_t depth, const JsonKey* key, const char* at) {
    if (depth != onPath_ || depth > steps_.size() || (depth > 0 && !isWanted(steps_[depth - 1], key))) return;
    // Of a repeated key, the last counts.
    found_.begin = depth == steps_.size() ? at : nullptr;
    ++onPath_;
    index_ = 0;
  }

  [[gnu::always_inline]] void leave(size_t depth, bool escaped, const char* at) {
    if (depth + 1 != onPath_) return;
    if (depth == steps_.size()) found_ = {found_.begin, at, escaped};
    --onPath_;
    index_ = kPastAnyIndex;
  }

  Token found() const { return found_; }

 private:
  static constexpr int64_t kPastAnyIndex = int64_t{1} << 32;

  [[gnu::always_inline]] bool isWanted(const JsonPath::PlainStep& step, const JsonKey* key) {
    if (key == nullptr) return index_++ == step.index;
    return step.index < 0 && (key->escaped ? unescapeJson(key->text, arena_).view() : key->text) == step.key;
  }

  Arena& arena_;
  std::span<const JsonPath::PlainStep> steps_;
  /// How many of the values that have begun and not ended lie on the path.
  size_t onPath_ = 0;
  int64_t index_ = 0;
  Token found_;
};

[[gnu::always_inline]] inline bool scanForToken(Arena* arena, String text,
                                                const std::vector<JsonPath::PlainStep>* steps, Token* token) {
  PlainFinder finder(*arena, *steps);
  if (scanJsonText(*arena, text, finder) != nullptr) return false;
  *token = finder.found();
  return true;
}

Outcome error(const char* reason) { return {.kind = Outcome::Kind::Error, .reason = reason}; }

}  // namespace

JsonPath::JsonPath(std::string_view text) : text_(text), parsed_(path::parse(text)) {
  for (const path::Step& step : parsed_.steps.list) {
    const auto* keys = std::get_if<path::Keys>(&step);
    const auto* indexes = std::get_if<path::Indexes>(&step);
    if (keys != nullptr && keys->names.size() == 1) {
      plainSteps_.push_back({.key = keys->names.front()});
    } else if (indexes != nullptr && indexes->places.size() == 1 && indexes->places.front() >= 0) {
      plainSteps_.push_back({.index = indexes->places.front()});
    }
  }
  isPlain_ = parsed_.fault.empty() && plainSteps_.size() == parsed_.steps.list.size();
}

Outcome JsonPath::find(Context& context, String text, Wanted wanted) const {
  Outcome outcome = isPlain_ ? findPlain(context, text, wanted) : findInTree(context, text);
  const bool isNull = outcome.kind == Outcome::Kind::Found && outcome.value.kind == JsonNode::Kind::Null;
  if (isNull || outcome.kind == Outcome::Kind::Missing) {
    outcome.kind = parsed_.lax ? Outcome::Kind::Missing : Outcome::Kind::Error;
    if (outcome.reason == nullptr) outcome.reason = isNull ? "the value is null" : "there is no such value";
  }
  return outcome;
}

Outcome JsonPath::findPlain(Context& context, String text, Wanted wanted) const {
  Token token;
  if (!withBestVectors<scanForToken>(&context.arena, text, &plainSteps_, &token)) {
    return {.kind = Outcome::Kind::Missing, .reason = kNotJson};
  }
  if (*skipJsonSpace(text.data) == 'n') return error(kOnlyNull);
  if (token.begin == nullptr) return {Outcome::Kind::Missing};
  const String whole{token.begin, static_cast<size_t>(token.end - token.begin)};
  Outcome outcome{Outcome::Kind::Found, jsonToken(context.arena, whole, token.escaped)};
  if (wanted == Wanted::Contents && outcome.value.isContainer())
    parseJson(context.arena, whole, outcome.value);
  return outcome;
}

Outcome JsonPath::findInTree(Context& context, String text) const {
  if (parsed_.unsupported) {
    fail(context, text, parsed_.fault);
    return {Outcome::Kind::Failed};
  }
  JsonNode document;
  if (parseJson(context.arena, text, document) != nullptr)
    return {.kind = Outcome::Kind::Missing, .reason = kNotJson};
  if (!parsed_.fault.empty()) return error(parsed_.fault.c_str());
  if (document.kind == JsonNode::Kind::Null) return error(kOnlyNull);
  return path::evaluate(context, parsed_, document, text.size);
}

Failure JsonPath::fail(Context& context, String text, std::string_view reason) const {
  return context.fail(fmt::format("cannot read {} from {}: {}", quoteForMessage(text_),
                                  quoteForMessage(text.view()), reason));
}

}  // namespace headrace::rt
