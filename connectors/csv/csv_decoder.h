#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connectors/csv/csv_dialect.h"
#include "connectors/csv/csv_record.h"
#include "connectors/text/text_decoder.h"

namespace headrace::connectors {

/// Indexes a few kilobytes at a time with a vector scan, and hands out the runs of records that have the
/// right number of fields. Any other record goes through the general routine, as a run of its own.
class CsvDecoder final : public TextDecoder {
 public:
  explicit CsvDecoder(const rt::TableSpec& table);

  void begin(const rt::Block& block) override;
  void beginMessage(std::string_view text) override;
  size_t nextRun() override;
  FieldState decodeField(uint32_t node, rt::String& text, rt::Context& context) override;
  FieldState rejectValue(uint32_t node, rt::String text) override;

  // The current run. Its field N, counting on from record to record, lies between the separators at
  // `ends[N - 1]` and `ends[N]`, which are offsets from `base`; a record's last ends `returnBytes` earlier.
  // If `plain`, and unless it starts with `quote`, that is the value's text.
  const char* base = nullptr;
  const int32_t* ends = nullptr;
  int64_t returnBytes = 0;
  bool plain = false;
  char quote = 0;

 private:
  void buildIndex();
  std::string_view scannablePart(std::string_view text) const;
  size_t regularRecords() const;
  /// Moves past one line or record, and says whether that is a row.
  bool readIrregular();
  bool skipLine();
  const char* afterLine(const char* at) const;
  bool acceptFieldCount(const char* start);
  bool namesColumns(const CsvRecord& record) const;
  void lookForHeader();
  bool isHeader(const char* start);
  static bool isBlank(std::string_view text) {
    return text.find_first_not_of(" \t") == std::string_view::npos;
  }
  FieldState decodeAnyField(uint32_t node, rt::String& text, rt::Context& context);
  FieldState checkText(uint32_t node, rt::String text);
  FieldState readArray(uint32_t node, rt::String& text, rt::Context& context);
  FieldState splitRow(uint32_t node, rt::String text);
  std::string adviceOn(const rt::ColumnSpec& column, std::string_view text) const override;
  std::string adviceOnFieldCount(std::string_view line) const;
  std::string adviceOnFirstLine() const;

  const CsvDialect dialect_;
  const size_t columns_;
  std::vector<uint32_t> columnOfNode_;
  std::vector<uint8_t> isColumnOfScalars_;  // by node
  std::vector<std::string> names_;          // in lower case

  std::vector<int32_t> index_;  // -1, then the separators of whole records
  size_t indexed_ = 0;          // entries in index_
  size_t cursor_ = 0;           // the entry that ends the next field
  bool indexClean_ = false;     // its text is UTF-8, and its lines all end alike
  bool indexDoublesQuotes_ = false;
  bool indexRegular_ = false;

  CsvRecord record_;
  const std::vector<int32_t> noEnds_;
  bool inRecord_ = false;       // the current run is `record_`
  bool beforeRecords_ = false;  // of the whole file
  bool inFirstRecord_ = false;
};

HEADRACE_INTRINSIC inline const char* csvRunBase(const CsvDecoder& decoder) { return decoder.base; }
HEADRACE_INTRINSIC inline const int32_t* csvRunEnds(const CsvDecoder& decoder) { return decoder.ends; }
HEADRACE_INTRINSIC inline int64_t csvReturnBytes(const CsvDecoder& decoder) { return decoder.returnBytes; }
HEADRACE_INTRINSIC inline bool csvRunIsPlain(const CsvDecoder& decoder) { return decoder.plain; }
HEADRACE_INTRINSIC inline int8_t csvQuote(const CsvDecoder& decoder) { return decoder.quote; }

}  // namespace headrace::connectors
