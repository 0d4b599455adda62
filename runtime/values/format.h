#pragma once

#include <cstddef>

#include "runtime/values/values.h"

// Values as text. Each function writes at `out` and returns the end of the text. There must be room for
// kMaxFormattedBytes and kSlack more; bytes after the end may be overwritten.
namespace headrace::rt {

constexpr size_t kMaxFormattedBytes = 64;

/// The text of CAST(value AS STRING).
template <Formattable T>
char* formatValue(char* out, T value);

/// As Flink's formats write a DECIMAL: 12.50 is "12.5", and 1200 is "1.2E+3".
char* formatDecimalStripped(char* out, Decimal value);
/// "2020-07-04 09:30:00", with as much of a fraction as it takes.
char* formatTimestampTrimmed(char* out, Timestamp value);
/// As Java's LocalDateTime prints: "2020-07-04T09:30", then seconds and 3, 6 or 9 digits where needed.
char* formatTimestampIso(char* out, Timestamp value);

}  // namespace headrace::rt
