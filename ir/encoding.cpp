#include "ir/encoding.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/list.h"
#include "base/type_info.h"

namespace headrace::ir {
namespace {

template <class T>
std::string bytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

template <class T>
T valueOf(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof(value));
  return value;
}

bool isBitwise(const Type& type) {
  return !isFloating(type.kind()) && type.kind() != TypeKind::Map && type.kind() != TypeKind::Multiset &&
         std::ranges::all_of(type.fields(), isBitwise, &Field::type);
}

}  // namespace

std::string typeInfoOf(const Type& type) {
  // Level by level, so that each type's children lie side by side. The names come last.
  Schema order{{"", type}};
  std::vector<size_t> firstChild;
  for (size_t next = 0; next < order.size(); ++next) {
    const Type parent = order[next].type;
    firstChild.push_back(order.size());
    order.insert(order.end(), parent.fields().begin(), parent.fields().end());
    if (parent.kind() == TypeKind::Multiset) order.push_back({"count", itemType(parent, 1)});
  }
  firstChild.push_back(order.size());

  std::string infos;
  std::string names;
  for (size_t index = 0; index < order.size(); ++index) {
    const auto& [name, each] = order[index];
    infos += bytesOf(
        TypeInfo{.kind = each.kind(),
                 .nullable = each.nullable(),
                 .width = encodedWidth(each.kind()),
                 .bitwise = isBitwise(each),
                 .structured = each.isStructured(),
                 .precision = each.precision(),
                 .scale = each.scale(),
                 .childCount = static_cast<uint32_t>(firstChild[index + 1] - firstChild[index]),
                 .toChildren = static_cast<uint32_t>((firstChild[index] - index) * sizeof(TypeInfo)),
                 .toName = static_cast<uint32_t>((order.size() - index) * sizeof(TypeInfo) + names.size()),
                 .nameSize = static_cast<uint32_t>(name.size())});
    names += name;
  }
  return infos + names;
}

Type itemType(const Type& nested, size_t index) {
  if (nested.kind() == TypeKind::Multiset && index % 2 == 1) return Type::integer().notNull();
  return nested.fields()[index % nested.fields().size()].type;
}

bool isConstant(const Expr& expr) {
  return expr.kind == ExprKind::Literal ||
         (expr.kind == ExprKind::MakeRow &&
          std::ranges::all_of(expr.operands, [](const ExprPtr& field) { return isConstant(*field); }));
}

std::optional<std::string> encode(const Expr& constant) {
  if (constant.kind == ExprKind::MakeRow) return encodeList(constant.operands);
  const TypeKind kind = constant.type.kind();
  return std::visit(
      [&]<class T>(const T& value) -> std::optional<std::string> {
        if constexpr (std::same_as<T, std::monostate>) {
          return std::nullopt;
        } else if constexpr (std::same_as<T, std::string>) {
          return value;
        } else if constexpr (std::same_as<T, double>) {
          return kind == TypeKind::Float ? bytesOf(static_cast<float>(value)) : bytesOf(value);
        } else {
          return bytesOf(value).substr(0, encodedWidth(kind));
        }
      },
      constant.value);
}

std::string encodeList(const Exprs& constants) {
  if (constants.empty()) return {};
  std::string items;
  std::string ends;
  for (const ExprPtr& constant : constants) {
    const std::optional<std::string> item = encode(*constant);
    items += item.value_or("");
    ends += bytesOf(static_cast<list::Word>(items.size() | (item ? 0 : list::kNull)));
  }
  return items + ends + bytesOf(static_cast<list::Word>(constants.size()));
}

Constant decode(const Type& type, std::string_view bytes) {
  switch (type.kind()) {
    case TypeKind::Boolean: return valueOf<bool>(bytes);
    case TypeKind::Float: return double{valueOf<float>(bytes)};
    case TypeKind::Double: return valueOf<double>(bytes);
    case TypeKind::Decimal: return valueOf<__int128>(bytes);
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz:
      return TimestampValue{valueOf<int64_t>(bytes),
                            type.precision() > 3 ? valueOf<int32_t>(bytes.substr(8)) : 0};
    default: break;
  }
  switch (encodedWidth(type.kind())) {
    case 1: return int64_t{valueOf<int8_t>(bytes)};
    case 2: return int64_t{valueOf<int16_t>(bytes)};
    case 4: return int64_t{valueOf<int32_t>(bytes)};
    case 8: return valueOf<int64_t>(bytes);
    default: return std::string(bytes);
  }
}

Exprs decodeList(const Type& nested, std::string_view bytes, const Location& location) {
  Exprs items;
  for (size_t index = 0; index < list::count(bytes); ++index) {
    const Type type = itemType(nested, index);
    const std::optional<std::string_view> item = list::item(bytes, index);
    items.push_back(makeConstant(type, item ? decode(type, *item) : Constant(), location));
  }
  return items;
}

ExprPtr makeConstant(const Type& type, Constant value, const Location& location) {
  const auto* bytes = std::get_if<std::string>(&value);
  if (type.kind() != TypeKind::Row || bytes == nullptr) return makeLiteral(type, std::move(value), location);
  return makeRow(decodeList(type, *bytes, location), fieldNames(type.fields()), location, type.className());
}

}  // namespace headrace::ir
