#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace headrace::connectors {

struct CsvScan {
  /// Delimiters and line feeds outside quotes, how many of them are line feeds, and the carriage returns
  /// before those.
  uint32_t separators = 0;
  uint32_t lines = 0;
  uint32_t returns = 0;
  bool isAscii = true;
  /// Some field has a quote within its quotes.
  bool doublesQuotes = false;
  /// The scan stopped at a quote in the middle of a field, or at a carriage return with no line feed.
  bool stopped = false;
};

/// Writes the offset of each separator in `text`, which starts with a record, to `ends`. That needs room
/// for one for each byte, and 64 more.
CsvScan scanCsv(std::string_view text, char delimiter, std::optional<char> quote, int32_t* ends);
/// What `scanCsv` does on a processor without AVX-512's byte compression.
CsvScan scanCsvPortably(std::string_view text, char delimiter, std::optional<char> quote, int32_t* ends);

}  // namespace headrace::connectors
