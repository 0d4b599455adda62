#pragma once

#include <cstring>

#include "connectors/csv/csv_dialect.h"
#include "connectors/text/display_writers.h"
#include "runtime/declare.h"
#include "runtime/values/byte_vector.h"
#include "runtime/values/format.h"

namespace headrace::connectors {

/// Flink quotes text of more UTF-16 units than this without looking at it.
constexpr size_t kLongestUnquotedText = 24;

/// The general routine.
char* writeAnyCsvText(char* out, const CsvDialect& dialect, rt::String text);
/// Writes again, as text, what lies between `begin` and `end`.
char* rewriteAsCsvText(char* begin, char* end, const CsvDialect& dialect);

HEADRACE_SCALAR(Names("$WRITE_CSV"), Effects::Volatile)
inline char* writeCsvText(char* out, const CsvDialect& dialect, rt::String text) {
  using Vector = rt::ByteVector<32>;
  if (dialect.ordinary) {
    const char quote = *dialect.quote;
    const bool quoted = text.size > kLongestUnquotedText ||
                        (Vector(text.data).below(dialect.firstSafeCharacter) & Vector::first(text.size)) != 0;
    const auto rare = [&](const Vector& bytes) { return bytes.equals(quote) | bytes.nonAscii(); };
    *out = quote;
    char* inner = out + quoted;
    if (!rt::copyAndFind(inner, text.data, text.size, rare)) {
      inner[text.size] = quote;
      return inner + text.size + quoted;
    }
  }
  return writeAnyCsvText(out, dialect, text);
}

template <rt::Formattable T>
HEADRACE_SCALAR(Names("$WRITE_CSV"), Effects::Volatile)
char* writeCsvValue(char* out, const CsvDialect& dialect, T value) {
  if constexpr (std::same_as<T, bool>) {
    return writeLowerCaseBoolean(out, value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return rt::formatValue(out, value);
  } else if constexpr (std::same_as<T, rt::Decimal>) {
    return rt::formatDecimalStripped(out, value);
  } else if constexpr (std::same_as<T, rt::Timestamp>) {
    // Its space comes before any quote character, so it is always quoted.
    char* end = rt::formatTimestampTrimmed(out + dialect.ordinary, value);
    if (!dialect.ordinary) return rewriteAsCsvText(out, end, dialect);
    *out = *end = *dialect.quote;
    return end + 1;
  } else {
    return rewriteAsCsvText(out, rt::formatValue(out, value), dialect);
  }
}

HEADRACE_INTRINSIC inline char* writeCsvDelimiter(char* out, const CsvDialect& dialect) {
  std::memcpy(out, dialect.delimiterBytes, sizeof dialect.delimiterBytes);
  return out + dialect.delimiterSize;
}

HEADRACE_INTRINSIC char* writeCsvNull(char* out, const CsvDialect& dialect);

}  // namespace headrace::connectors
