#include "runtime/json/json_path.h"

#include <fmt/core.h>

#include "runtime/json/json_tape.h"

namespace headrace::rt {
namespace {

using path::Outcome;

constexpr const char* kNotJson = "it is not valid JSON";
constexpr const char* kOnlyNull = "it is only null";

/// The place on the tape of what a step finds in a value, or zero. Of a repeated key, the last counts.
uint32_t follow(const JsonPath::PlainStep& step, const JsonTape& tape, uint32_t place, String text,
                Arena& arena) {
  if (text.data[tape.values[place].begin] != (step.index < 0 ? '{' : '[')) return 0;
  uint32_t found = 0;
  int64_t index = 0;
  for (uint32_t item = place + 1; item < tape.values[place].next; item = tape.values[item].next) {
    if (index++ == step.index) return item;
    if (step.index < 0 && keyOf(tape.values[item], text.data, arena) == step.key) found = item;
  }
  return found;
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
  const JsonTape& tape = scanToTape(text);
  if (tape.expected != nullptr) return {.kind = Outcome::Kind::Missing, .reason = kNotJson};
  if (text.data[tape.values.front().begin] == 'n') return error(kOnlyNull);
  uint32_t place = 0;
  for (const PlainStep& step : plainSteps_) {
    place = follow(step, tape, place, text, context.arena);
    if (place == 0) return {Outcome::Kind::Missing};
  }
  const JsonTape::Value& value = tape.values[place];
  JsonReading reading;
  return {Outcome::Kind::Found, wanted == Wanted::Contents
                                    ? jsonTree(context.arena, text.data, tape, place, reading)
                                    : jsonToken(context.arena, value.in(text.data), value.escaped)};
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
