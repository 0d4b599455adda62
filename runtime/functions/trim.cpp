#include "runtime/functions/trim.h"

#include "runtime/values/text.h"

// No character's bytes occur inside another's, so a search for bytes is a search for the character.
namespace headrace::rt {

String trimAnyFromStart(String text, String characters) {
  while (text.size > 0) {
    const String first = firstCharacters(text, 1);
    if (findText(characters, first) == nullptr) break;
    text = {first.end(), text.size - first.size};
  }
  return text;
}

String trimAnyFromEnd(String text, String characters) {
  while (text.size > 0) {
    const String last = lastCharacters(text, 1);
    if (findText(characters, last) == nullptr) break;
    text.size -= last.size;
  }
  return text;
}

}  // namespace headrace::rt
