#pragma once

#include <cstring>

#include "runtime/declare.h"
#include "runtime/values/byte_vector.h"
#include "runtime/values/format.h"

// Values as people read them: in a result's changelog, and from the print connector. Like every writing
// function, each takes the place to write and the sink's encoder, and gives the end of what it wrote.
namespace headrace::connectors {

using rt::Effects;
using rt::Names;

/// Spells backslash, tab, line feed and carriage return with a backslash.
char* writeEscapedCell(char* out, rt::String text);

/// The text that Flink's SQL client shows.
template <rt::Formattable T>
HEADRACE_SCALAR(Names("$WRITE_CHANGELOG"), Effects::Volatile)
char* writeChangelogValue(char* out, const void* /*encoder*/, T value) { return rt::formatValue(out, value); }

HEADRACE_SCALAR(Names("$WRITE_CHANGELOG"), Effects::Volatile)
inline char* writeChangelogText(char* out, const void* /*encoder*/, rt::String text) {
  const auto special = [](const rt::ByteVector<32>& bytes) {
    return bytes.below('\r' + 1) | bytes.equals('\\');
  };
  return rt::copyAndFind(out, text.data, text.size, special) ? writeEscapedCell(out, text) : out + text.size;
}

inline char* writeLowerCaseBoolean(char* out, bool value) {
  std::memcpy(out, value ? "true" : "false", 5);  // NOLINT(bugprone-not-null-terminated-result)
  return out + (value ? 4 : 5);
}

/// Java's toString() of the value's class, which is what Flink's print connector shows.
char* writeJavaDecimal(char* out, rt::Decimal value);
char* writeJavaTime(char* out, rt::Time value);

template <rt::Formattable T>
HEADRACE_SCALAR(Names("$WRITE_PRINT"), Effects::Volatile)
char* writePrintedValue(char* out, const void* /*encoder*/, T value) {
  if constexpr (std::same_as<T, bool>) {
    return writeLowerCaseBoolean(out, value);
  } else if constexpr (std::same_as<T, rt::Decimal>) {
    return writeJavaDecimal(out, value);
  } else if constexpr (std::same_as<T, rt::Time>) {
    return writeJavaTime(out, value);
  } else if constexpr (std::same_as<T, rt::Timestamp>) {
    return rt::formatTimestampIso(out, value);
  } else {
    return rt::formatValue(out, value);
  }
}

/// Also how the raw format writes.
HEADRACE_SCALAR(Names("$WRITE_PRINT"), Effects::Volatile)
inline char* writePrintedText(char* out, const void* /*encoder*/, rt::String text) {
  std::memcpy(out, text.data, text.size);
  return out + text.size;
}

}  // namespace headrace::connectors
