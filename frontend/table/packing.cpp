#include <fmt/core.h>

#include <cmath>
#include <unordered_set>
#include <utility>

#include "base/list.h"
#include "base/type_info.h"
#include "frontend/table/values.h"
#include "runtime/context.h"
#include "runtime/functions/variant.h"
#include "runtime/values/calendar.h"
#include "runtime/values/decimal.h"
#include "runtime/values/unicode.h"

namespace headrace::table {
namespace {

constexpr size_t kBlockBytes = 256 << 10;

[[noreturn]] void misfit(const Value& value, const ir::Type& type, std::string_view why = "") {
  throw ir::Diagnostic(
      {}, fmt::format("{} does not fit the type {}{}",
                      value.isNull() ? "NULL" : rt::quoteForMessage(value.toString()), type.toString(), why));
}

template <class T>
void put(std::string& out, const T& value, size_t width = sizeof(T)) {
  out.append(reinterpret_cast<const char*>(&value), width);
}

template <class T>
const T& expect(const Value& value, const ir::Type& type) {
  const T* held = std::get_if<T>(&value.variant);
  if (held == nullptr) misfit(value, type);
  return *held;
}

std::optional<int64_t> integerOf(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::optional<int64_t> {
        if constexpr (rt::Integer<T>) return held;
        return std::nullopt;
      },
      value.variant);
}

std::optional<double> floatingOf(const Value& value) {
  if (const auto* held = std::get_if<double>(&value.variant)) return *held;
  if (const auto* held = std::get_if<float>(&value.variant)) return *held;
  return std::nullopt;
}

template <class T>
T asInteger(const Value& value, const ir::Type& type) {
  const std::optional<int64_t> number = integerOf(value);
  if (!number || !std::in_range<T>(*number)) misfit(value, type);
  return static_cast<T>(*number);
}

double asDouble(const Value& value, const ir::Type& type) {
  if (const std::optional<double> number = floatingOf(value)) return *number;
  if (const std::optional<int64_t> number = integerOf(value)) return static_cast<double>(*number);
  const auto& decimal = expect<Decimal>(value, type);
  return rt::nearestDouble(decimal.unscaled, decimal.scale);
}

__int128 asUnscaled(const Value& value, const ir::Type& type) {
  constexpr int32_t kMostScale = 10'000;
  rt::Decimal exact{};
  if (const std::optional<int64_t> number = integerOf(value)) {
    exact = rt::toDecimal(*number);
  } else if (const std::optional<double> number = floatingOf(value); number && std::isfinite(*number)) {
    exact = std::holds_alternative<float>(value.variant) ? rt::printedDigits(static_cast<float>(*number))
                                                         : rt::printedDigits(*number);
  } else {
    const auto& decimal = expect<Decimal>(value, type);
    exact = {decimal.unscaled, 3 * kMostScale, std::clamp(decimal.scale, -kMostScale, kMostScale)};
  }
  const std::optional<rt::Decimal> rounded = rt::rescale(exact, {type.precision(), type.scale()});
  if (!rounded) misfit(value, type);
  return rounded->unscaled;
}

template <class T>
void putTimestamp(std::string& out, const Value& value, const ir::Type& type) {
  const T& time = expect<T>(value, type);
  if (time.nanos < 0 || time.nanos >= rt::kNanosPerMilli)
    misfit(value, type, ": its nanos are not within a millisecond");
  put(out, rt::withPrecision({time.millis, time.nanos, 9}, type.precision()), encodedWidth(type.kind()));
}

void putText(std::string& out, const Value& value, const ir::Type& type) {
  const auto& text = expect<std::string>(value, type);
  out.append(text).append(rt::kSlack, '\0');
  const rt::String copy{out.data() + out.size() - rt::kSlack - text.size(), text.size()};
  if (!rt::isAscii(copy) && !rt::isUtf8({copy.data, copy.size})) misfit(value, type, ": it is not UTF-8");
  out.resize(out.size() - rt::kSlack);
}

const Row& expectRow(const Value& value, const ir::Type& type) {
  const auto& row = expect<Row>(value, type);
  if (row.values.size() != type.fields().size()) misfit(value, type);
  return row;
}

void putEncoded(std::string& out, const Value& value, const ir::Type& type);

class ListWriter {
 public:
  explicit ListWriter(std::string& out) : out_(out), start_(out.size()) {}

  void add(const Value& item, const ir::Type& type) {
    if (item.isNull() && !type.nullable()) misfit(item, type);
    if (!item.isNull()) putEncoded(out_, item, type);
    if (out_.size() - start_ > list::kMaxBytes)
      throw ir::Diagnostic({}, "a collection may hold at most 1 GiB");
    ends_.push_back(static_cast<list::Word>(out_.size() - start_) | (item.isNull() ? list::kNull : 0));
  }
  void finish() {
    for (const list::Word end : ends_) put(out_, end);
    if (!ends_.empty()) put(out_, static_cast<list::Word>(ends_.size()));
  }

