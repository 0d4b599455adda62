#include <fmt/core.h>

#include <algorithm>

#include "connectors/csv/csv_decoder.h"
#include "connectors/csv/csv_dialect.h"
#include "connectors/format.h"

namespace headrace::connectors {
namespace {

using Kind = OptionSpec::Kind;

constexpr OptionSpec kOptions[] = {
    {"csv.field-delimiter", Kind::Text,
     "One character, or an escape such as \\t or \\u0001. By default a comma."},
    {"csv.quote-character", Kind::Text, "One ASCII character. By default a double quote."},
    {"csv.disable-quote-character", Kind::Boolean, "Quotes are ordinary text."},
    {"csv.escape-character", Kind::Text, "One ASCII character that makes the next one ordinary text."},
    {"csv.null-literal", Kind::Text, "The text that stands for NULL."},
    {"csv.allow-comments", Kind::Boolean, "Skip the lines that start with #."},
    {"csv.comment-prefix", Kind::Text, "Skip the lines that start with this text."},
    {"csv.ignore-first-line", Kind::Boolean, "Skip the first line of each file."},
    {"csv.skip-lines", Kind::Integer, "Skip this many lines at the top of each file."},
    {"csv.ignore-parse-errors", Kind::Boolean,
     "Read a bad or missing value as NULL, and skip a broken record."},
    {"csv.array-element-delimiter", Kind::Text,
     "One character between the parts of an ARRAY or a ROW. By default a semicolon."},
    {"csv.write-bigdecimal-in-scientific-notation", Kind::Boolean, "Write 1200 as 1.2E+3. By default true."},
};

std::optional<OptionFault> check(const rt::TableSpec& table) {
  for (const rt::ColumnSpec& column : table.columns) {
    if (column.kind == TypeKind::Map || column.kind == TypeKind::Multiset ||
        std::ranges::any_of(column.fields, isNested, &rt::ColumnSpec::kind)) {
      return OptionFault{"format", true,
                         fmt::format("the csv 'format' cannot hold column '{}' of type {}: it has no MAP or "
                                     "MULTISET, and nothing nested within an ARRAY or a ROW; 'json' has them",
                                     column.name, column.typeName)};
    }
  }
  const rt::Options& options = table.options;
  for (const std::string key : {"csv.field-delimiter", "csv.array-element-delimiter", "csv.quote-character",
                                "csv.escape-character"}) {
    const std::optional<std::string> value = textOption(options, key);
    if (!value) continue;
    const std::optional<std::string> character = optionCharacter(*value);
    if (!character || character == "\n" || character == "\r")
      return badValue(options, key, "one character, and no line break");
    if (key.ends_with("-character") && character->size() > 1)
      return badValue(options, key, "an ASCII character");
  }
  if (options.contains("csv.quote-character") && booleanOption(options, "csv.disable-quote-character")) {
    return OptionFault{"csv.quote-character", false,
                       "'csv.quote-character' cannot be set when quotes are disabled"};
  }
  const CsvDialect dialect(options);
  if (dialect.delimiter.front() == dialect.quote || dialect.delimiter.front() == dialect.escape) {
    return OptionFault{"", false, "'csv.field-delimiter' must differ from the quote and escape characters"};
  }
  if (dialect.skippedLines < 0) return badValue(options, "csv.skip-lines", "0 or more");
  if (dialect.nullLiteral && dialect.nullLiteral->size() > CsvDialect::kMaxNullLiteralBytes) {
    return badValue(options, "csv.null-literal",
                    fmt::format("at most {} bytes", CsvDialect::kMaxNullLiteralBytes));
  }
  return std::nullopt;
}

}  // namespace

const Format& csvFormat() {
  static constexpr Format kFormat{"csv", kOptions, check,
                                  [](const rt::TableSpec& table) -> std::unique_ptr<rt::Decoder> {
                                    return std::make_unique<CsvDecoder>(table);
                                  },
                                  [](const rt::TableSpec& table) -> std::shared_ptr<const void> {
                                    return std::make_shared<CsvDialect>(table.options);
                                  }};
  return kFormat;
}

}  // namespace headrace::connectors
