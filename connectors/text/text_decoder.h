#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/block.h"
#include "runtime/declare.h"
#include "runtime/job_spec.h"
#include "runtime/values/collection_builder.h"

namespace headrace::connectors {

enum class FieldState : uint8_t { Value, Null, Failed };

/// Where a value lies in the current record, for the formats that find one record at a time.
struct Span {
  enum class Form : uint8_t {
    Plain,   // the value's text, as it stands
    Null,    // or absent
    Object,  // its own fields have spans
    // The others are the format's own, and need decodeField.
    Encoded,
    Fraction,
    Nested,
  };

  const char* data = nullptr;
  uint32_t size = 0;
  Form form = Form::Null;
};

inline Span spanOf(const char* begin, const char* end, Span::Form form) {
  return {begin, static_cast<uint32_t>(end - begin), form};
}

/// What the text formats share. A decoder finds the records and their fields; generated code converts the
/// fields that the query uses, and comes back here only for rare spellings and for bad values.
///
/// Columns and the fields of ROW columns are numbered depth first from 1. Node 0 is the record. What
/// lies within collections is numbered after those, and has no spans.
class TextDecoder : public rt::Decoder {
 public:
  void begin(const rt::Block& block) override;
  const rt::Block& block() const { return *block_; }

  /// For a block of messages: narrows decoding to one of them, or to its key. It has no byte order mark and
  /// no header, and no record goes on after it. A line feed that is not its own ends `text`, and a zero
  /// follows. A null message is empty.
  virtual void beginMessage(std::string_view text);

  /// Finds the next few records. Zero means that the block has ended, or that `outcome` has a fault.
  virtual size_t nextRun() = 0;
  /// Turns a field as it stands into its value's text, which may then lie in the arena. A collection
  /// becomes its encoding, and a ROW gives its fields their spans.
  virtual FieldState decodeField(uint32_t node, rt::String& text, rt::Context& context) = 0;
  /// For a field whose text is not a value of its type. Gives Null or Failed.
  virtual FieldState rejectValue(uint32_t node, rt::String text);
  /// For a NULL in a NOT NULL column. True means to skip the record.
  bool rejectNull(uint32_t node);

  std::vector<Span> spans;  // by node
  /// False sends every record through the general routine, which the fuzzers compare the shortcuts with.
  bool takesShortcuts = true;

 protected:
  struct Node {
    const rt::ColumnSpec* column;  // null for the record
    uint32_t parent;
    std::string path;
    /// Of a collection, or of a ROW within one. The nodes of its other items follow this one.
    uint32_t firstItem = 0;
    std::unordered_map<std::string_view, uint32_t> fieldNumbers = {};
  };

  TextDecoder(const rt::TableSpec& table, bool ignoreErrors);

  /// Notes a fault. True means that it is ignored, and that decoding goes on.
  template <class Message>
  bool tolerate(const char* at, Message message) {
    if (!ignoreErrors_) {
      outcome.fault = rt::RecordFault{offsetOf(at), message()};
    } else if (outcome.ignored++ == 0) {
      outcome.firstIgnored = rt::RecordFault{offsetOf(at), message()};
    }
    return ignoreErrors_;
  }
  /// For a record that starts at `start` and runs past the block. False means that no later block can
  /// complete it, which is a fault.
  bool leaveUnfinished(const char* start);
  /// "the end of the file", or the limit on a record's size: why leaveUnfinished said no.
  std::string whyUnfinished() const;
  /// Gives Value, unless a text column's bytes are not UTF-8.
  FieldState checkEncoding(uint32_t node, rt::String text);
  /// Whether a byte order mark at the top of a file means anything.
  virtual bool holdsUtf8() const { return true; }
  /// What the user could do about a value that is not of its type; empty, or starting with "; ".
  virtual std::string adviceOn(const rt::ColumnSpec& column, std::string_view text) const;

  // Each adds an item to a collection. Null means that a fault was ignored, and the whole column is NULL.
  /// `decoded` says whether `text` is a value to convert.
  FieldState addItem(uint32_t node, FieldState decoded, rt::String text, rt::ListBuilder& list,
                     rt::Context& context);
  FieldState addEncoded(uint32_t node, rt::String encoding, rt::ListBuilder& list);
  FieldState addNull(uint32_t node, rt::ListBuilder& list);

  size_t offsetOf(const char* at) const { return at - block_->bytes.data(); }
  const char* nextLine(const char* at) const;
  const char* placeOf(const char* text) const;

  const rt::TableSpec& table_;
  const bool ignoreErrors_;
  std::vector<Node> nodes_;
  const rt::Block* block_ = nullptr;
  const char* position_ = nullptr;
  const char* end_ = nullptr;
  bool inMessage_ = false;
  /// The field that decodeField saw last, whose text may no longer be in the block.
  const char* decodedField_ = nullptr;

 private:
  void addNodes(const std::vector<rt::ColumnSpec>& columns, uint32_t parent);
  void addItemNodes(uint32_t node);
  FieldState checkSize(uint32_t node, const rt::ListBuilder& list) {
    return list.bytes() <= list::kMaxBytes ? FieldState::Value : rejectSize(node);
  }
  FieldState rejectSize(uint32_t node);

  const rt::ColumnSpec multisetCount_{"count", TypeKind::Int, "INT", 0, 0, false, {}};
};

HEADRACE_INTRINSIC size_t nextRun(TextDecoder& decoder);
/// `data` and `size` are the field as it stands, and then its text.
HEADRACE_INTRINSIC FieldState decodeField(TextDecoder& decoder, rt::Context& context, uint32_t node,
                                          const char*& data, size_t& size);
HEADRACE_INTRINSIC FieldState rejectValue(TextDecoder& decoder, uint32_t node, const char* data, size_t size);
HEADRACE_INTRINSIC bool rejectNull(TextDecoder& decoder, uint32_t node);

HEADRACE_INTRINSIC inline const Span* decoderSpans(const TextDecoder& decoder) {
  return decoder.spans.data();
}
HEADRACE_INTRINSIC inline const char* spanData(const Span* spans, uint32_t node) { return spans[node].data; }
HEADRACE_INTRINSIC inline size_t spanSize(const Span* spans, uint32_t node) { return spans[node].size; }
/// Spans are not cleared between records: one that lies before its parent's is left from an earlier one.
HEADRACE_INTRINSIC inline Span::Form spanForm(const Span* spans, uint32_t node, uint32_t parent) {
  return spans[node].data >= spans[parent].data ? spans[node].form : Span::Form::Null;
}

}  // namespace headrace::connectors
