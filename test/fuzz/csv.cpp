#include "test/fuzz/fuzzer.h"
#include "test/fuzz/readers.h"

void headrace::fuzz(std::string_view input) {
  static const ReaderPair kTables[] = {
      {"csv", "a STRING"},
      {"csv", "a STRING, b STRING, c STRING"},
      {"csv", "a INT, b DOUBLE, c STRING, d TIMESTAMP(3), e BOOLEAN"},
      {"csv", "a DECIMAL(20, 3), b ARRAY<INT>, c ROW<x STRING, y DATE>, d BYTES, e TIME, f BIGINT NOT NULL"},
  };
  static const rt::Options kDialects[] = {
      {},
      {{"csv.ignore-parse-errors", "true"}},
      {{"csv.ignore-parse-errors", "true"}, {"csv.field-delimiter", " "}, {"csv.allow-comments", "true"}},
      {{"csv.escape-character", "\\"}, {"csv.null-literal", "n"}, {"csv.quote-character", "'"}},
      {{"csv.disable-quote-character", "true"}, {"csv.field-delimiter", "|"}},
  };
  compareReaders(input, kTables, kDialects);
}