 private:
  std::string& out_;
  size_t start_;
  std::vector<list::Word> ends_;
};

void putEntries(ListWriter& items, const std::string& out, const Value& value, const ir::Type& type) {
  const auto& map = expect<Map>(value, type);
  if (map.keys.size() != map.values.size()) misfit(value, type, ": its keys and values differ in number");
  const ir::Type valueType =
      type.kind() == TypeKind::Map ? type.fields()[1].type : ir::Type::integer().notNull();
  std::unordered_set<std::optional<std::string>> keys;
  for (size_t index = 0; index < map.keys.size(); ++index) {
    const size_t start = out.size();
    items.add(map.keys[index], type.fields()[0].type);
    if (!keys.insert(map.keys[index].isNull() ? std::nullopt : std::optional(out.substr(start))).second)
      misfit(value, type, ": it has a key twice");
    items.add(map.values[index], valueType);
  }
}

void putList(std::string& out, const Value& value, const ir::Type& type) {
  ListWriter items(out);
  if (type.kind() == TypeKind::Array) {
    for (const Value& element : expect<Array>(value, type)) items.add(element, type.fields()[0].type);
  } else if (type.kind() == TypeKind::Row) {
    const Row& row = expectRow(value, type);
    for (size_t index = 0; index < row.values.size(); ++index)
      items.add(row.values[index], type.fields()[index].type);
  } else {
    putEntries(items, out, value, type);
  }
  items.finish();
}

void putVariant(std::string& out, const Value& value, const ir::Type& type) {
  std::string text;
  putText(text, value, type);
  rt::Context context;
  const rt::Fallible<rt::Variant> parsed = rt::parseVariant(context, context.arena.copy(text));
  if (!parsed.ok()) misfit(value, type, ": " + context.error());
  out.append((*parsed).data, (*parsed).size);
}

void putEncoded(std::string& out, const Value& value, const ir::Type& type) {
  switch (type.kind()) {
    case TypeKind::Boolean: return put(out, expect<bool>(value, type));
    case TypeKind::TinyInt: return put(out, asInteger<int8_t>(value, type));
    case TypeKind::SmallInt: return put(out, asInteger<int16_t>(value, type));
    case TypeKind::Int: return put(out, asInteger<int32_t>(value, type));
    case TypeKind::BigInt: return put(out, asInteger<int64_t>(value, type));
    case TypeKind::Float: return put(out, static_cast<float>(asDouble(value, type)));
    case TypeKind::Double: return put(out, asDouble(value, type));
    case TypeKind::Decimal: return put(out, asUnscaled(value, type));
    case TypeKind::Char:
    case TypeKind::VarChar: return putText(out, value, type);
    case TypeKind::Variant: return putVariant(out, value, type);
    case TypeKind::Binary:
    case TypeKind::VarBinary: out += expect<Bytes>(value, type).data; return;
    case TypeKind::Date: return put(out, expect<Date>(value, type));
    case TypeKind::Time: {
      const int32_t millis = expect<Time>(value, type).millis;
      if (millis < 0 || millis >= rt::kMillisPerDay)
        misfit(millis, type, ": those milliseconds are not within a day");
      return put(out, rt::timeOfDay(millis, type.precision()).millis);
    }
    case TypeKind::Timestamp: return putTimestamp<Timestamp>(out, value, type);
    case TypeKind::TimestampLtz: return putTimestamp<Instant>(out, value, type);
    case TypeKind::IntervalMonths: return put(out, expect<Months>(value, type));
    case TypeKind::IntervalMillis: return put(out, expect<Millis>(value, type));
    case TypeKind::Null: misfit(value, type);
    default: return putList(out, value, type);
  }
}

void putZeros(std::string& out, const ir::Type& type) {
  if (type.kind() == TypeKind::Row) {
    for (const ir::Field& field : type.fields()) {
      if (field.type.nullable()) put(out, false);
      putZeros(out, field.type);
    }
  } else if (type.kind() != TypeKind::Null) {
    out.append(packedWidth(type) != 0 ? packedWidth(type) : sizeof(connectors::PackedSize), '\0');
  }
}

void putPacked(std::string& out, const Value& value, const ir::Type& type) {
  if (type.nullable()) out += static_cast<char>(value.isNull());
  if (value.isNull()) return type.nullable() ? putZeros(out, type) : misfit(value, type);
  const size_t start = out.size();
  if (type.kind() == TypeKind::Row) {
    const Row& row = expectRow(value, type);
    for (size_t index = 0; index < row.values.size(); ++index)
      putPacked(out, row.values[index], type.fields()[index].type);
  } else if (const size_t width = packedWidth(type); width != 0) {
    putEncoded(out, value, type);
    out.resize(start + width);
  } else {
    put(out, connectors::PackedSize{});
    putEncoded(out, value, type);
    const auto size =
        static_cast<connectors::PackedSize>(out.size() - start - sizeof(connectors::PackedSize));
    std::memcpy(&out[start], &size, sizeof(size));
  }
}

}  // namespace

uint8_t packedWidth(const ir::Type& type) {
  const bool timestamp = type.kind() == TypeKind::Timestamp || type.kind() == TypeKind::TimestampLtz;
  return timestamp && type.precision() <= 3 ? sizeof(int64_t) : encodedWidth(type.kind());
}

std::string encode(const Value& value, const ir::Type& type) {
  std::string bytes;
  putEncoded(bytes, value, type);
  return bytes;
}

std::vector<connectors::PackedBlock> pack(std::span<const Value> elements, const ir::Type& type) {
  const ir::Type elementType = type.kind() == TypeKind::Row ? type.notNull() : type;
  std::vector<connectors::PackedBlock> blocks(1);
  for (const Value& element : elements) {
    if (blocks.back().bytes.size() >= kBlockBytes)
      blocks.emplace_back().bytes.reserve(kBlockBytes + kBlockBytes / 16);
    connectors::PackedBlock& block = blocks.back();
    try {
      const auto* row = std::get_if<Row>(&element.variant);
      put(block.bytes, row != nullptr ? row->kind : RowKind::Insert);
      putPacked(block.bytes, element, elementType);
    } catch (const ir::Diagnostic& fault) {
      throw ir::Diagnostic({}, fmt::format("element {}: {}", &element - elements.data(), fault.message()));
    }
    ++block.rows;
  }
  return blocks;
}

}  // namespace headrace::table
