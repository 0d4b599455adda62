#include "connectors/csv/csv_dialect.h"

#include <absl/strings/escaping.h>
#include <utf8proc.h>

#include <algorithm>

#include "connectors/options.h"

namespace headrace::connectors {
namespace {

std::optional<uint32_t> onlyCharacter(const std::string& text) {
  utf8proc_int32_t character = 0;
  const auto size = static_cast<utf8proc_ssize_t>(text.size());
  const auto length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), size, &character);
  if (text.empty() || length != size) return std::nullopt;
  return character;
}

}  // namespace

std::optional<std::string> optionCharacter(const std::string& value) {
  if (onlyCharacter(value)) return value;
  std::string unescaped;
  if (absl::CUnescape(value, &unescaped) && onlyCharacter(unescaped)) return unescaped;
  return std::nullopt;
}

CsvDialect::CsvDialect(const rt::Options& options)
    : nullLiteral(textOption(options, "csv.null-literal")),
      commentPrefix(textOption(options, "csv.comment-prefix")
                        .value_or(booleanOption(options, "csv.allow-comments") ? "#" : "")),
      skippedLines(integerOption(options, "csv.skip-lines")
                       .value_or(booleanOption(options, "csv.ignore-first-line") ? 1 : 0)),
      ignoreErrors(booleanOption(options, "csv.ignore-parse-errors")),
      plainDecimals(!booleanOption(options, "csv.write-bigdecimal-in-scientific-notation", true)) {
  if (const auto value = textOption(options, "csv.array-element-delimiter"))
    elementDelimiter = *optionCharacter(*value);
  if (const auto value = textOption(options, "csv.field-delimiter")) delimiter = *optionCharacter(*value);
  if (const auto value = textOption(options, "csv.quote-character")) quote = optionCharacter(*value)->front();
  if (const auto value = textOption(options, "csv.escape-character"))
    escape = optionCharacter(*value)->front();
  findsHeader = booleanOption(options, "csv.ignore-first-line", true);
  if (booleanOption(options, "csv.disable-quote-character")) quote.reset();

  delimiterSize = delimiter.copy(delimiterBytes, sizeof delimiterBytes);
  firstSafeCharacter =
      std::max<uint32_t>({*onlyCharacter(delimiter), static_cast<uint32_t>(quote.value_or(0)), '\r'}) + 1;
  ordinary = quote && !escape && firstSafeCharacter <= 0x80;
}

}  // namespace headrace::connectors
