#pragma once

#include <cstring>

#include "connectors/text/text_decoder.h"
#include "runtime/json/json_syntax.h"

namespace headrace::connectors {

/// The end of a word, or of a number that needs no more than its text. Null for any other value.
[[gnu::always_inline]] inline const char* skipShortValue(const char* start, bool wantsInteger,
                                                         Span::Form& form) {
  if (const char* digits = start + (*start == '-'); *digits >= '0' && *digits <= '9') {
    const char* at = rt::skipDigits(digits);
    if (*digits == '0' && at - digits > 1) return nullptr;
    if (*at == '.') {
      if (at[1] < '0' || at[1] > '9' || wantsInteger) return nullptr;
      at = rt::skipDigits(at + 1);
    }
    return (*at | 0x20) == 'e' ? nullptr : at;
  }
  if (std::memcmp(start, "null", 4) == 0) {
    form = Span::Form::Null;
    return start + 4;
  }
  const bool no = std::memcmp(start, "false", 5) == 0;
  return (no | (std::memcmp(start, "true", 4) == 0)) ? start + 4 + no : nullptr;
}

}  // namespace headrace::connectors
