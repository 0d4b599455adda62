// Family: JSON
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/declare.h"
#include "runtime/values/collection.h"
#include "runtime/values/format.h"

// The functions that write JSON. Those with clauses of their own are described in
// frontend/binder/json_forms.cpp.
namespace headrace::rt {

/// A value as JSON, without spaces. A ROW or a MAP with text keys becomes an object, whose keys are sorted.
/// Bytes become base64, and a timestamp is written as in ISO 8601.
HEADRACE_SCALAR(Names("JSON_STRING"), Example("JSON_STRING(MAP['b', 1.5, 'a', 2.0])", R"({"a":2.0,"b":1.5})"))
Fallible<String> jsonString(Context& context, Any value);

HEADRACE_SCALAR(Names("JSON_STRING"))
Fallible<String> jsonString(Context& context, String value);

HEADRACE_SCALAR(Names("JSON_STRING"))
inline String jsonString(Context& context, int64_t value) {
  return context.arena.keep(formatInteger(context.arena.reserve(kMaxFormattedBytes), value));
}

/// The text as a JSON string of ASCII characters.
HEADRACE_SCALAR(Names("JSON_QUOTE"), Example("JSON_QUOTE('café')", R"("caf\u00e9")"))
Fallible<String> jsonQuote(Context& context, String text);

HEADRACE_SCALAR(Names("$JSON"))
Fallible<std::optional<String>> normalJson(Context& context, String text);

enum class JsonOnNull : uint8_t { Null, Absent };

/// The values are JSON already, and each follows its key.
HEADRACE_SCALAR(Names("$JSON_OBJECT"))
Fallible<String> joinJsonObject(Context& context, JsonOnNull onNull, Variadic<std::optional<String>> members);

class JsonKeys;

/// The same for keys that are constants.
HEADRACE_SCALAR(Names("$JSON_OBJECT"))
Fallible<String> joinJsonObject(Context& context, JsonOnNull onNull, Prepared<JsonKeys, 1, Array> keys,
                                Variadic<std::optional<String>> values);

HEADRACE_SCALAR(Names("$JSON_ARRAY"))
Fallible<String> joinJsonArray(Context& context, JsonOnNull onNull, Variadic<std::optional<String>> values);

/// The same of an array of values, and of an array of ROW(key, value). NULL is an empty array.
HEADRACE_SCALAR(Names("$JSON_ARRAYAGG"))
Fallible<String> collectJsonArray(Context& context, JsonOnNull onNull, std::optional<Array> values);

HEADRACE_SCALAR(Names("$JSON_OBJECTAGG"))
Fallible<String> collectJsonObject(Context& context, JsonOnNull onNull, std::optional<Array> members);

}  // namespace headrace::rt
