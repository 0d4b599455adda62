#include "frontend/binder/conversions.h"

#include <fmt/core.h>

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

ir::ExprPtr asCondition(const ir::ExprPtr& value, std::string_view user) {
  if (value->type.kind() != TypeKind::Boolean && value->type.kind() != TypeKind::Null) {
    throw ir::Diagnostic(value->location,
                         fmt::format("{} needs a BOOLEAN, but this is {}", user, describe(value->type)));
  }
  return convert(value, ir::Type::boolean());
}

}  // namespace headrace::frontend
