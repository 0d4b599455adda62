#pragma once

#include <cstring>

#include "connectors/csv/csv_dialect.h"
#include "connectors/text/file_values.h"
#include "runtime/declare.h"
#include "runtime/values/byte_vector.h"

namespace headrace::connectors {

/// Flink quotes text of more UTF-16 units than this without looking at it.
constexpr size_t kLongestUnquotedText = 24;

/// The general routine.
char* writeAnyCsvText(char* out, const CsvDialect& dialect, rt::String text);
/// Writes again, as text, what lies between `begin` and `end`.
char* rewriteAsCsvText(char* begin, char* end, const CsvDialect& dialect);
char* writeCsvDecimal(char* out, const CsvDialect& dialect, rt::Decimal value);

HEADRACE_SCALAR(rt::Names("$WRITE_CSV"), Effects::Volatile)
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

template <FixedWidth T>
HEADRACE_SCALAR(rt::Names("$WRITE_CSV"), Effects::Volatile)
char* writeCsvValue(char* out, const CsvDialect& dialect, T value) {
  if constexpr (rt::OneOf<T, rt::Decimal>) {
    return writeCsvDecimal(out, dialect, value);
  } else if constexpr (rt::OneOf<T, rt::Timestamp, rt::Instant>) {
    // Its space comes before any quote character, so it is always quoted.
    char* end = writeFileValue(out + dialect.ordinary, value);
    if (!dialect.ordinary) return rewriteAsCsvText(out, end, dialect);
    *out = *end = *dialect.quote;
    return end + 1;
  } else if constexpr (Timelike<T>) {
    return rewriteAsCsvText(out, writeFileValue(out, value), dialect);
  } else {
    return writeFileValue(out, value);
  }
}

/// The text of bytes, an ARRAY or a ROW, before any quotes.
HEADRACE_SCALAR(rt::Names("$SPELL_CSV"), Effects::Volatile)
rt::String spellAsCsv(rt::Context& context, const CsvDialect& dialect, rt::Any value);

HEADRACE_INTRINSIC inline char* writeCsvDelimiter(char* out, const CsvDialect& dialect) {
  std::memcpy(out, dialect.delimiterBytes, sizeof dialect.delimiterBytes);
  return out + dialect.delimiterSize;
}

HEADRACE_INTRINSIC char* writeCsvNull(char* out, const CsvDialect& dialect);

}  // namespace headrace::connectors
