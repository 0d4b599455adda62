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

  constexpr std::string_view deleted() const { return wholeBefore ? before : after; }
};

inline constexpr Envelope kEnvelopes[] = {
    {"debezium-json", "op", "before", "after", "c", "u", "d", "r", {}, true},
    {"ogg-json", "op_type", "before", "after", "I", "U", "D", {}, {}, true},
    {"canal-json", "type", "old", "data", "INSERT", "UPDATE", "DELETE", {}, "CREATE", false, true},
    {"maxwell-json", "type", "old", "data", "insert", "update", "delete"},
};

/// Null for a format that holds plain rows.
constexpr const Envelope* findEnvelope(std::string_view format) {
  for (const Envelope& envelope : kEnvelopes) {
    if (envelope.format == format) return &envelope;
  }
  return nullptr;
}

}  // namespace headrace
