#include "test/fuzz/fuzzer.h"
#include "test/fuzz/readers.h"

void headrace::fuzz(std::string_view input) {
  static const ReaderPair kTables[] = {
      {"json", "a STRING, b STRING"},
      {"json", "a INT, b DOUBLE, c STRING, d TIMESTAMP(3), e BOOLEAN"},
      {"json", "a DECIMAL(20, 3), b ARRAY<ROW<x INT, y STRING>>, c ROW<x STRING, y ROW<z BIGINT>>, d BYTES"},
      {"json", "a BIGINT NOT NULL, b MAP<STRING, ARRAY<DOUBLE>>, c DATE"},
  };
  static const rt::Options kDialects[] = {
      {}, {{"json.ignore-parse-errors", "true"}}, {{"json.fail-on-missing-field", "true"}}};
  compareReaders(input, kTables, kDialects);
}
