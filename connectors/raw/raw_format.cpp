// Each line, or each message, is the value of the table's one column.
#include <fmt/core.h>

#include <utility>

#include "connectors/format.h"
#include "connectors/raw/raw_values.h"
#include "connectors/text/text_decoder.h"

namespace headrace::connectors {
namespace {

constexpr OptionSpec kOptions[] = {
    {"raw.charset", OptionSpec::Kind::Text, "The encoding of the text. By default UTF-8."},
    {"raw.endianness", OptionSpec::Kind::Choice, "The byte order of a number.", "big-endian|little-endian"},
};

class RawDecoder final : public TextDecoder {
 public:
  explicit RawDecoder(const rt::TableSpec& table)
      : TextDecoder(table, false),
        dialect_(table.options),
        column_(table.columns.front()),
        width_(encodedWidth(column_.kind)) {}

  void beginMessage(std::string_view text) override {
    TextDecoder::beginMessage(text);
    spans[1] = text.empty() ? Span{position_} : spanOf(position_, end_ - 1, Span::Form::Encoded);
    messageUnread_ = true;
  }

  size_t nextRun() override {
    if (inMessage_) return std::exchange(messageUnread_, false);
    if (position_ == end_) return 0;
    std::string_view line(position_, nextLine(position_) - 1);
    position_ = line.data() + line.size() + 1;
    if (line.ends_with('\r') && line.size() != width_) line.remove_suffix(1);
    spans[1] = {line.data(), static_cast<uint32_t>(line.size()), Span::Form::Encoded};
    return 1;
  }

  FieldState decodeField(uint32_t node, rt::String& text, rt::Context& context) override {
    if (holdsUtf8()) return checkEncoding(node, text);
    if (isText(column_.kind)) {
      const rt::Fallible<rt::String> decoded = dialect_.charset.decode(context, {text.data, text.size});
      if (!decoded.ok()) outcome.fault = rt::RecordFault{offsetOf(text.data), context.error()};
      text = *decoded;
      return decoded.ok() ? FieldState::Value : FieldState::Failed;
    }
    if (width_ == 0) return FieldState::Value;
    if (text.size == 0) return FieldState::Null;  // that is how NULL is written
    if (text.size != width_) return rejectValue(node, text);
    if (dialect_.bigEndian)
      text = context.arena.keep(std::reverse_copy(text.data, text.end(), context.arena.reserve(width_)));
    return FieldState::Value;
  }

 private:
  bool holdsUtf8() const override { return isText(column_.kind) && dialect_.charset.isUtf8(); }
  std::string adviceOn(const rt::ColumnSpec& /*column*/, std::string_view text) const override {
    return fmt::format("; the raw format holds it in binary, as {} byte{}, not {}", width_,
                       width_ == 1 ? "" : "s", text.size());
  }

  const RawDialect dialect_;
  const rt::ColumnSpec& column_;
  const size_t width_;
  bool messageUnread_ = false;
};

std::optional<OptionFault> check(const rt::TableSpec& table) {
  if (table.columns.size() != 1) {
    return OptionFault{"format", true,
                       fmt::format("the raw 'format' holds one column, but table '{}' has {}", table.name,
                                   table.columns.size())};
  }
  const rt::ColumnSpec& column = table.columns.front();
  const TypeKind kind = column.kind;
  if (!isText(kind) && !isBinary(kind) && !isInteger(kind) && !isFloating(kind) &&
      kind != TypeKind::Boolean) {
    return OptionFault{
        "format", true,
        fmt::format(
            "the raw 'format' holds a string, bytes, a BOOLEAN, an integer, a FLOAT or a DOUBLE, not {}",
            column.typeName)};
  }
  if (const RawDialect dialect(table.options); !dialect.charset.fault().empty())
    return OptionFault{"raw.charset", true, "'raw.charset': " + dialect.charset.fault()};
  return std::nullopt;
}

}  // namespace

RawDialect::RawDialect(const rt::Options& options)
    : charset(textOption(options, "raw.charset").value_or("UTF-8")),
      bigEndian(!optionIs(options, "raw.endianness", "little-endian")) {}

rt::Fallible<rt::Bytes> spellAsRaw(rt::Context& context, const RawDialect& dialect, rt::String text) {
  return dialect.charset.encode(context, text);
}

const Format& rawFormat() {
  static constexpr Format kFormat{"raw", kOptions, check,
                                  [](const rt::TableSpec& table) -> std::unique_ptr<rt::Decoder> {
                                    return std::make_unique<RawDecoder>(table);
                                  },
                                  [](const rt::TableSpec& table) -> std::shared_ptr<const void> {
                                    return std::make_shared<RawDialect>(table.options);
                                  }};
  return kFormat;
}

}  // namespace headrace::connectors
