#include "connectors/csv/csv_record.h"

namespace headrace::connectors {
namespace {

char unescape(char byte) {
  switch (byte) {
    case '0': return '\0';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return byte;
  }
}

}  // namespace

CsvRecord::Result CsvRecord::parse(const CsvDialect& dialect, std::string_view text) {
  fields_.clear();
  texts_.clear();
  const char* at = text.data();
  const char* const end = at + text.size();
  char* out = texts_.reserve(text.size());
  const auto atDelimiter = [&] {
    return *at == dialect.delimiter.front() && std::string_view(at, end).starts_with(dialect.delimiter);
  };
  const auto atSeparator = [&] { return *at == '\n' || *at == '\r' || atDelimiter(); };

  for (;; at += dialect.delimiter.size()) {
    lastField_ = stop_ = at;
    const size_t begin = out - texts_.data();
    const bool quoted = *at == dialect.quote;
    for (at += quoted; quoted || at == end || !atSeparator(); ++at) {
      if (at >= end - 1) return Result::Unfinished;  // only the last line feed is left
      if (quoted && *at == dialect.quote && *++at != dialect.quote) break;
      *out++ = *at == dialect.escape && *at != dialect.quote ? unescape(*++at) : *at;
    }
    fields_.push_back({stop_, begin, static_cast<size_t>(out - texts_.data())});
    while (!atSeparator() && (*at == ' ' || *at == '\t')) ++at;
    stop_ = at;
    if (!atSeparator()) return Result::TextAfterQuote;
    if (!atDelimiter()) break;
  }
  stop_ += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
  return Result::Complete;
}

rt::String CsvRecord::text(size_t field) const {
  return {texts_.data() + fields_[field].begin, fields_[field].end - fields_[field].begin};
}

}  // namespace headrace::connectors
