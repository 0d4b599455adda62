#pragma once

#include <cstdint>
#include <string>

#include "connectors/text/file_values.h"
#include "runtime/declare.h"
#include "runtime/json/json_syntax.h"
#include "runtime/values/byte_codes.h"
#include "runtime/values/byte_vector.h"

namespace headrace::connectors {

enum class NullKeys : uint8_t { Fail, Drop, Literal };

/// A table's json.* options for writing. Generated code does not depend on them.
struct JsonDialect {
  bool plainDecimals;
  bool skipNulls;
  bool isoTimestamps;
  NullKeys nullKeys;
  std::string nullKeyLiteral;
};

HEADRACE_SCALAR(rt::Names("$WRITE_JSON"), Effects::Volatile)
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

HEADRACE_SCALAR(rt::Names("$WRITE_JSON"), Effects::Volatile)
inline char* writeJsonBytes(char* out, const JsonDialect& /*dialect*/, rt::Bytes bytes) {
  *out = '"';
  out = rt::formatBase64(out + 1, bytes);
  *out = '"';
  return out + 1;
}

template <FixedWidth T>
HEADRACE_SCALAR(rt::Names("$WRITE_JSON"), Effects::Volatile)
char* writeJsonValue(char* out, const JsonDialect& dialect, T value) {
  if constexpr (rt::OneOf<T, rt::Decimal>) {
    return dialect.plainDecimals ? rt::formatValue(out, value) : writeFileValue(out, value);
  } else if constexpr (Timelike<T> || rt::Floating<T>) {
    bool quoted = true;
    if constexpr (rt::Floating<T>) quoted = !__builtin_isfinite(value);
    *out = '"';
    out = writeFileValue(out + quoted, value);
    if (rt::OneOf<T, rt::Timestamp, rt::Instant> && dialect.isoTimestamps) {
      char* space = out;
      while (*--space != ' ') continue;
      *space = 'T';
    }
    *out = '"';
    return out + quoted;
  } else {
    return writeFileValue(out, value);
  }
}

/// The JSON of a collection.
HEADRACE_SCALAR(rt::Names("$SPELL_JSON"), Effects::Volatile)
rt::Fallible<rt::String> spellAsJson(rt::Context& context, const JsonDialect& dialect, rt::Any value);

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
