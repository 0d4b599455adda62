#pragma once

#include "runtime/declare.h"
#include "runtime/values/parse.h"

namespace headrace::rt {

/// A value as CSV and JSON spell it, or NULL when the text is not a valid T.
template <Formattable T>
HEADRACE_SCALAR(Names("$READ_TEXT"), Returns::Given)
std::optional<T> readText(String text, ResultType type) {
  return parseValue<T>(text, type, Spelling::Format);
}

}  // namespace headrace::rt
