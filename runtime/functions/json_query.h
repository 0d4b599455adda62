// Family: JSON
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/declare.h"
#include "runtime/values/collection.h"

// The functions that read JSON. Those with clauses of their own are described in
// frontend/binder/json_forms.cpp.
namespace headrace::rt {

class JsonPath;

enum class JsonShape : uint8_t { Value, Scalar, Array, Object };

HEADRACE_SCALAR(Names("$IS_JSON"))
bool isJson(std::optional<String> text, JsonShape shape);

enum class JsonTruth : uint8_t { False, True, Unknown, Error };

HEADRACE_SCALAR(Names("$JSON_EXISTS"))
Fallible<std::optional<bool>> jsonExists(Context& context, String text, Prepared<JsonPath> path,
                                         JsonTruth onError);

enum class JsonDefault : uint8_t { Unstated, Default, Error };

template <class T>
concept JsonReturnable = OneOf<T, String, bool, int32_t, double>;

template <JsonReturnable T>
HEADRACE_SCALAR(Names("$JSON_VALUE"))
Fallible<std::optional<T>> jsonValue(Context& context, String text, Prepared<JsonPath> path,
                                     JsonDefault onEmpty, std::optional<T> ifEmpty, JsonDefault onError,
                                     std::optional<T> ifError);

enum class JsonWrapper : uint8_t { Without, Conditional, Unconditional };
enum class JsonFallback : uint8_t { Null, EmptyArray, EmptyObject, Error };

HEADRACE_SCALAR(Names("$JSON_QUERY"))
Fallible<std::optional<String>> jsonQuery(Context& context, String text, Prepared<JsonPath> path,
                                          JsonWrapper wrapper, JsonFallback onEmpty, JsonFallback onError);

HEADRACE_SCALAR(Names("$JSON_QUERY"), Returns::Given)
Fallible<std::optional<Array>> jsonQueryArray(Context& context, const TypeInfo& type, String text,
                                              Prepared<JsonPath> path, JsonWrapper wrapper,
                                              JsonFallback onEmpty, JsonFallback onError);

/// What is wrong with a path, or NULL.
HEADRACE_SCALAR(Names("$PATH_FAULT"))
std::optional<String> pathFault(Context& context, Prepared<JsonPath> path);

/// Whether that is something that we lack, rather than a mistake.
HEADRACE_SCALAR(Names("$PATH_IS_UNSUPPORTED"))
bool isUnsupportedPath(Prepared<JsonPath> path);

/// The text that a JSON string stands for. Anything else is given back as it is.
HEADRACE_SCALAR(Names("JSON_UNQUOTE"), Example(R"(JSON_UNQUOTE('"caf\u00e9"'))", "café"))
String jsonUnquote(Context& context, String text);

}  // namespace headrace::rt
