#include "frontend/binder/functions.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/suggest.h"
#include "frontend/binder/aggregate_functions.h"
#include "frontend/binder/conversions.h"
#include "frontend/binder/names.h"
#include "frontend/binder/over.h"
#include "frontend/binder/plans.h"
#include "ir/typing.h"

namespace headrace::frontend {
namespace {

constexpr std::string_view kWithoutParentheses[] = {"CURRENT_DATE", "CURRENT_TIME",   "CURRENT_TIMESTAMP",
                                                    "LOCALTIME",    "LOCALTIMESTAMP", "PI"};

/// The functions that are neither forms nor in the catalog, for suggestions.
constexpr std::string_view kOtherNames[] = {
    "CURRENT_WATERMARK", "TUMBLE_START", "TUMBLE_END", "HOP_START", "HOP_END", "SESSION_START",
    "SESSION_END",       "GROUP_ID",     "CAST",       "TRY_CAST",  "TRIM"};

/// Everyday functions of other databases, and what does their work here.
constexpr std::pair<std::string_view, std::string_view> kOtherDialects[] = {
    {"LENGTH", "CHAR_LENGTH"},     {"LEN", "CHAR_LENGTH"},       {"NVL", "IFNULL"},
    {"DATEDIFF", "TIMESTAMPDIFF"}, {"DATE_ADD", "TIMESTAMPADD"}, {"DATE_TRUNC", "FLOOR(time TO unit)"}};

std::vector<const Form*> formsOf(std::string_view name) {
  std::vector<const Form*> named = allForms();
  std::erase_if(named, [&](const Form* form) { return form->name != name; });
  return named;
}

bool isAmong(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::vector<const Form*> allForms() {
  std::vector<const Form*> forms;
  for (const auto family : {temporalForms, textForms, jsonForms, numberForms, collectionForms, logicForms}) {
    for (const Form& form : family()) forms.push_back(&form);
  }
  return forms;
}

std::vector<const Form*> groupAndWindowForms() { return concatenated(aggregateForms(), windowForms()); }

void checkArgumentCount(const Form& form, size_t count, const ir::Location& location) {
  const bool tooMany = count > form.most;
  if (!tooMany && count >= form.fewest) return;
  const char* bound = form.fewest == form.most ? "" : tooMany ? "at most " : "at least ";
  throw ir::Diagnostic(location, fmt::format("{} takes {}{}, not {}", form.name, bound,
                                             counted(tooMany ? form.most : form.fewest, "argument"), count));
}

void checkIsFunction(const std::string& name, const std::string& written, const ir::Location& location) {
  if (!formsOf(name).empty() || ir::isScalarFunction(name)) return;
  for (const auto& [theirs, flinks] : kOtherDialects) {
    if (name == theirs)
      throw ir::Diagnostic(location, fmt::format("unknown function '{}'; Flink has {}", written, flinks));
  }
  Names candidates(std::begin(kOtherNames), std::end(kOtherNames));
  for (std::string& scalar : ir::scalarFunctionNames()) candidates.push_back(std::move(scalar));
  for (const Form* form : concatenated(allForms(), groupAndWindowForms())) {
    if (form->entry.syntax.starts_with(std::string(form->name) + "(")) candidates.emplace_back(form->name);
  }
  throw ir::Diagnostic(location,
                       fmt::format("unknown function '{}'{}", written, didYouMean(name, candidates)));
}

bool needsNoParentheses(const std::string& name) { return isAmong(name, kWithoutParentheses); }

ir::ExprPtr bindFunction(Call call) {
  const std::vector<const Form*> forms = formsOf(call.name);
  const size_t count = call.arguments.size();
  for (const Form* form : forms) {
    if (count < form->fewest || count > form->most) continue;
    if (ir::ExprPtr bound = form->bind(call)) return bound;
  }
  if (!forms.empty() && ir::overloadsOf(call.name).empty())
    checkArgumentCount(*forms.front(), count, call.location);
  return ir::resolveCall(call.name, std::move(call.arguments), call.location);
}

ir::ExprPtr bindCase(ir::Exprs operands, std::string_view what, const ir::Location& location) {
  ir::Exprs results;
  for (size_t i = 0; i + 1 < operands.size(); i += 2) {
    operands[i] = asCondition(operands[i], what);
    results.push_back(operands[i + 1]);
  }
  results.push_back(operands.back());
  if (unify(results, what).kind() == TypeKind::Null) return results.back();
  for (size_t i = 1; i < operands.size(); i += 2) operands[i] = results[i / 2];
  operands.back() = results.back();
  return ir::makeCase(std::move(operands), location);
}

}  // namespace headrace::frontend
