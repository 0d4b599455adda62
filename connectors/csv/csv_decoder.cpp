#include "connectors/csv/csv_decoder.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "connectors/csv/csv_scan.h"
#include "runtime/values/unicode.h"

namespace headrace::connectors {
namespace {

// The text and its index stay in the first-level cache until generated code has read them.
constexpr size_t kScanBytes = 16 << 10;
constexpr size_t kLongestScanBytes = 1 << 20;
constexpr size_t kLongestTitleLines = 20;

std::string_view withoutLineEnd(std::string_view line) {
  return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

std::string normalName(std::string_view name) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace({name.data(), name.size()}));
}

}  // namespace

CsvDecoder::CsvDecoder(const rt::TableSpec& table)
    : TextDecoder(table, CsvDialect(table.options).ignoreErrors),
      dialect_(table.options),
      columns_(table.columns.size()),
      index_{-1},
      noEnds_(columns_ + 1) {
  quote = dialect_.quote.value_or('\xFF');  // which no plain text has
  uint32_t column = 0;
  for (const Node& node : nodes_) {
    if (node.column != nullptr && node.parent == 0) column = node.column - table.columns.data();
    columnOfNode_.push_back(column);
    isColumnOfScalars_.push_back(node.column != nullptr && node.parent == 0 && !isNested(node.column->kind));
  }
  for (const rt::ColumnSpec& declared : table.columns) names_.push_back(normalName(declared.name));
}

void CsvDecoder::begin(const rt::Block& block) {
  TextDecoder::begin(block);
  indexed_ = cursor_ = 1;
  base = position_;
  beforeRecords_ = block.offset == 0;
  for (int64_t line = 0; beforeRecords_ && line < dialect_.skippedLines && position_ != end_; ++line)
    position_ = afterLine(position_);
}

void CsvDecoder::beginMessage(std::string_view text) {
  TextDecoder::beginMessage(text);
  indexed_ = cursor_ = 1;
  base = position_;
  beforeRecords_ = false;
}

