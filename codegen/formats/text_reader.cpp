#include "codegen/formats/text_reader.h"

#include "base/envelope.h"
#include "codegen/call.h"
#include "connectors/text/text_decoder.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

using connectors::FieldState;
using Form = connectors::Span::Form;
constexpr Builder::Odds kRare = Builder::Odds::Rare;

// A field as it stands in the input.
struct RawField {
  Ptr data;
  Int64 size;
  Bool absent;
  /// It is the value's text, or an object where a ROW is wanted. Anything else is for the decoder.
  Bool plain;
};

class TextReader {
 public:
  TextReader(StageBuilder& stage, const TextInput& input)
      : stage_(stage),
        b_(stage.b),
        input_(input),
        decoder_(input.decoder),
        spans_(runtime::decoderSpans(b_, decoder_)),
        decodedData_(b_.stackFor(Machine::Ptr)),
        decodedSize_(b_.stackFor(Machine::Int64)) {}

  Ptr decoder() const { return decoder_; }

  void forEachRun(absl::FunctionRef<void(Int64 records)> body) const {
    b_.loop([&](const Exit& done) {
      const Int64 records = runtime::nextRun(b_, decoder_);
      done.when(equal(records, 0));
      body(records);
    });
  }

  void forEachRecord(Int64 records, absl::FunctionRef<void(Int64)> body) const {
    input_.beginsRows ? stage_.forEachRow(records, body) : b_.forRange(b_.int64(0), records, body);
  }

  /// For a column or field whose place the decoder gives as a span.
  Datum readSpan(const WantedColumn& column, uint32_t parent, const Exit& skipRecord) const {
    const Int32 node = b_.int32(column.node);
    const Int8 form = runtime::spanForm(b_, spans_, node, b_.int32(parent));
    const TypeKind kind = column.field.type.kind();
    const Bool plain = isBinary(kind) || isCollection(kind)
                           ? b_.boolean(false)
                           : equal(form, kind == TypeKind::Row ? Form::Object : Form::Plain);
    return read(column,
                {runtime::spanData(b_, spans_, node), runtime::spanSize(b_, spans_, node),
                 equal(form, Form::Null), plain},
                skipRecord);
  }

  Datum read(const WantedColumn& column, const RawField& raw, const Exit& skipRecord) const {
    const ir::Type& type = column.field.type;
    const DatumVariable value(b_, type.withNullable(true));
    b_.block([&](const Exit& isNull) {
      isNull.when(raw.absent);
      const Datum text = decode(column, raw, isNull);
      if (isCollection(type.kind())) return value.set({type.notNull(), text.parts});
      if (type.kind() != TypeKind::Row)
        return value.set(isText(type.kind()) ? text : convert(column, text, isNull));
      Datums fields;
      for (const WantedColumn& child : column.children)
        fields.push_back(readSpan(child, column.node, skipRecord));
      value.set(Datum::row(b_, type, fields));
    });
    const Datum result = value.get();
    const auto rejectNull = [&] {
      skipRecord.when(runtime::rejectNull(b_, decoder_, b_.int32(column.node)));
      b_.returnNow();
    };
    if (!type.nullable()) b_.ifThen(result.isNull(b_), rejectNull, kRare);
    return result.as(b_, type);
  }

 private:
  void follow(Int8 state, const Exit& isNull) const {
    b_.ifThen(equal(state, FieldState::Failed), [&] { b_.returnNow(); }, kRare);
    isNull.when(equal(state, FieldState::Null));
  }

  Datum decode(const WantedColumn& column, const RawField& raw, const Exit& isNull) const {
    const Variable<Ptr> data(raw.data);
    const Variable<Int64> size(raw.size);
    const auto askDecoder = [&] {
      b_.store(raw.data, decodedData_);
      b_.store(raw.size, decodedSize_);
      follow(runtime::decodeField(b_, decoder_, stage_.context, b_.int32(column.node), decodedData_,
                                  decodedSize_),
             isNull);
      data.set(b_.load<Ptr>(decodedData_));
      size.set(b_.load<Int64>(decodedSize_));
    };
    b_.ifThen(!raw.plain, askDecoder, kRare);
    return Datum::text(data.get(), size.get());
  }

