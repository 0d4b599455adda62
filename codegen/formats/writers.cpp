// Room for a whole row is reserved first, so that each value is written with no further check. A value
// whose text has no bound, such as a collection, is spelt as a string before that.
#include "codegen/formats/writers.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <array>

#include "base/envelope.h"
#include "codegen/call.h"
#include "derived/intrinsics.h"
#include "runtime/values/format.h"

namespace headrace::codegen {
namespace {

constexpr int64_t kMostBytesPerTextByte = 6;  // \u0001 in JSON
constexpr int64_t kMostBytesPerValue = rt::kMaxFormattedBytes + 16;

// With room for the names, should they be written.
int64_t mostFixedBytes(const ir::Schema& columns) {
  int64_t bytes = kMostBytesPerValue;
  for (const ir::Field& column : columns) {
    bytes += kMostBytesPerValue + column.name.size() * kMostBytesPerTextByte;
    if (column.type.kind() == TypeKind::Row) bytes += mostFixedBytes(column.type.fields());
  }
  return bytes;
}

std::string jsonKey(std::string_view name) {
  std::string key = "\"";
  for (const char byte : name) {
    if (byte == '"' || byte == '\\') key += '\\';
    key += static_cast<uint8_t>(byte) < ' ' ? fmt::format("\\u{:04X}", byte) : std::string(1, byte);
  }
  return key + "\":";
}

// How a format that is meant for people spells what lies around the values.
struct Punctuation {
  std::string_view separator;
  std::string_view null;
  std::string_view open;
  std::string_view close;
};

// What follows $WRITE_ and $SPELL_ in the names of the functions for a table.
std::string styleOf(const rt::TableSpec& table) {
  if (findEnvelope(formatOf(table)) != nullptr) return "JSON";
  return formatOf(table).empty() ? "PRINT" : absl::AsciiStrToUpper(formatOf(table));
}

// The values, with a string in the place of each that the style has no writing function for.
Datums spell(StageBuilder& stage, const ir::Node& sink, const Encoding& encoding, Datums values) {
  const std::string style = styleOf(encoding.table);
  for (Datum& value : values) {
    const TypeKind kind = value.type.kind();
    const std::array written{TypeKind::Address, TypeKind::Address, kind};
    if (kind == TypeKind::Null || ir::findOverload("$WRITE_" + style, written, TypeKind::Address) != nullptr)
      continue;
    if (kind == TypeKind::Row && style == "JSON") {
      const Datums fields = spell(stage, sink, encoding, value.fields());
      ir::Schema schema = value.type.fields();
      for (size_t index = 0; index < fields.size(); ++index) schema[index].type = fields[index].type;
      const Datum row = Datum::row(stage.b, ir::Type::composite(kind, schema).notNull(), fields);
      value = value.type.nullable() ? row.nullIf(stage.b, value.isNull(stage.b)) : row;
    } else {
      const ir::Function& function = *ir::overloadsOf("$SPELL_" + style).front();
      value = call(stage, function, Datums{address(encoding.encoder), value},
                   ir::Type(function.result, ir::Type::kUnlimited), sink.location);
    }
  }
  return values;
}

class LineWriter {
 public:
  LineWriter(StageBuilder& stage, const ir::Node& sink, const Encoding& encoding, Ptr start)
      : stage_(stage),
        b_(stage.b),
        sink_(sink),
        style_(styleOf(encoding.table)),
        encoder_(encoding.encoder),
        out_(start) {}

  Ptr end() const { return out_.get(); }
  void text(std::string_view constant) { out_.set(b_.append(out_.get(), constant)); }

  void kind(Int8 kind) {
    b_.store(b_.load<Int16>(b_.constantText("+I-U+U-D") + toInt64(kind) * 2), out_.get());
    out_.set(out_.get() + 2);
  }

  void list(const Datums& values, const Punctuation& punctuation) {
    text(punctuation.open);
    for (const Datum& value : values) {
      if (&value != values.data()) text(punctuation.separator);
      b_.ifElse(value.isNull(b_), [&] { text(punctuation.null); }, [&] { scalar(value); });
    }
    text(punctuation.close);
  }

  void csv(const Datums& values) {
    for (const Datum& value : values) {
      if (&value != values.data()) out_.set(runtime::writeCsvDelimiter(b_, out_.get(), encoder_));
      b_.ifElse(
          value.isNull(b_), [&] { out_.set(runtime::writeCsvNull(b_, out_.get(), encoder_)); },
          [&] { scalar(value); });
    }
  }

