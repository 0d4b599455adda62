#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/job_spec.h"

namespace headrace::connectors {

/// A table's csv.* options. Generated code does not depend on them.
struct CsvDialect {
  static constexpr size_t kMaxNullLiteralBytes = 64;

  explicit CsvDialect(const rt::Options& options);

  std::string delimiter = ",";  // one character
  std::string elementDelimiter = ";";
  std::optional<char> quote = '"';
  std::optional<char> escape;
  std::optional<std::string> nullLiteral;
  std::string commentPrefix;
  int64_t skippedLines;  // at the top of each file
  bool ignoreErrors;
  /// A first line of the column names is a header, unless 'csv.ignore-first-line' is false.
  bool findsHeader = true;

  // For the writer.
  bool plainDecimals;
  char delimiterBytes[4] = {};
  uint8_t delimiterSize;
  /// Text is quoted when it holds a character below this one, or is long. That is Flink's rule.
  uint32_t firstSafeCharacter;
  /// There is a quote and no escape character, and firstSafeCharacter is ASCII.
  bool ordinary;
};

/// The one character that an option's value names, as UTF-8: itself, or an escape such as \t or \u0001.
std::optional<std::string> optionCharacter(const std::string& value);

}  // namespace headrace::connectors
