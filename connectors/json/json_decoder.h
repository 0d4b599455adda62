#pragma once

#include "connectors/json/json_shape.h"
#include "connectors/text/text_decoder.h"

namespace headrace::connectors {

/// Reads one object at a time. Objects may span lines, and may stand in an array.
class JsonDecoder final : public TextDecoder {
 public:
  explicit JsonDecoder(const rt::TableSpec& table);

  void begin(const rt::Block& block) override;
  size_t nextRun() override;
  FieldState decodeField(uint32_t node, rt::String& text, rt::Arena& arena) override;

 private:
  void skipBrokenRecord(const char* start, rt::JsonStep fault);
  bool acceptKeys(const char* start);

  JsonShape shape_;
  const bool failOnMissingField_;
};

}  // namespace headrace::connectors
