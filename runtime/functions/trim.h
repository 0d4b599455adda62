// Family: Text
#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

String trimAnyFromStart(String text, String characters);
String trimAnyFromEnd(String text, String characters);

/// Removes any of `characters` from the start.
HEADRACE_SCALAR(Names("LTRIM"), Returns::PartOfFirst, Example("LTRIM('0-012', '-0')", "12"))
inline String trimStart(String text, String characters) {
  if (characters.size != 1) return trimAnyFromStart(text, characters);
  while (text.size > 0 && text.data[0] == *characters.data) text = {text.data + 1, text.size - 1};
  return text;
}

/// Removes any of `characters` from the end.
HEADRACE_SCALAR(Names("RTRIM"), Returns::PartOfFirst, Example("RTRIM('12.500', '0')", "12.5"))
inline String trimEnd(String text, String characters) {
  if (characters.size != 1) return trimAnyFromEnd(text, characters);
  while (text.size > 0 && text.data[text.size - 1] == *characters.data) --text.size;
  return text;
}

/// Removes any of `characters` from both ends. `TRIM([BOTH | LEADING | TRAILING] characters FROM text)` is
/// another way to write this, LTRIM and RTRIM.
HEADRACE_SCALAR(Names("BTRIM"), Returns::PartOfFirst, Example("BTRIM('*-mill-*', '-*')", "mill"))
inline String trimBoth(String text, String characters) {
  return trimEnd(trimStart(text, characters), characters);
}

/// Removes the spaces at the start. Tabs and line breaks stay.
HEADRACE_SCALAR(Names("LTRIM"), Returns::PartOfFirst)
inline String trimStart(String text) { return trimStart(text, {" ", 1}); }

/// Removes the spaces at the end.
HEADRACE_SCALAR(Names("RTRIM"), Returns::PartOfFirst)
inline String trimEnd(String text) { return trimEnd(text, {" ", 1}); }

/// Removes the spaces at both ends, as `TRIM(text)` does.
HEADRACE_SCALAR(Names("BTRIM"), Returns::PartOfFirst)
inline String trimBoth(String text) { return trimEnd(trimStart(text)); }

}  // namespace headrace::rt
