#pragma once

#include "connectors/json/json_shape.h"
#include "connectors/text/text_decoder.h"

namespace headrace::connectors {

/// Reads one object at a time. Objects may span lines, and may stand in an array.
class JsonDecoder : public TextDecoder {
 public:
  explicit JsonDecoder(const rt::TableSpec& table);

  void begin(const rt::Block& block) override;
  void beginMessage(std::string_view text) override;
  size_t nextRun() override;
  FieldState decodeField(uint32_t node, rt::String& text, rt::Context& context) override;

 protected:
  /// Reads the next whole record with `shape`, and gives its start. Null when there is none.
  const char* nextRecord(JsonShape& shape);
  /// Looks over the keys of the row that `shape_` has just read. False means to skip it, or a fault.
  bool acceptKeys(const char* start);

  JsonShape shape_;
  JsonIndex index_;  // of the block, or of the message

 private:
  void indexOnce();
  bool readAnyRecord();
  void skipBrokenRecord(const char* start, rt::JsonStep fault);
  bool rejectMissingKey(uint32_t node, const char* object);
  FieldState decodeScalar(uint32_t node, Span::Form form, rt::String& text, rt::Arena& arena);

  static bool opensList(TypeKind kind, char bracket) {
    return isNested(kind) && bracket == (kind == TypeKind::Array ? '[' : '{');
  }
  // Each takes the start of a value. If it gives Value, it has moved to that value's end.
  FieldState readList(uint32_t node, const char*& at, rt::String& encoding, rt::Context& context);
  FieldState addValue(uint32_t node, const char*& at, rt::ListBuilder& list, rt::Context& context);
  // These stop at the closing bracket.
  FieldState addElements(uint32_t node, const char*& at, rt::ListBuilder& list, rt::Context& context);
  FieldState addEntries(uint32_t node, const char*& at, rt::ListBuilder& list, rt::Context& context);
  FieldState addFields(uint32_t node, const char*& at, rt::ListBuilder& list, rt::Context& context);

  const bool failOnMissingField_;
  JsonTemplates templates_;
  bool isIndexed_ = false;
  int64_t openArrays_ = 0;  // around the records of a message
};

}  // namespace headrace::connectors
