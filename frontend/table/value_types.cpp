#include <fmt/core.h>

#include <algorithm>

#include "frontend/ast/ast.h"
#include "frontend/table/values.h"
#include "runtime/values/decimal.h"

namespace headrace::table {
namespace {

// By Value::Variant's index.
constexpr TypeKind kKinds[] = {TypeKind::Null,
                               TypeKind::Boolean,
                               TypeKind::TinyInt,
                               TypeKind::SmallInt,
                               TypeKind::Int,
                               TypeKind::BigInt,
                               TypeKind::Float,
                               TypeKind::Double,
                               TypeKind::Decimal,
                               TypeKind::VarChar,
                               TypeKind::VarBinary,
                               TypeKind::Date,
                               TypeKind::Time,
                               TypeKind::Timestamp,
                               TypeKind::TimestampLtz,
                               TypeKind::IntervalMonths,
                               TypeKind::IntervalMillis,
                               TypeKind::Array,
                               TypeKind::Map,
                               TypeKind::Row};
static_assert(std::size(kKinds) == std::variant_size_v<Value::Variant>);

/// What the values so far say of their type. The first kind stands, and packing refuses what does not fit it.
class Guess {
 public:
  void see(const Value& value, int depth = 1) {
    frontend::ast::checkNesting(depth, {});
    const TypeKind kind = kKinds[value.variant.index()];
    if (kind_ == TypeKind::Null || (isNumeric(kind_) && isNumeric(kind) && kind > kind_)) kind_ = kind;
    if (kind != kind_) return;
    if (const auto* array = std::get_if<Array>(&value.variant)) {
      seeAll(0, *array, depth);
    } else if (const auto* map = std::get_if<Map>(&value.variant)) {
      seeAll(0, map->keys, depth);
      seeAll(1, map->values, depth);
    } else if (const auto* row = std::get_if<Row>(&value.variant)) {
      if (!names_) names_ = row->names;
      for (size_t index = 0; index < row->values.size(); ++index)
        seeAll(index, {&row->values[index], 1}, depth);
    }
  }

  ir::Type type() const {
    switch (kind_) {
      case TypeKind::Null:
      case TypeKind::VarChar: return ir::Type::string();
      case TypeKind::VarBinary: return ir::Type(kind_, ir::Type::kUnlimited);
      case TypeKind::Decimal: return ir::Type::decimal(38, 18);
      case TypeKind::Time: return ir::Type(kind_, 3);
      case TypeKind::Timestamp:
      case TypeKind::TimestampLtz: return ir::Type(kind_, 9);
      case TypeKind::Array: return ir::Type::array(children_[0].type());
      case TypeKind::Map: return ir::Type::map(children_[0].type(), children_[1].type());
      case TypeKind::Row: return rowType();
      default: return ir::Type(kind_);
    }
  }

 private:
  void seeAll(size_t child, std::span<const Value> values, int depth) {
    if (child == children_.size()) children_.emplace_back();
    for (const Value& value : values) children_[child].see(value, depth + 1);
  }

  ir::Type rowType() const {
    const bool named = names_ && names_->size() == children_.size();
    ir::Schema fields;
    for (const Guess& child : children_)
      fields.push_back({named ? (*names_)[fields.size()] : fmt::format("f{}", fields.size()), child.type()});
    return ir::Type::row(std::move(fields));
  }

  TypeKind kind_ = TypeKind::Null;
  std::vector<Guess> children_;
  std::shared_ptr<const std::vector<std::string>> names_;
};

int32_t fractionDigits(int64_t millis, int32_t nanos) {
  int32_t digits = 9;
  for (int64_t fraction = (millis % 1000 + 1000) % 1000 * 1'000'000 + nanos; digits > 0 && fraction % 10 == 0;
       fraction /= 10)
    --digits;
  return digits;
}

}  // namespace

ir::Type commonTypeOf(std::span<const Value> values) {
  Guess guess;
  for (const Value& value : values) guess.see(value);
  return guess.type();
}

ir::Type literalTypeOf(const Value& value) {
  const auto& held = value.variant;
  if (const auto* decimal = std::get_if<Decimal>(&held)) {
    const int32_t scale = std::clamp(decimal->scale, 0, rt::kMaxDigits);
    int32_t digits = 1;
    while (digits < rt::kMaxDigits && !rt::fitsDigits({decimal->unscaled, INT32_MAX, 0}, digits)) ++digits;
    return ir::Type::decimal(
        decimal->scale < 0 ? rt::kMaxDigits : std::min(std::max(digits, scale + 1), rt::kMaxDigits), scale);
  }
  if (const auto* text = std::get_if<std::string>(&held))
    return frontend::ast::makeText(*text, {})->as<frontend::ast::Literal>()->type;
  if (const auto* bytes = std::get_if<Bytes>(&held))
    return ir::Type(TypeKind::Binary, static_cast<int32_t>(bytes->data.size()));
  if (const auto* time = std::get_if<Time>(&held))
    return ir::Type(TypeKind::Time, fractionDigits(time->millis, 0));
  if (const auto* time = std::get_if<Timestamp>(&held))
    return ir::Type(TypeKind::Timestamp, fractionDigits(time->millis, time->nanos));
  if (const auto* time = std::get_if<Instant>(&held))
    return ir::Type(TypeKind::TimestampLtz, fractionDigits(time->millis, time->nanos));
  return value.isNull() ? ir::Type() : commonTypeOf({&value, 1});
}

}  // namespace headrace::table
