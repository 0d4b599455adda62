#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/envelope.h"
#include "connectors/json/json_decoder.h"
#include "runtime/regex/regex.h"
#include "runtime/values/values.h"

namespace headrace::connectors {

/// Reads the records of a change-data format, and gives each of their changes as if it were a record of
/// plain JSON. The envelope is read first, since the operation may follow the rows.
class ChangeDecoder final : public JsonDecoder {
 public:
  ChangeDecoder(const rt::TableSpec& table, const Envelope& envelope);

  void begin(const rt::Block& block) override;
  void beginMessage(std::string_view text) override;
  size_t nextRun() override;

  /// Of the change that nextRun gave.
  rt::RowKind kind() const { return changes_[next_ - 1].kind; }
  /// Where its record begins, and the object in that with the envelope's keys.
  const char* record() const { return values_[Record].data; }
  const char* payload() const { return values_[hasSchema_ ? Payload : Record].data; }
  const Envelope& envelope() const { return envelope_; }

 private:
  // The envelope's keys. Payload is the record itself, unless Debezium has put its schema beside it.
  enum Key : uint8_t { Record, Payload, Operation, Before, After, Database, Table, kKeys };

  struct Change {
    rt::RowKind kind;
    const char* row;
    /// An object with the columns that differ from `row`, or null.
    const char* overrides = nullptr;
  };

  /// Of the current record. None if it is skipped, or has a fault.
  void listChanges();
  void listUpdates();
  std::string whyNoOperation() const;
  bool listRows(Key key, std::vector<const char*>& rows);
  bool isIncluded(const std::optional<rt::Regex>& pattern, Key key) const;
  bool keepsKey(const Change& before, const Change& after);
  bool readRow(const Change& change);
  void findValues(const Change& change);
  Span valueOf(Key key) const;

  const Envelope& envelope_;
  const bool hasSchema_;
  std::optional<rt::Regex> databases_;
  std::optional<rt::Regex> tables_;
  JsonShape record_;
  Span values_[kKeys];
  std::vector<uint32_t> keyNodes_;
  std::vector<Span> spansBefore_;

  std::vector<const char*> rows_;
  std::vector<const char*> rowsBefore_;
  std::vector<Change> changes_;
  size_t next_ = 0;
};

HEADRACE_INTRINSIC inline rt::RowKind changeKind(const ChangeDecoder& decoder) { return decoder.kind(); }

}  // namespace headrace::connectors
