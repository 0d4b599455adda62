#pragma once

#include <string_view>

namespace headrace {

/// How a change-data format wraps a row in a JSON record: the record's keys, and the words for what happened.
struct Envelope {
  std::string_view format;
  std::string_view operation;
  std::string_view before;
  std::string_view after;
  std::string_view insert;
  std::string_view update;
  std::string_view remove;
  /// Another word for an insertion: that of a row which was there when the capture began.
  std::string_view snapshot = {};
  /// The word of a record that has no rows.
  std::string_view ignored = {};
  /// Otherwise `before` has just the columns that changed, and a deleted row is in `after`.
  bool wholeBefore = false;
  /// `before` and `after` are arrays of rows.
  bool lists = false;
  /// The unit of the times that it gives as numbers.
  int millisPerTick = 1;

  constexpr std::string_view deleted() const { return wholeBefore ? before : after; }
};

inline constexpr Envelope kEnvelopes[] = {
    {"debezium-json", "op", "before", "after", "c", "u", "d", "r", {}, true},
    {"ogg-json", "op_type", "before", "after", "I", "U", "D", {}, {}, true},
    {"canal-json", "type", "old", "data", "INSERT", "UPDATE", "DELETE", {}, "CREATE", false, true},
    {"maxwell-json", "type", "old", "data", "insert", "update", "delete", {}, {}, false, false, 1000},
};

/// A metadata column that a format offers, and where its value is in the envelope.
struct EnvelopeMetadata {
  std::string_view format;
  std::string_view key;
  std::string_view path;
  std::string_view kind;  // "text", "time", or a "list" or "map" of text
};

inline constexpr EnvelopeMetadata kEnvelopeMetadata[] = {
    {"debezium-json", "schema", "schema", "text"},
    {"debezium-json", "ingestion-timestamp", "ts_ms", "time"},
    {"debezium-json", "source.timestamp", "source.ts_ms", "time"},
    {"debezium-json", "source.database", "source.db", "text"},
    {"debezium-json", "source.schema", "source.schema", "text"},
    {"debezium-json", "source.table", "source.table", "text"},
    {"debezium-json", "source.properties", "source", "map"},
    {"ogg-json", "table", "table", "text"},
    {"ogg-json", "primary-keys", "primary_keys", "list"},
    {"ogg-json", "ingestion-timestamp", "current_ts", "time"},
    {"ogg-json", "event-timestamp", "op_ts", "time"},
    {"canal-json", "database", "database", "text"},
    {"canal-json", "table", "table", "text"},
    {"canal-json", "sql-type", "sqlType", "map"},
    {"canal-json", "pk-names", "pkNames", "list"},
    {"canal-json", "ingestion-timestamp", "ts", "time"},
    {"canal-json", "event-timestamp", "es", "time"},
    {"maxwell-json", "database", "database", "text"},
    {"maxwell-json", "table", "table", "text"},
    {"maxwell-json", "primary-key-columns", "primary_key_columns", "list"},
    {"maxwell-json", "ingestion-timestamp", "ts", "time"},
};

/// Null for a format that holds plain rows.
constexpr const Envelope* findEnvelope(std::string_view format) {
  for (const Envelope& envelope : kEnvelopes) {
    if (envelope.format == format) return &envelope;
  }
  return nullptr;
}

}  // namespace headrace
