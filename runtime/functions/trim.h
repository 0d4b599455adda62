#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

/// Removes the spaces at the start. Tabs and line breaks stay.
HEADRACE_SCALAR(Names("LTRIM"), Returns::PartOfFirst)
inline String trimStart(String text) {
  while (text.size > 0 && text.data[0] == ' ') text = {text.data + 1, text.size - 1};
  return text;
}

/// Removes the spaces at the end.
HEADRACE_SCALAR(Names("RTRIM"), Returns::PartOfFirst)
inline String trimEnd(String text) {
  while (text.size > 0 && text.data[text.size - 1] == ' ') --text.size;
  return text;
}

/// Removes the spaces at both ends.
HEADRACE_SCALAR(Names("BTRIM"), Returns::PartOfFirst)
inline String trimBoth(String text) { return trimEnd(trimStart(text)); }

/// Removes any of `characters` from the start: LTRIM('0-012', '-0') is '12'.
HEADRACE_SCALAR(Names("LTRIM"), Returns::PartOfFirst)
String trimStart(String text, String characters);

/// Removes any of `characters` from the end.
HEADRACE_SCALAR(Names("RTRIM"), Returns::PartOfFirst)
String trimEnd(String text, String characters);

/// Removes any of `characters` from both ends.
HEADRACE_SCALAR(Names("BTRIM"), Returns::PartOfFirst)
String trimBoth(String text, String characters);

}  // namespace headrace::rt
