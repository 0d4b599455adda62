#pragma once

#include <cstdint>
#include <vector>

#include "connectors/csv/csv_dialect.h"
#include "runtime/buffer.h"

namespace headrace::connectors {

/// The general routine: reads one record in any dialect, a byte at a time.
class CsvRecord {
 public:
  enum class Result : uint8_t {
    Complete,
    Unfinished,      // the text ends within quotes, or after an escape character
    TextAfterQuote,  // something other than a separator follows a closing quote
  };

  /// `text` ends in a line feed. Afterwards `stop` is the next record's start, or the place of the fault.
  Result parse(const CsvDialect& dialect, std::string_view text);

  const char* stop() const { return stop_; }
  /// Where the last field that was begun starts.
  const char* lastField() const { return lastField_; }
  size_t size() const { return fields_.size(); }
  /// With its quotes and escapes undone.
  rt::String text(size_t field) const;
  const char* source(size_t field) const { return fields_[field].source; }
  void dropLastField() { fields_.pop_back(); }

 private:
  struct Field {
    const char* source;
    size_t begin;
    size_t end;
  };

  std::vector<Field> fields_;
  rt::Buffer texts_;
  const char* stop_ = nullptr;
  const char* lastField_ = nullptr;
};

}  // namespace headrace::connectors
