// Each line is the value of the table's one column.
#include <fmt/core.h>

#include "connectors/format.h"
#include "connectors/text/text_decoder.h"

namespace headrace::connectors {
namespace {

constexpr OptionSpec kOptions[] = {
    {"raw.charset", OptionSpec::Kind::Text, "The encoding of the text. Only UTF-8 so far."},
    {"raw.endianness", OptionSpec::Kind::Choice, "The byte order of a number.", "big-endian|little-endian"},
};

class RawDecoder final : public TextDecoder {
 public:
  explicit RawDecoder(const rt::TableSpec& table) : TextDecoder(table, false) {}

  size_t nextRun() override {
    if (position_ == end_) return 0;
    std::string_view line(position_, nextLine(position_) - 1);
    position_ = line.data() + line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    spans[1] = {line.data(), static_cast<uint32_t>(line.size()), Span::Form::Encoded};
    return 1;
  }

  FieldState decodeField(uint32_t node, rt::String& text, rt::Arena& /*arena*/) override {
    return checkEncoding(node, text);
  }
};

std::optional<OptionFault> check(const rt::TableSpec& table) {
  if (table.columns.size() != 1) {
    return OptionFault{"format", true,
                       fmt::format("the raw 'format' holds one column, but table '{}' has {}", table.name,
                                   table.columns.size())};
  }
  if (!isText(table.columns.front().kind)) {
    return OptionFault{
        "format", true,
        fmt::format("{} in the raw 'format' is not supported yet", table.columns.front().typeName)};
  }
  if (table.options.contains("raw.charset") && !optionIs(table.options, "raw.charset", "utf-8") &&
      !optionIs(table.options, "raw.charset", "utf8")) {
    return OptionFault{"raw.charset", true, "a 'raw.charset' other than UTF-8 is not supported yet"};
  }
  return std::nullopt;
}

}  // namespace

const Format& rawFormat() {
  static constexpr Format kFormat{"raw", kOptions, check,
                                  [](const rt::TableSpec& table) -> std::unique_ptr<rt::Decoder> {
                                    return std::make_unique<RawDecoder>(table);
                                  },
                                  [](const rt::TableSpec&) { return std::shared_ptr<const void>(); }};
  return kFormat;
}

}  // namespace headrace::connectors
