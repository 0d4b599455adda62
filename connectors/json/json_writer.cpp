#include "connectors/json/json_writer.h"

#include <fmt/core.h>
#include <utf8proc.h>

namespace headrace::connectors {

char* escapeJson(char* out, std::string_view text) {
  constexpr std::string_view kShortEscapes = "\"\\\b\f\n\r\t";
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    utf8proc_int32_t character = 0;
    if (byte >= 0xF0 && utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                                         text.size() - at, &character) == 4) {
      // Flink writes these as surrogate pairs.
      out = fmt::format_to(out, "\\u{:04X}\\u{:04X}", 0xD800 + ((character - 0x10000) >> 10),
                           0xDC00 + (character & 0x3FF));
      at += 3;
    } else if (byte >= ' ' && byte != '"' && byte != '\\') {
      *out++ = text[at];
    } else if (const size_t known = kShortEscapes.find(text[at]); known != std::string_view::npos) {
      *out++ = '\\';
      *out++ = "\"\\bfnrt"[known];
    } else {
      out = fmt::format_to(out, "\\u{:04X}", byte);
    }
  }
  return out;
}

}  // namespace headrace::connectors
