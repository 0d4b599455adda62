#include "runtime/functions/json_query.h"

#include <fmt/core.h>

#include "runtime/functions/text_limit.h"
#include "runtime/json/json_path.h"
#include "runtime/json/json_scan.h"
#include "runtime/json/json_tape.h"
#include "runtime/prepared.h"
#include "runtime/values/collection_builder.h"
#include "runtime/values/parse.h"

namespace headrace::rt {
namespace {

using path::Outcome;
using Kind = JsonNode::Kind;

bool isValid(String text) { return scanToTape(text).expected == nullptr; }

/// For a value of the wrong shape, which a lax path takes for none.
Outcome unfit(Prepared<JsonPath> path, const char* reason) {
  return {.kind = path->isLax() ? Outcome::Kind::Missing : Outcome::Kind::Error, .reason = reason};
}

template <JsonReturnable T>
std::optional<T> convert(const JsonNode& scalar) {
  if constexpr (OneOf<T, String>) {
    return scalar.text;
  } else {
    if (scalar.kind != (OneOf<T, bool> ? Kind::Boolean : Kind::Number)) return std::nullopt;
    return parseValue<T>(scalar.text, {}, Spelling::Format);
  }
}

/// An array or object, or why there is none.
Outcome findContainer(Context& context, String text, Prepared<JsonPath> path, JsonWrapper wrapper) {
  Outcome outcome = path->find(context, text, JsonPath::Wanted::Contents);
  if (outcome.kind != Outcome::Kind::Found) return outcome;
  if (wrapper == JsonWrapper::Unconditional ||
      (wrapper == JsonWrapper::Conditional && outcome.value.kind != Kind::Array)) {
    const std::span<JsonNode> only = context.arena.allocate<JsonNode>(1);
    only.front() = outcome.value;
    outcome.value = jsonArray(only);
  }
  if (!outcome.value.isContainer()) outcome = unfit(path, "the value is not an array or an object");
  return outcome;
}

/// Gives `write` what was found, or what stands in for it.
template <class T, class Write>
Fallible<std::optional<T>> finishQuery(Context& context, String text, Prepared<JsonPath> path,
                                       Outcome& outcome, JsonFallback onEmpty, JsonFallback onError,
                                       Write write) {
  if (outcome.kind == Outcome::Kind::Failed) return Failure{};
  if (outcome.kind != Outcome::Kind::Found) {
    const JsonFallback fallback = outcome.kind == Outcome::Kind::Missing ? onEmpty : onError;
    if (fallback == JsonFallback::Error) return path->fail(context, text, outcome.reason);
    if (fallback == JsonFallback::Null) return std::nullopt;
    outcome.value = {.kind = fallback == JsonFallback::EmptyArray ? Kind::Array : Kind::Object};
  }
  const std::optional<T> result = write(outcome.value);
  if (!result) return failTooLong(context, text.view());
  return std::optional(*result);
}

}  // namespace

template const JsonPath& prepare<JsonPath>(Context&, int32_t, String);

bool isJson(std::optional<String> text, JsonShape shape) {
  if (!text || !isValid(*text)) return false;
  const char first = *skipJsonSpace(text->data);
  const JsonShape found = first == '{'   ? JsonShape::Object
                          : first == '[' ? JsonShape::Array
                                         : JsonShape::Scalar;
  return shape == JsonShape::Value || shape == found;
}

Fallible<std::optional<bool>> jsonExists(Context& context, String text, Prepared<JsonPath> path,
                                         JsonTruth onError) {
  const Outcome outcome = path->find(context, text, JsonPath::Wanted::Surface);
  if (outcome.kind == Outcome::Kind::Failed) return Failure{};
  if (outcome.kind != Outcome::Kind::Error) return outcome.kind == Outcome::Kind::Found;
  if (onError == JsonTruth::Error) return path->fail(context, text, outcome.reason);
  if (onError == JsonTruth::Unknown) return std::nullopt;
  return onError == JsonTruth::True;
}

template <JsonReturnable T>
Fallible<std::optional<T>> jsonValue(Context& context, String text, Prepared<JsonPath> path,
                                     JsonDefault onEmpty, std::optional<T> ifEmpty, JsonDefault onError,
                                     std::optional<T> ifError) {
  Outcome outcome = path->find(context, text, JsonPath::Wanted::Surface);
  if (outcome.kind == Outcome::Kind::Failed) return Failure{};
  if (outcome.kind == Outcome::Kind::Found) {
    if (!outcome.value.isContainer()) {
      if (const std::optional<T> value = convert<T>(outcome.value)) return value;
      // Flink always fails here. We do unless the query says what it wants instead.
      if (onError == JsonDefault::Default) return ifError;
      return path->fail(
          context, text,
          fmt::format("the {}{} is not {}", outcome.value.kind == Kind::String ? "string " : "value ",
                      quoteForMessage(outcome.value.text.view()),
                      OneOf<T, bool>     ? "a BOOLEAN"
                      : OneOf<T, double> ? "a DOUBLE"
                                         : "an INT"));
    }
    outcome = unfit(path, "the value is not a scalar; JSON_QUERY gives arrays and objects");
  }
  const bool isEmpty = outcome.kind == Outcome::Kind::Missing;
  if ((isEmpty ? onEmpty : onError) == JsonDefault::Error) return path->fail(context, text, outcome.reason);
  return isEmpty ? ifEmpty : ifError;
}

template <class T>
using JsonValueOf = Fallible<std::optional<T>>(Context&, String, Prepared<JsonPath>, JsonDefault,
                                               std::optional<T>, JsonDefault, std::optional<T>);
template JsonValueOf<String> jsonValue;
template JsonValueOf<bool> jsonValue;
template JsonValueOf<int32_t> jsonValue;
template JsonValueOf<double> jsonValue;

Fallible<std::optional<String>> jsonQuery(Context& context, String text, Prepared<JsonPath> path,
                                          JsonWrapper wrapper, JsonFallback onEmpty, JsonFallback onError) {
  Outcome outcome = findContainer(context, text, path, wrapper);
  return finishQuery<String>(context, text, path, outcome, onEmpty, onError, [&](const JsonNode& value) {
    return writeJson(context.arena, value, kMaxTextBytes);
  });
}

Fallible<std::optional<Array>> jsonQueryArray(Context& context, const TypeInfo& type, String text,
                                              Prepared<JsonPath> path, JsonWrapper wrapper,
                                              JsonFallback onEmpty, JsonFallback onError) {
  Outcome outcome = findContainer(context, text, path, wrapper);
  if (outcome.kind == Outcome::Kind::Found && outcome.value.kind != Kind::Array) {
    outcome = {.kind = Outcome::Kind::Error, .reason = "the value is not an array"};
  }
  const auto write = [&](const JsonNode& array) -> std::optional<Array> {
    ListBuilder list(context.arena);
    for (const JsonNode& item : array.items) {
      const std::optional<String> element =
          item.isContainer() ? writeJson(context.arena, item, kMaxTextBytes) : item.text;
      if (!element || list.bytes() > kMaxTextBytes) return std::nullopt;
      list.add(item.kind == Kind::Null ? std::nullopt : element);
    }
    return list.finish<Array>(type);
  };
  return finishQuery<Array>(context, text, path, outcome, onEmpty, onError, write);
}

std::optional<String> pathFault(Context& context, Prepared<JsonPath> path) {
  const std::string& fault = path->parsed().fault;
  return fault.empty() ? std::nullopt : std::optional(context.arena.copy(fault));
}

bool isUnsupportedPath(Prepared<JsonPath> path) { return path->parsed().unsupported; }

String jsonUnquote(Context& context, String text) {
  if (text.size < 2 || text.data[0] != '"' || text.end()[-1] != '"') return text;
  const String inside{text.data + 1, text.size - 2};
  if (!isValid(text)) return text;
  size_t escape = inside.view().find('\\');
  if (escape == std::string_view::npos) return inside;
  // Flink goes on past the end of the first string, which is all that has been checked.
  while (escape != std::string_view::npos) {
    const char* end = skipJsonEscape(inside.data + escape);
    if (end == nullptr || end > inside.end()) return text;
    escape = inside.view().find('\\', end - inside.data);
  }
  return unescapeJson(inside.view(), context.arena);
}

}  // namespace headrace::rt