  void json(const ir::Schema& names, const Datums& values) {
    text("{");
    for (size_t index = 0; index < values.size(); ++index) {
      const Datum& value = values[index];
      const Ptr member = out_.get();
      text(jsonKey(names[index].name));
      const auto present = [&] {
        const ir::Type& declared = names[index].type;
        if (value.type.kind() == TypeKind::Row) {
          json(declared.fields(), value.fields());
        } else if ((isCollection(declared.kind()) || declared.kind() == TypeKind::Variant) &&
                   value.type.kind() != TypeKind::Null) {
          const Part& spelt = value.payload().front();
          out_.set(runtime::copyText(b_, out_.get(), spelt.data(), *spelt.size));
        } else {
          scalar(value);
        }
        text(",");
      };
      b_.ifElse(
          value.isNull(b_), [&] { out_.set(runtime::writeJsonNull(b_, out_.get(), member, encoder_)); },
          present);
    }
    out_.set(runtime::closeJsonObject(b_, out_.get()));
  }

  /// As in Flink, an update is written as a deletion and an insertion.
  void change(const Envelope& envelope, const ir::Schema& names, const Row& row) {
    const Bool retracts = isRetraction(row.kind);
    const auto absent = [&](std::string_view key) {
      const Ptr member = out_.get();
      text(jsonKey(key));
      out_.set(runtime::writeJsonNull(b_, out_.get(), member, encoder_));
    };
    const auto operation = [&](std::string_view word) {
      text(fmt::format("{}\"{}\"}}", jsonKey(envelope.operation), word));
    };
    text("{");
    b_.ifElse(
        retracts, [&] { text(jsonKey(envelope.deleted())); },
        [&] {
          if (envelope.wholeBefore) absent(envelope.before);
          text(jsonKey(envelope.after));
        });
    text(envelope.lists ? "[" : "");
    json(names, row.columns);
    text(envelope.lists ? "]," : ",");
    b_.ifElse(
        retracts,
        [&] {
          if (envelope.wholeBefore) absent(envelope.after);
          operation(envelope.remove);
        },
        [&] { operation(envelope.insert); });
  }

 private:
  void scalar(const Datum& value) {
    if (value.type.kind() == TypeKind::Null) return;
    const std::optional<Datum> end =
        callOverload(stage_, "$WRITE_" + style_, {address(out_.get()), address(encoder_), value.present()},
                     ir::Type(TypeKind::Address), sink_.location);
    HEADRACE_CHECK(end.has_value());
    out_.set(end->parts.front().data());
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& sink_;
  std::string style_;
  Ptr encoder_;
  Variable<Ptr> out_;
};

void writeLine(LineWriter& line, const rt::TableSpec& table, const ir::Schema& names, const Row& row) {
  const std::string format = formatOf(table);
  if (styleOf(table) == "PRINT") {
    line.kind(row.kind);
    line.list(row.columns, {", ", "null", "[", "]"});
  } else if (format == "changelog") {
    line.kind(row.kind);
    line.list(row.columns, {"\t", "\\N", "\t", ""});
  } else if (format == "raw") {
    line.list(row.columns, {});
  } else if (format == "csv") {
    if (table.updating) {
      line.kind(row.kind);
      line.text(",");
    }
    line.csv(row.columns);
  } else if (const Envelope* envelope = findEnvelope(format)) {
    line.change(*envelope, names, row);
  } else if (table.updating) {
    line.text(R"({"op":")");
    line.kind(row.kind);
    line.text(R"(","row":)");
    line.json(names, row.columns);
    line.text("}");
  } else {
    line.json(names, row.columns);
  }
}

}  // namespace

Ptr encodeRow(StageBuilder& stage, const ir::Node& sink, const Encoding& encoding, const Row& row) {
  Builder& b = stage.b;
  const Row spelt{spell(stage, sink, encoding, row.columns), row.kind};
  const Int64 mostBytes =
      textBytes(b, spelt.columns) * kMostBytesPerTextByte + mostFixedBytes(encoding.names);
  const Int64 heading = encoding.heading.value_or(b.int64(0));
  LineWriter line(stage, sink, encoding,
                  runtime::beginRow(b, stage.outputFor(sink), mostBytes + heading) + heading);
  writeLine(line, encoding.table, encoding.names, spelt);
  line.text(encoding.ending);
  return line.end();
}

void writeRow(StageBuilder& stage, const ir::Node& sink, const Row& row) {
  const ir::TablePtr& table = sink.as<ir::Sink>()->table;
  const ir::Schema& names = table ? table->columns : sink.input().schema;
  // Only some formats can fail, but a job has one list of sites for all the formats of its result.
  stage.errorSite(sink.location);
  const Ptr end = encodeRow(stage, sink, {stage.sinkTable(sink), names, stage.encoderFor(sink), "\n"}, row);
  runtime::endRow(stage.b, stage.outputFor(sink), end, stage.position(), stage.b.int64(0));
}

}  // namespace headrace::codegen
