#include "runtime/state/sort_key.h"

#include <string_view>

namespace headrace::rt {

char* appendTextKey(char* out, const char* data, size_t size, bool descending) {
  const char flip = descending ? ~0 : 0;
  // Two zeros end the text, so a zero within it is followed by something greater.
  for (const char byte : std::string_view(data, size)) {
    *out++ = byte ^ flip;
    if (byte == 0) *out++ = 1 ^ flip;
  }
  *out++ = flip;
  *out++ = flip;
  return out;
}

}  // namespace headrace::rt
