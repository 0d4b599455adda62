#include "connectors/csv/csv_writer.h"

#include <utf8proc.h>

namespace headrace::connectors {
namespace {

bool needsQuotes(const CsvDialect& dialect, rt::String text) {
  size_t units = 0;
  for (const char* at = text.data; at != text.end();) {
    utf8proc_int32_t character = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(at), text.end() - at, &character);
    units += character > 0xFFFF ? 2 : 1;
    if (length < 0 || units > kLongestUnquotedText ||
        static_cast<uint32_t>(character) < dialect.firstSafeCharacter ||
        (length == 1 && *at == dialect.escape)) {
      return true;
    }
    at += length;
  }
  return !dialect.commentPrefix.empty() && text.view().starts_with(dialect.commentPrefix);
}

}  // namespace

char* writeAnyCsvText(char* out, const CsvDialect& dialect, rt::String text) {
  if (!dialect.quote || !needsQuotes(dialect, text)) return out + text.view().copy(out, text.size);
  *out++ = *dialect.quote;
  for (const char byte : text.view()) {
    if (byte == dialect.quote || byte == dialect.escape) *out++ = byte;
    *out++ = byte;
  }
  *out++ = *dialect.quote;
  return out;
}

char* rewriteAsCsvText(char* begin, char* end, const CsvDialect& dialect) {
  char copy[rt::kMaxFormattedBytes + rt::kSlack];
  std::memcpy(copy, begin, rt::kMaxFormattedBytes);
  return writeCsvText(begin, dialect, {copy, static_cast<size_t>(end - begin)});
}

char* writeCsvNull(char* out, const CsvDialect& dialect) {
  return dialect.nullLiteral ? out + dialect.nullLiteral->copy(out, CsvDialect::kMaxNullLiteralBytes) : out;
}

}  // namespace headrace::connectors
