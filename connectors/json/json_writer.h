#pragma once

#include <cstring>

#include "connectors/text/display_writers.h"
#include "runtime/declare.h"
#include "runtime/json/json_syntax.h"
#include "runtime/values/byte_vector.h"
#include "runtime/values/format.h"

namespace headrace::connectors {

/// A table's json.* options for writing. Generated code does not depend on them.
struct JsonDialect {
  bool plainDecimals;
  bool skipNulls;
  bool isoTimestamps;
};

HEADRACE_SCALAR(Names("$WRITE_JSON"), Effects::Volatile)
inline char* writeJsonText(char* out, const JsonDialect& /*dialect*/, rt::String text) {
  const auto special = [](const rt::ByteVector<32>& bytes) {
    constexpr uint8_t kFourByteLead = 0xF0;
    return bytes.below(' ') | bytes.equals('"') | bytes.equals('\\') | ~bytes.below(kFourByteLead);
  };
  *out++ = '"';
  out = rt::copyAndFind(out, text.data, text.size, special) ? rt::escapeJson(out, text.view())
                                                            : out + text.size;
  *out++ = '"';
  return out;
}

template <rt::Formattable T>
HEADRACE_SCALAR(Names("$WRITE_JSON"), Effects::Volatile)
char* writeJsonValue(char* out, const JsonDialect& dialect, T value) {
  if constexpr (std::same_as<T, bool>) {
    return writeLowerCaseBoolean(out, value);
  } else if constexpr (std::is_integral_v<T>) {
    return rt::formatValue(out, value);
  } else if constexpr (std::same_as<T, rt::Decimal>) {
    return dialect.plainDecimals ? rt::formatValue(out, value) : rt::formatDecimalStripped(out, value);
  } else {
    bool quoted = true;
    if constexpr (std::is_floating_point_v<T>) quoted = !__builtin_isfinite(value);
    *out = '"';
    out += quoted;
    if constexpr (std::same_as<T, rt::Timestamp>) {
      out = rt::formatTimestampTrimmed(out, value);
      if (dialect.isoTimestamps) {
        char* space = out;
        while (*--space != ' ') continue;
        *space = 'T';
      }
    } else {
      out = rt::formatValue(out, value);
    }
    *out = '"';
    return out + quoted;
  }
}

// Every member is written with a comma after it, so that leaving one out needs no state.

/// Ends the member that began at `member` with a null, or takes it back.
HEADRACE_INTRINSIC inline char* writeJsonNull(char* out, char* member, const JsonDialect& dialect) {
  constexpr std::string_view kNull = "null,";
  return dialect.skipNulls ? member : out + kNull.copy(out, kNull.size());
}

HEADRACE_INTRINSIC inline char* closeJsonObject(char* out) {
  out -= out[-1] == ',';
  *out = '}';
  return out + 1;
}

}  // namespace headrace::connectors