// A carriage return alone ends a line too.
const char* CsvDecoder::afterLine(const char* at) const {
  while (*at != '\n' && *at != '\r') ++at;
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

size_t CsvDecoder::nextRun() {
  while (position_ != end_) {
    inFirstRecord_ = false;
    while (cursor_ < indexed_ && base + index_[cursor_] < position_) ++cursor_;
    if (cursor_ == indexed_ && !beforeRecords_ && takesShortcuts) buildIndex();
    if (const size_t records = regularRecords(); records != 0) {
      ends = &index_[cursor_];
      cursor_ += records * columns_;
      position_ = base + index_[cursor_ - 1] + 1;
      plain = indexClean_ && !dialect_.nullLiteral;
      inRecord_ = false;
      return records;
    }
    if (readIrregular()) {
      ends = &noEnds_[1];
      plain = false;
      inRecord_ = true;
      return 1;
    }
    if (outcome.fault) return 0;
  }
  // A header may yet follow these blank lines or comments.
  if (beforeRecords_ && !outcome.fault && outcome.ignored == 0) leaveUnfinished(block_->bytes.data());
  return 0;
}

// The vector scan knows nothing of escapes, comments and delimiters of several bytes.
std::string_view CsvDecoder::scannablePart(std::string_view text) const {
  const std::string& prefix = dialect_.commentPrefix;
  if (dialect_.delimiter.size() > 1 || (!prefix.empty() && text.starts_with(prefix)))
    return text.substr(0, 0);
  if (dialect_.escape) text = text.substr(0, text.find(*dialect_.escape));
  const size_t comment = prefix.empty() ? std::string_view::npos : text.find('\n' + prefix);
  return comment == std::string_view::npos ? text : text.substr(0, comment + 1);
}

void CsvDecoder::buildIndex() {
  base = position_;
  CsvScan scan;
  for (size_t bytes = kScanBytes;; bytes *= 4) {
    const std::string_view text = scannablePart(std::string_view(base, end_).substr(0, bytes));
    index_.resize(std::max(index_.size(), 1 + text.size() + rt::kSlack));
    scan = scanCsv(text, dialect_.delimiter.front(), dialect_.quote, &index_[1]);
    if (scan.lines != 0 || scan.stopped || text.size() < bytes || bytes >= kLongestScanBytes) break;
  }
  cursor_ = 1;
  indexed_ = 1 + scan.separators;
  while (indexed_ > 1 && base[index_[indexed_ - 1]] != '\n') --indexed_;
  returnBytes = scan.returns != 0 && scan.returns == scan.lines ? 1 : 0;
  indexClean_ = (scan.returns == 0 || returnBytes != 0) &&
                (scan.isAscii || rt::isUtf8({base, static_cast<size_t>(index_[indexed_ - 1] + 1)}));
  indexDoublesQuotes_ = scan.doublesQuotes;

  // If there is one line feed for each record, and each is where it should be, the rest are delimiters.
  indexRegular_ = indexed_ - 1 == scan.lines * columns_;
  char misplaced = 0;
  for (size_t entry = columns_; indexRegular_ && entry < indexed_; entry += columns_)
    misplaced |= base[index_[entry]] ^ '\n';
  indexRegular_ = indexRegular_ && misplaced == 0;
}

size_t CsvDecoder::regularRecords() const {
  if (indexRegular_) return (indexed_ - cursor_) / columns_;
  size_t records = 0;
  for (size_t entry = cursor_, fields = 1; entry < indexed_; ++entry, ++fields) {
    if (base[index_[entry]] != '\n') continue;
    if (std::exchange(fields, 0) != columns_) break;
    ++records;
  }
  return records;
}

bool CsvDecoder::skipLine() {
  const std::string_view rest(position_, end_);
  const bool comment = !dialect_.commentPrefix.empty() && rest.starts_with(dialect_.commentPrefix);
  const char* filled = position_;
  while ((*filled == ' ' || *filled == '\t') && *filled != dialect_.delimiter.front()) ++filled;
  // With one column, an empty line is how an empty value is written.
  if (!comment && ((*filled != '\n' && *filled != '\r') || columns_ == 1)) return false;
  position_ = afterLine(position_);
  return true;
}

bool CsvDecoder::readIrregular() {
  if (skipLine()) return false;
  const char* start = position_;
  const CsvRecord::Result result = record_.parse(dialect_, {start, end_});
  if (result == CsvRecord::Result::Complete) {
    position_ = record_.stop();
    inFirstRecord_ = std::exchange(beforeRecords_, false);
    if (inFirstRecord_ && !namesColumns(record_)) lookForHeader();
    return acceptFieldCount(start) && !(inFirstRecord_ && isHeader(start));
  }
  const bool unfinished = result == CsvRecord::Result::Unfinished;
  if (unfinished && leaveUnfinished(start)) return false;
  // A stray quote takes the next one, lines further on, for its end. Only its own line is broken.
  position_ = afterLine(record_.lastField());
  const bool stray = record_.stop() >= position_;
  const char* fault = stray ? record_.lastField() : record_.stop();
  tolerate(fault, [&] {
    const std::string shown = rt::quoteForMessage(withoutLineEnd({fault, position_}));
    if (unfinished) return fmt::format("the field {} is still open at {}", shown, whyUnfinished());
    if (stray) return fmt::format("the field {} has no closing quote", shown);
    return fmt::format("{} follows a closing quote; a quote inside quotes is written twice{}", shown,
                       adviceOnFieldCount({start, position_}));
  });
  if (inMessage_) position_ = end_;
  return false;
}

bool CsvDecoder::acceptFieldCount(const char* start) {
  if (record_.size() == columns_ + 1 && record_.text(columns_).size == 0) record_.dropLastField();
  if (record_.size() == columns_) return true;
  const bool ignored = tolerate(record_.size() > columns_ ? record_.source(columns_) : start, [&] {
    const std::string_view line = withoutLineEnd({start, position_});
    return fmt::format("table '{}' has {} column{}, but this record has {} field{}: {}{}", table_.name,
                       columns_, columns_ == 1 ? "" : "s", record_.size(), record_.size() == 1 ? "" : "s",
                       rt::quoteForMessage(line), adviceOnFieldCount(line));
  });
  return ignored && record_.size() < columns_;
}

// In any order.
bool CsvDecoder::namesColumns(const CsvRecord& record) const {
  if (record.size() != columns_ && (record.size() != columns_ + 1 || record.text(columns_).size != 0))
    return false;
  if (std::ranges::count(names_, normalName(record.text(0).view())) == 0) return false;
  std::vector<std::string> found, declared = names_;
  for (size_t field = 0; field < columns_; ++field) found.push_back(normalName(record.text(field).view()));
  std::ranges::sort(found);
  std::ranges::sort(declared);
  return found == declared;
}

// A title may well read as a row of strings, so this does not wait for a fault.
void CsvDecoder::lookForHeader() {
  CsvRecord record;
  const char* line = position_;
  for (size_t tried = 0; columns_ > 1 && tried < kLongestTitleLines && line != end_;
       ++tried, line = record.stop()) {
    if (record.parse(dialect_, {line, end_}) != CsvRecord::Result::Complete) return;
    if (!namesColumns(record)) continue;
    size_t above = 0;
    for (const char* at = block_->bytes.data(); at != line; at = afterLine(at)) ++above;
    outcome.remark = rt::RecordFault{
        offsetOf(line),
        fmt::format("this looks like the header; to skip what is above it, set 'csv.skip-lines' = '{}'",
                    above)};
    return;
  }
}

// True for a line of the columns' names, which is a fault if they are in another order.
bool CsvDecoder::isHeader(const char* start) {
  if (!dialect_.findsHeader || !namesColumns(record_)) return false;
  size_t differing = 0;
  while (differing < columns_ && normalName(record_.text(differing).view()) == names_[differing]) ++differing;
  if (differing == columns_) {
    // Where every column is text the line could be a row, and with just one column that is as likely.
    if (std::ranges::all_of(table_.columns, isText, &rt::ColumnSpec::kind)) {
      outcome.remark = rt::RecordFault{offsetOf(start),
                                       fmt::format("this line repeats the column names, and was {}; to say "
                                                   "which is meant, set 'csv.ignore-first-line'",
                                                   columns_ == 1 ? "read as a row" : "skipped as a header")};
      return columns_ > 1;
    }
    return true;
  }
  outcome.fault = rt::RecordFault{
      offsetOf(start),
      fmt::format("the header has {} where table '{}' has '{}'; CSV columns go by position, so "
                  "declare them in the file's order",
                  rt::quoteForMessage(record_.text(differing).view()), table_.name,
                  table_.columns[differing].name)};
  return true;
}

FieldState CsvDecoder::decodeField(uint32_t node, rt::String& text, rt::Context& context) {
  if (plain && !indexDoublesQuotes_ && isColumnOfScalars_[node]) {
    text = {text.data + 1, text.size - 2};
    return FieldState::Value;
  }
  return decodeAnyField(node, text, context);
}

[[gnu::noinline]] FieldState CsvDecoder::decodeAnyField(uint32_t node, rt::String& text,
                                                        rt::Context& context) {
  if (nodes_[node].parent != 0) return checkText(node, text);
  const size_t column = columnOfNode_[node];
  if (inRecord_) {
    decodedField_ = record_.source(std::min(column, record_.size() - 1));
    if (column >= record_.size()) return FieldState::Null;
    text = record_.text(column);
  } else {
    decodedField_ = text.data;
    if (text.view().ends_with('\r')) --text.size;
    if (text.size != 0 && *text.data == dialect_.quote) {
      text = {text.data + 1, text.size - 2};
      if (indexDoublesQuotes_ && text.view().find(*dialect_.quote) != std::string_view::npos) {
        char* out = context.arena.reserve(text.size);
        for (const char* at = text.data; at != text.end(); at += *at == dialect_.quote ? 2 : 1) *out++ = *at;
        text = context.arena.keep(out);
      }
    }
  }
  const TypeKind kind = nodes_[node].column->kind;
  if (kind == TypeKind::Array) return readArray(node, text, context);
  return kind == TypeKind::Row ? splitRow(node, text) : checkText(node, text);
}

FieldState CsvDecoder::checkText(uint32_t node, rt::String text) {
  if (text.view() == dialect_.nullLiteral) return FieldState::Null;
  return indexClean_ && !inRecord_ ? FieldState::Value : checkEncoding(node, text);
}

FieldState CsvDecoder::rejectValue(uint32_t node, rt::String text) {
  decodedField_ = placeOf(text.data);
  // That is how NULL is written.
  return isBlank(text.view()) ? FieldState::Null : TextDecoder::rejectValue(node, text);
}

std::string CsvDecoder::adviceOn(const rt::ColumnSpec& column, std::string_view text) const {
  const std::string word = normalName(text);
  for (const char* spelling : {"null", "\\n", "na", "n/a", "#n/a", "none", "nil", "-"}) {
    if (word == spelling) return fmt::format("; if it means NULL, set 'csv.null-literal' = '{}'", text);
  }
  if (word == normalName(column.name) && !inFirstRecord_) return "; a header must be the file's first line";
  const bool couldBeHeader = inFirstRecord_ && std::ranges::none_of(text, absl::ascii_isdigit);
  return couldBeHeader ? adviceOnFirstLine() : TextDecoder::adviceOn(column, text);
}

std::string CsvDecoder::adviceOnFieldCount(std::string_view line) const {
  if (line.find('\0') != std::string_view::npos) return "; the file is not UTF-8 text";
  for (const char other : {',', ';', '\t', '|'}) {
    if (other != dialect_.delimiter.front() && columns_ > 1 &&
        static_cast<size_t>(std::ranges::count(line, other)) >= columns_ - 1) {
      return fmt::format("; set 'csv.field-delimiter' = '{}'", other == '\t' ? "\\t" : std::string(1, other));
    }
  }
  if (record_.size() < columns_) return inFirstRecord_ ? adviceOnFirstLine() : "";
  if (dialect_.quote && line.find(dialect_.delimiter + ' ' + *dialect_.quote) != std::string_view::npos)
    return "; a quote counts only at the very start of a field, with no space before it";
  return inFirstRecord_ ? "; declare a column for each field, used or not" : "";
}

std::string CsvDecoder::adviceOnFirstLine() const {
  if (outcome.remark) return "; this line is above the header";
  return fmt::format("; if this line is a header or a title, {}", dialect_.skippedLines == 0
                                                                      ? "set 'csv.ignore-first-line' = 'true'"
                                                                      : "skip it too with 'csv.skip-lines'");
}

}  // namespace headrace::connectors
