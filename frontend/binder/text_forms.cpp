// Each of these only adapts its arguments, and leaves the call to the catalog.
#include "frontend/binder/conversions.h"
#include "frontend/binder/forms.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

ir::ExprPtr text(std::string value, const ir::Location& location) {
  return ir::makeLiteral(ir::Type::string(), std::move(value), location);
}

ir::ExprPtr bindConcatWith(Call& call) {
  if (call.arguments.size() == 1) call.arguments.push_back(text("", call.location));
  return nullptr;
}

ir::ExprPtr bindTranslate(Call& call) {
  for (ir::ExprPtr& characters : std::span(call.arguments).subspan(1)) {
    characters = withoutBareNull(characters);
    if (isText(characters->type.kind()) && characters->type.nullable())
      characters =
          ir::makeCoalesce({convert(characters, ir::Type::string()), text("", call.location)}, call.location);
  }
  return nullptr;
}

ir::ExprPtr bindTrim(Call& call) {
  return ir::resolveCall("BTRIM", std::move(call.arguments), call.location);
}

/// Unlike TRIM, it forgets the declared length of the text.
ir::ExprPtr bindTrimBoth(Call& call) {
  return ir::resolveCallAs(call.name, call.arguments, ir::Type::string(), call.location);
}

/// The result has the type that the choices have in common.
ir::ExprPtr bindChoice(Call& call) {
  const ir::Type type = unify(std::span(call.arguments).subspan(1), call.name, ir::Among::Arguments);
  if (!isText(type.kind()) && !isBinary(type.kind())) return nullptr;
  return ir::resolveCallAs(call.name, call.arguments, type, call.location);
}

ir::ExprPtr bindTextToMap(Call& call) {
  if (call.arguments.size() == 1)
    call.arguments.insert(call.arguments.end(), {text(",", call.location), text("=", call.location)});
  return nullptr;
}

/// A number stands as a text of its kind.
ir::ExprPtr bindTextTest(Call& call) {
  ir::ExprPtr& value = call.arguments.front();
  if (isNumeric(value->type.kind())) {
    value = ir::makeCase({ir::makeIsNull(value, call.location), text("", call.location),
                          text(isInteger(value->type.kind()) ? "0" : "0.0", call.location)},
                         call.location);
  }
  return nullptr;
}

/// Flink shows these as they lie in its memory: a DATE as a number, and an ARRAY as an address.
ir::ExprPtr bindPrintf(Call& call) {
  for (ir::ExprPtr& value : std::span(call.arguments).subspan(1)) {
    const TypeKind kind = value->type.kind();
    if (!isNumeric(kind) && kind != TypeKind::Boolean && kind != TypeKind::Timestamp &&
        kind != TypeKind::TimestampLtz)
      value = convert(value, ir::Type::string());
  }
  return nullptr;
}

constexpr Form kForms[] = {{"CONCAT_WS", 1, kAny, bindConcatWith, {}},
                           {"TRANSLATE", 3, 3, bindTranslate, {}},
                           {"TRANSLATE3", 3, 3, bindTranslate, {}},
                           {"STR_TO_MAP", 1, 3, bindTextToMap, {}},
                           {"IS_ALPHA", 1, 1, bindTextTest, {}},
                           {"IS_DIGIT", 1, 1, bindTextTest, {}},
                           {"IS_DECIMAL", 1, 1, bindTextTest, {}},
                           {"PRINTF", 1, kAny, bindPrintf, {}},
                           {"TRIM", 2, 2, bindTrim, {}},
                           {"BTRIM", 1, 2, bindTrimBoth, {}},
                           {"ELT", 2, kAny, bindChoice, {}}};

}  // namespace

std::span<const Form> textForms() { return kForms; }

}  // namespace headrace::frontend
