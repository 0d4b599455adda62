#include "connectors/change_data/envelope_metadata.h"

#include <absl/functional/function_ref.h>

#include "runtime/functions/read_text.h"

namespace headrace::connectors {
namespace {

constexpr int32_t kMicrosecondDigits = 6;

/// Of an object or array that has been checked. An array's items have no key.
void forEachItem(const char* at, absl::FunctionRef<void(std::string_view key, const char* value)> visit) {
  const bool isObject = *at == '{';
  for (at = rt::skipJsonSpace(at + 1); *at != '}' && *at != ']';) {
    std::string_view key;
    if (isObject) at = rt::readJsonKey(at, key).at;
    visit(key, at);
    at = rt::skipJsonSpace(rt::skipJsonValue(at).at);
    if (*at == ',') at = rt::skipJsonSpace(at + 1);
  }
}

const char* find(const char* value, std::string_view path) {
  const size_t dot = path.find('.');
  const char* found = "null";
  if (*value != '{') return found;
  forEachItem(value, [&](std::string_view key, const char* item) {
    if (key == path.substr(0, dot)) found = item;
  });
  return dot == std::string_view::npos ? found : find(found, path.substr(dot + 1));
}

const char* find(const ChangeDecoder& decoder, rt::String path) {
  return find(path.view() == "schema" ? decoder.record() : decoder.payload(), path.view());
}

std::optional<rt::String> textOf(const char* value, rt::Arena& arena) {
  if (*value == 'n') return std::nullopt;
  const std::string_view text(value, rt::skipJsonValue(value).at);
  return *value == '"' ? rt::unescapeJson(text.substr(1, text.size() - 2), arena)
                       : rt::compactJson(text, arena);
}

}  // namespace

std::optional<rt::String> readEnvelopeText(rt::Context& context, const ChangeDecoder& decoder,
                                           rt::String path) {
  return textOf(find(decoder, path), context.arena);
}

std::optional<rt::Instant> readEnvelopeTime(rt::Context& context, const ChangeDecoder& decoder,
                                            rt::String path) {
  const std::optional<rt::String> text = readEnvelopeText(context, decoder, path);
  if (!text) return std::nullopt;
  if (const auto time = rt::readText<rt::Timestamp>(context, *text, {kMicrosecondDigits, 0}))
    return rt::Instant{time->millis, time->nanos, kMicrosecondDigits};
  const std::optional<int64_t> count = rt::readText<int64_t>(context, *text, {});
  int64_t millis = 0;
  if (!count || __builtin_mul_overflow(*count, decoder.envelope().millisPerTick, &millis))
    return std::nullopt;
  return rt::Instant{millis, 0, kMicrosecondDigits};
}

std::optional<rt::Array> readEnvelopeList(rt::Context& context, const TypeInfo& type,
                                          const ChangeDecoder& decoder, rt::String path) {
  const char* value = find(decoder, path);
  if (*value != '[') return std::nullopt;
  rt::ListBuilder list(context.arena);
  forEachItem(value,
              [&](std::string_view /*key*/, const char* item) { list.add(textOf(item, context.arena)); });
  return list.finish<rt::Array>(type);
}

std::optional<rt::Map> readEnvelopeMap(rt::Context& context, const TypeInfo& type,
                                       const ChangeDecoder& decoder, rt::String path) {
  const char* value = find(decoder, path);
  if (*value != '{') return std::nullopt;
  rt::ListBuilder list(context.arena);
  forEachItem(value, [&](std::string_view key, const char* item) {
    list.add(rt::unescapeJson(key, context.arena));
    list.add(textOf(item, context.arena));
  });
  return rt::withUniqueKeys(context.arena, list.finish<rt::Map>(type));
}

}  // namespace headrace::connectors
