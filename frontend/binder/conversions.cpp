#include "frontend/binder/conversions.h"

#include <fmt/core.h>

#include <cmath>

namespace headrace::frontend {

std::string describe(const ir::Type& type) { return type.withNullable(true).toString(); }

ir::ExprPtr convert(const ir::ExprPtr& value, const ir::Type& type) { return ir::coerce(value, type); }

ir::Type unify(std::span<ir::ExprPtr> values, std::string_view what, ir::Among among) {
  ir::Type common = values.front()->type;
  for (const ir::ExprPtr& value : values) {
    const ir::Type pair[] = {common, value->type};
    const std::optional<ir::Type> wider = ir::commonType(pair, among);
    if (!wider) {
      throw ir::Diagnostic(value->location, fmt::format("{} mixes {} with {}; CAST one of them", what,
                                                        describe(common), describe(value->type)));
    }
    common = *wider;
  }
  for (ir::ExprPtr& value : values) value = convert(value, common);
  return common;
}

ir::Type withoutBareNull(const ir::Type& type) {
  if (type.kind() == TypeKind::Null) return ir::Type::string();
  if (type.fields().empty()) return type;
  ir::Schema fields = type.fields();
  for (ir::Field& field : fields) field.type = withoutBareNull(field.type);
  return type.withFields(std::move(fields));
}

ir::ExprPtr withoutBareNull(const ir::ExprPtr& value) { return convert(value, withoutBareNull(value->type)); }

std::optional<double> numberIn(const ir::Expr& value) {
  if (value.type.kind() == TypeKind::Date || value.type.kind() == TypeKind::Time) return std::nullopt;
  if (const auto* whole = std::get_if<int64_t>(&value.value)) return static_cast<double>(*whole);
  if (const auto* unscaled = std::get_if<__int128>(&value.value))
    return static_cast<double>(*unscaled) / std::pow(10, value.type.scale());
  const auto* floating = std::get_if<double>(&value.value);
  return floating != nullptr ? std::optional(*floating) : std::nullopt;
}

ir::ExprPtr asCondition(const ir::ExprPtr& value, std::string_view user) {
  if (value->type.kind() != TypeKind::Boolean && value->type.kind() != TypeKind::Null) {
    throw ir::Diagnostic(value->location,
                         fmt::format("{} needs a BOOLEAN, but this is {}", user, describe(value->type)));
  }
  return convert(value, ir::Type::boolean());
}

}  // namespace headrace::frontend
