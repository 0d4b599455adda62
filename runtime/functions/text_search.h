// Family: Text
#pragma once

#include <optional>

#include "runtime/declare.h"
#include "runtime/values/collection.h"

namespace headrace::rt {

/// Where `wanted` first occurs in `text` from the character `start` on, counting from 1; or 0. An empty text
/// is always at 1.
HEADRACE_SCALAR(Names("LOCATE", "POSITION"), Example("LOCATE('an', 'banana', 3)", "4"))
int32_t locate(String wanted, String text, int64_t start);

/// Where `wanted` first occurs in `text`, counting from 1; or 0.
HEADRACE_SCALAR(Names("LOCATE", "POSITION"), Example("POSITION('an' IN 'banana')", "2"))
inline int32_t locate(String wanted, String text) { return locate(wanted, text, 1); }

/// Where `wanted` occurs for the `nth` time from the character `start` on; or 0. A negative `start` counts
/// from the end, and searches backwards.
HEADRACE_SCALAR(Names("INSTR"), Example("INSTR('banana', 'a', -1, 2)", "4"))
Fallible<int32_t> findNth(Context& context, String text, String wanted, int64_t start, int64_t nth);

/// Where `wanted` first occurs from the character `start` on.
HEADRACE_SCALAR(Names("INSTR"))
inline int32_t findFirst(Context& context, String text, String wanted, int64_t start) {
  return *findNth(context, text, wanted, start, 1);
}

/// Where `wanted` first occurs in `text`, counting from 1; or 0.
HEADRACE_SCALAR(Names("INSTR"), Example("INSTR('banana', 'an')", "2"))
inline int32_t findFirst(String text, String wanted) { return locate(wanted, text, 1); }

/// The piece at `index`, counting from 0, of those between the separators; or NULL. An empty text has no
/// pieces, and an empty separator stands for any white space character.
HEADRACE_SCALAR(Names("SPLIT_INDEX"), Example("SPLIT_INDEX('eu.west.rack4', '.', 1)", "west"))
std::optional<String> splitIndex(String text, String separator, int64_t index);

/// The separator is the character with this code, from 1 to 255.
HEADRACE_SCALAR(Names("SPLIT_INDEX"), Example("SPLIT_INDEX('a b', 32, 1)", "b"))
std::optional<String> splitIndex(String text, int64_t code, int64_t index);

/// The pieces between the separators. An empty text has none, and an empty separator gives each character.
HEADRACE_SCALAR(Names("SPLIT"), Example("SPLIT('a,b,,c', ',')", "[a, b, , c]"))
Array split(Context& context, String text, String separator, const TypeInfo& type);

}  // namespace headrace::rt
