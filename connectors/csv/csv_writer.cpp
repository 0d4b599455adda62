#include "connectors/csv/csv_writer.h"

#include <utf8proc.h>

#include "runtime/functions/cast_collection.h"
#include "runtime/values/byte_codes.h"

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

void addPart(rt::Context& context, rt::TextBuilder& text, const CsvDialect& dialect, rt::Any part) {
  rt::visit(part, [&]<class T>(T value) {
    if constexpr (rt::Nested<T>) {
      // Only a SELECT's result gets here: a table cannot have such a column.
      text.append(rt::showValue(context, part).view());
    } else if constexpr (rt::OneOf<T, rt::String>) {
      text.append(value.view());
    } else if constexpr (rt::OneOf<T, rt::Bytes>) {
      text.setEnd(rt::formatBase64(text.reserve(rt::base64Size(value)), value));
    } else if constexpr (rt::OneOf<T, rt::Decimal>) {
      text.setEnd(writeCsvDecimal(text.reserve(rt::kMaxFormattedBytes), dialect, value));
    } else {
      text.setEnd(writeFileValue(text.reserve(rt::kMaxFormattedBytes), value));
    }
  });
}

}  // namespace

rt::String spellAsCsv(rt::Context& context, const CsvDialect& dialect, rt::Any value) {
  rt::TextBuilder text(context.arena);
  if (value.type->kind != TypeKind::Array && value.type->kind != TypeKind::Row) {
    addPart(context, text, dialect, value);
    return text.text();
  }
  const auto list = value.as<rt::List>();
  for (size_t index = 0; index < list.items(); ++index) {
    if (index > 0) text.append(dialect.elementDelimiter);
    if (const std::optional<rt::Any> part = list.item(index)) {
      addPart(context, text, dialect, *part);
    } else if (dialect.nullLiteral) {
      text.append(*dialect.nullLiteral);
    }
  }
  return text.text();
}

char* writeCsvDecimal(char* out, const CsvDialect& dialect, rt::Decimal value) {
  if (!dialect.plainDecimals) return writeFileValue(out, value);
  out = rt::formatValue(out, value);
  if (value.scale == 0) return out;
  while (out[-1] == '0') --out;
  return out - (out[-1] == '.');
}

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
