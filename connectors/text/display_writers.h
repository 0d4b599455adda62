#pragma once

#include <cstring>

#include "connectors/text/file_values.h"
#include "runtime/declare.h"
#include "runtime/values/byte_vector.h"
#include "runtime/values/format.h"

// Values as people read them: in a result's changelog, and from the print connector. Like every writing
// function, each takes the place to write and the sink's encoder, and gives the end of what it wrote.
namespace headrace::connectors {

/// Spells backslash, tab, line feed and carriage return with a backslash.
char* writeEscapedCell(char* out, rt::String text);

HEADRACE_SCALAR(rt::Names("$SPELL_CHANGELOG"), Effects::Volatile)
rt::String spellAsResult(rt::Context& context, const void* encoder, rt::Any value);

/// The text that Flink's SQL client shows.
template <rt::Formattable T>
HEADRACE_SCALAR(rt::Names("$WRITE_CHANGELOG"), Effects::Volatile)
char* writeChangelogValue(char* out, const void* /*encoder*/, T value) { return rt::formatValue(out, value); }

HEADRACE_SCALAR(rt::Names("$WRITE_CHANGELOG"), Effects::Volatile)
inline char* writeChangelogText(char* out, const void* /*encoder*/, rt::String text) {
  const auto special = [](const rt::ByteVector<32>& bytes) {
    return bytes.below('\r' + 1) | bytes.equals('\\');
  };
  return rt::copyAndFind(out, text.data, text.size, special) ? writeEscapedCell(out, text) : out + text.size;
}

/// Java's toString() of the value's class, which is what Flink's print connector shows.
char* writeJavaDecimal(char* out, rt::Decimal value);

template <rt::Formattable T>
HEADRACE_SCALAR(rt::Names("$WRITE_PRINT"), Effects::Volatile)
char* writePrintedValue(char* out, const void* /*encoder*/, T value) {
  if constexpr (std::same_as<T, bool>) {
    return writeLowerCaseBoolean(out, value);
  } else if constexpr (std::same_as<T, rt::Decimal>) {
    return writeJavaDecimal(out, value);
  } else if constexpr (std::same_as<T, rt::Time>) {
    return dropDate(out, rt::formatTimestampIso(out, {value.millis, 0, 3}));
  } else if constexpr (std::same_as<T, rt::Timestamp>) {
    return rt::formatTimestampIso(out, value);
  } else {
    return rt::formatValue(out, value);
  }
}

/// The same for any other value.
HEADRACE_SCALAR(rt::Names("$SPELL_PRINT"), Effects::Volatile)
rt::String spellAsJava(rt::Context& context, const void* encoder, rt::Any value);

HEADRACE_SCALAR(rt::Names("$WRITE_PRINT"), Effects::Volatile)
inline char* writePrintedText(char* out, const void* /*encoder*/, rt::String text) {
  std::memcpy(out, text.data, text.size);
  return out + text.size;
}

}  // namespace headrace::connectors
