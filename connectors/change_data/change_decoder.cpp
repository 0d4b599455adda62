#include "connectors/change_data/change_decoder.h"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/options.h"

namespace headrace::connectors {
namespace {

using rt::RowKind;

std::string_view textOf(Span span) { return {span.data, span.size}; }

}  // namespace

ChangeDecoder::ChangeDecoder(const rt::TableSpec& table, const Envelope& envelope)
    : JsonDecoder(table),
      envelope_(envelope),
      hasSchema_(booleanOption(table.options, "debezium-json.schema-include")) {
  if (const auto pattern = textOption(table.options, "canal-json.database.include"))
    databases_.emplace(*pattern, rt::Regex::Extent::WholeText);
  if (const auto pattern = textOption(table.options, "canal-json.table.include"))
    tables_.emplace(*pattern, rt::Regex::Extent::WholeText);

  for (uint32_t node = 1; node < spans.size(); ++node) {
    const auto isColumn = [&](uint32_t column) { return nodes_[node].column == &table.columns[column]; };
    if (std::ranges::any_of(table.primaryKey, isColumn) ||
        std::ranges::count(keyNodes_, nodes_[node].parent) != 0)
      keyNodes_.push_back(node);
  }

  const std::string_view names[kKeys] = {
      "", "payload", envelope.operation, envelope.before, envelope.after, "database", "table"};
  record_.declare(nullptr, Record, values_[Record]);
  for (uint32_t key = Payload; key < kKeys; ++key) {
    const rt::ColumnSpec column{.name = std::string(names[key]),
                                .kind = key == Payload ? TypeKind::Row : TypeKind::VarChar};
    record_.declare(&column, hasSchema_ && key != Payload ? Payload : Record, values_[key]);
  }
}

void ChangeDecoder::begin(const rt::Block& block) {
  JsonDecoder::begin(block);
  record_.forgetSpans();
  next_ = changes_.size();
}

void ChangeDecoder::beginMessage(std::string_view text) {
  JsonDecoder::beginMessage(text);
  next_ = changes_.size();
}

size_t ChangeDecoder::nextRun() {
  while (!outcome.fault) {
    if (next_ < changes_.size()) {
      if (readRow(changes_[next_++])) return 1;
      continue;
    }
    if (nextRecord(record_) == nullptr) break;
    changes_.clear();
    next_ = 0;
    listChanges();
  }
  return 0;
}

Span ChangeDecoder::valueOf(Key key) const {
  return values_[key].data >= values_[Record].data ? values_[key] : Span{};
}

bool ChangeDecoder::isIncluded(const std::optional<rt::Regex>& pattern, Key key) const {
  const Span name = valueOf(key);
  return !pattern || (name.form != Span::Form::Null && rt::Matches(*pattern, {name.data, name.size}).next());
}

void ChangeDecoder::listChanges() {
  if (!isIncluded(databases_, Database) || !isIncluded(tables_, Table)) return;
  const Span operation = valueOf(Operation);
  const auto is = [&](std::string_view word) { return !word.empty() && textOf(operation) == word; };
  if (is(envelope_.insert) || is(envelope_.snapshot) || is(envelope_.remove)) {
    const RowKind kind = is(envelope_.remove) ? RowKind::Delete : RowKind::Insert;
    if (!listRows(kind == RowKind::Delete && envelope_.wholeBefore ? Before : After, rows_)) return;
    for (const char* row : rows_) changes_.push_back({kind, row});
  } else if (is(envelope_.update)) {
    listUpdates();
  } else if (operation.form == Span::Form::Null) {
    // A tombstone, which only lets Kafka forget the key of a row that was deleted.
    if (hasSchema_ && valueOf(Payload).data != nullptr && valueOf(Payload).form == Span::Form::Null) return;
    tolerate(values_[Record].data, [&] { return whyNoOperation(); });
  } else if (!is(envelope_.ignored)) {
    tolerate(operation.data, [&] {
      return fmt::format(R"(unknown operation {} in "{}"; {} has '{}', '{}' and '{}')"
                         "; '{}.ignore-parse-errors' skips such records",
                         rt::quoteForMessage(textOf(operation)), envelope_.operation, envelope_.format,
                         envelope_.insert, envelope_.update, envelope_.remove, envelope_.format);
    });
  }
}

void ChangeDecoder::listUpdates() {
  if (!listRows(After, rows_) || !listRows(Before, rowsBefore_)) return;
  if (rows_.size() != rowsBefore_.size()) {
    tolerate(values_[Before].data, [&] {
      return fmt::format(R"("{}" and "{}" must have the same number of rows)", envelope_.before,
                         envelope_.after);
    });
    return;
  }
  for (size_t index = 0; index < rows_.size(); ++index) {
    changes_.push_back(envelope_.wholeBefore
                           ? Change{RowKind::UpdateBefore, rowsBefore_[index]}
                           : Change{RowKind::UpdateBefore, rows_[index], rowsBefore_[index]});
    changes_.push_back({RowKind::UpdateAfter, rows_[index]});
    if (table_.primaryKey.empty() || keepsKey(changes_.end()[-2], changes_.back())) continue;
    changes_.end()[-2].kind = RowKind::Delete;
    changes_.back().kind = RowKind::Insert;
  }
}

// Whatever goes by the key takes a +U to replace the row of its -U.
bool ChangeDecoder::keepsKey(const Change& before, const Change& after) {
  findValues(before);
  spansBefore_ = spans;
  findValues(after);
  return std::ranges::all_of(
      keyNodes_, [&](uint32_t node) { return textOf(spans[node]) == textOf(spansBefore_[node]); });
}

std::string ChangeDecoder::whyNoOperation() const {
  const bool wrapped = valueOf(Payload).form == Span::Form::Object;
  const std::string advice =
      envelope_.format == "debezium-json" && wrapped != hasSchema_
          ? fmt::format(R"(; it has {} "payload", so set 'debezium-json.schema-include' = '{}')",
                        wrapped ? "a" : "no", wrapped)
          : "";
  return fmt::format(R"(this {} record has no "{}"{})", envelope_.format, envelope_.operation, advice);
}

bool ChangeDecoder::listRows(Key key, std::vector<const char*>& rows) {
  rows.clear();
  const Span value = valueOf(key);
  const char* at = value.form == Span::Form::Nested ? value.data : "";
  if (!envelope_.lists && *at == '{') {
    rows.push_back(at);
    return true;
  }
  if (envelope_.lists && *at == '[') {
    while (*(at = rt::skipJsonSpace(at + 1)) == '{') {
      rows.push_back(at);
      if (*(at = rt::skipJsonSpace(rt::skipJsonValue(at).at)) == ']') break;
    }
    if (*at == ']') return true;
  }
  tolerate(std::max(value.data, values_[Record].data), [&] {
    const bool lacksOldRow = key == Before && envelope_.wholeBefore && value.form == Span::Form::Null;
    return fmt::format(
        R"(the operation {} needs {} in "{}"{})", rt::quoteForMessage(textOf(values_[Operation])),
        envelope_.lists ? "an array of rows" : "a row", key == Before ? envelope_.before : envelope_.after,
        lacksOldRow ? "; in PostgreSQL, set the table's REPLICA IDENTITY to FULL" : "");
  });
  return false;
}

bool ChangeDecoder::readRow(const Change& change) {
  findValues(change);
  return change.overrides != nullptr || shape_.traitsSeen() == JsonKey::kDeclared || acceptKeys(change.row);
}

void ChangeDecoder::findValues(const Change& change) {
  // A record's rows come in any order, so a span's place does not tell whether it is left from another.
  std::ranges::fill(spans, Span{});
  shape_.read(change.row, index_);
  if (change.overrides == nullptr) return;

  const char* end = shape_.read(change.overrides, index_).at;
  const auto overridden = [&](uint32_t node) {
    return spans[node].data >= change.overrides && spans[node].data < end;
  };
  // A ROW is replaced as a whole.
  for (uint32_t node = 1; node < spans.size(); ++node) {
    const uint32_t parent = nodes_[node].parent;
    if (parent != 0 && overridden(parent) && !overridden(node)) spans[node] = {};
  }
  spans.front().data = values_[Record].data;
}

}  // namespace headrace::connectors