  Datum convert(const WantedColumn& column, const Datum& text, const Exit& isNull) const {
    const char* function = input_.format == "raw" ? "$READ_RAW" : "$READ_TEXT";
    const std::optional<Datum> value =
        callOverload(stage_, function, {text}, column.field.type, input_.location);
    if (!value)
      ir::notSupportedYet(input_.location, "reading a column of type " + column.field.type.toString());
    const auto reject = [&] {
      const Part& part = text.parts.front();
      follow(runtime::rejectValue(b_, decoder_, b_.int32(column.node), part.data(), *part.size), isNull);
      isNull.now();
    };
    b_.ifThen(value->isNull(b_), reject, kRare);
    return value->present();
  }

  StageBuilder& stage_;
  Builder& b_;
  const TextInput& input_;
  Ptr decoder_;
  Ptr spans_;
  Ptr decodedData_;
  Ptr decodedSize_;
};

void readCsv(StageBuilder& stage, const TextInput& input, RecordBody body) {
  constexpr int64_t kEntryBytes = sizeof(int32_t);
  Builder& b = stage.b;
  const TextReader reader(stage, input);
  reader.forEachRun([&](Int64 records) {
    const Ptr base = runtime::csvRunBase(b, reader.decoder());
    const Ptr ends = runtime::csvRunEnds(b, reader.decoder());
    const Bool plain = runtime::csvRunIsPlain(b, reader.decoder());
    const Int64 returnBytes = runtime::csvReturnBytes(b, reader.decoder());
    const Int8 quote = runtime::csvQuote(b, reader.decoder());
    reader.forEachRecord(records, [&](Int64 record) {
      const Ptr recordEnds = ends + record * (input.columns * kEntryBytes);
      const auto separator = [&](int64_t field) {
        return toInt64(b.load<Int32>(recordEnds + field * kEntryBytes));
      };
      b.block([&](const Exit& skip) {
        const auto read = [&](const WantedColumn& column) {
          const Int64 begin = separator(int64_t{column.index} - 1) + 1;
          Int64 size = separator(column.index) - begin;
          if (column.index + 1 == input.columns) size = size - returnBytes;
          const ir::Type& type = column.field.type;
          const Bool asItStands =
              isNested(type.kind()) ? b.boolean(false) : plain & !equal(b.load<Int8>(base + begin), quote);
          const bool emptyIsNull = type.nullable() && (isNumeric(type.kind()) || isTimestamp(type.kind()));
          return reader.read(
              column, {base + begin, size, emptyIsNull ? equal(size, 0) : b.boolean(false), asItStands},
              skip);
        };
        body(read, rowKind(b, rt::RowKind::Insert), skip);
      });
    });
  });
}

// For JSON and raw, whose decoders give each value's span.
void readSpans(StageBuilder& stage, const TextInput& input, RecordBody body) {
  Builder& b = stage.b;
  const TextReader reader(stage, input);
  reader.forEachRun([&](Int64 /*one*/) {
    reader.forEachRecord(b.int64(1), [&](Int64 /*first*/) {
      b.block([&](const Exit& skip) {
        const Int8 kind = findEnvelope(input.format) != nullptr ? runtime::changeKind(b, reader.decoder())
                                                                : rowKind(b, rt::RowKind::Insert);
        body([&](const WantedColumn& column) { return reader.readSpan(column, 0, skip); }, kind, skip);
      });
    });
  });
}

}  // namespace

void readText(StageBuilder& stage, const TextInput& input, RecordBody body) {
  input.format == "csv" ? readCsv(stage, input, body) : readSpans(stage, input, body);
}

}  // namespace headrace::codegen
