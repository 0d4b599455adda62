// Family: Text
#pragma once

#include <optional>

#include "runtime/declare.h"
#include "runtime/values/collection.h"

namespace headrace::rt {

class PrintFormat;

/// Formats the values as Java's Formatter does, with `%s`, `%d`, `%x`, `%.2f`, `%e`, `%tF` and the rest. It
/// is NULL if the format is faulty or does not suit the values.
HEADRACE_SCALAR(Names("PRINTF"), Effects::Stable,
                Example("PRINTF('%-5s|%,d|%.2f', 'ab', 1234567, 0.125)", "ab   |1,234,567|0.13"))
Fallible<std::optional<String>> formatValues(Context& context, Prepared<PrintFormat> format,
                                             Variadic<std::optional<Any>> values);

/// A format that takes no values.
HEADRACE_SCALAR(Names("PRINTF"))
inline Fallible<std::optional<String>> formatValues(Context& context, Prepared<PrintFormat> format) {
  return formatValues(context, format, {nullptr, 0});
}

}  // namespace headrace::rt
