// Family: JSON
#pragma once

#include <optional>

#include "runtime/declare.h"

namespace headrace::rt {

/// The JSON in the text as a VARIANT, which is shown without spaces and with its keys sorted. Invalid JSON is
/// an error. So is a repeated key, unless `allowRepeatedKeys` lets the last count. JSON_STRING gives the text
/// back.
HEADRACE_SCALAR(Names("PARSE_JSON"),
                Example(R"(PARSE_JSON('{"b": 1.50, "a": 1e2}'))", R"({"a":100.0,"b":1.5})"))
Fallible<Variant> parseVariant(Context& context, String text, std::optional<bool> allowRepeatedKeys);

HEADRACE_SCALAR(Names("PARSE_JSON"))
inline Fallible<Variant> parseVariant(Context& context, String text) {
  return parseVariant(context, text, false);
}

/// PARSE_JSON, but NULL where that would fail.
HEADRACE_SCALAR(Names("TRY_PARSE_JSON"), Example("TRY_PARSE_JSON('[1,')", "NULL"))
std::optional<Variant> tryParseVariant(Context& context, String text, std::optional<bool> allowRepeatedKeys);

HEADRACE_SCALAR(Names("TRY_PARSE_JSON"))
inline std::optional<Variant> tryParseVariant(Context& context, String text) {
  return tryParseVariant(context, text, false);
}

}  // namespace headrace::rt
