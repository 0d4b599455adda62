#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/script.h"
#include "ir/expr.h"

// A form binds a call whose syntax or typing a declaration in runtime/ cannot say. Prefer the declaration.
namespace headrace::frontend {

struct Call {
  const std::string& name;  // in upper case
  ir::Exprs arguments;
  const ir::Location& location;
  const Settings& settings;
};

/// A form's entry in docs/functions.md. It is empty where a declaration of the same name has one.
struct FormEntry {
  std::string_view family;
  std::string_view syntax;  // "COALESCE(value, ...)"
  std::string_view description;
  std::string_view example;
  std::string_view result;
};

constexpr size_t kAny = std::numeric_limits<size_t>::max();

struct Form {
  std::string_view name;
  /// How many arguments it takes.
  size_t fewest;
  size_t most;
  /// Gives null to decline. The call then goes, with its arguments as the form left them, to the next form
  /// of its name and last to the catalog.
  ir::ExprPtr (*bind)(Call&);
  FormEntry entry = {};
};

// Each is in the file of its name, and they are tried in this order.
std::span<const Form> temporalForms();
std::span<const Form> textForms();
std::span<const Form> jsonForms();
std::span<const Form> numberForms();
std::span<const Form> collectionForms();
std::span<const Form> logicForms();

/// Every family's forms.
std::vector<const Form*> allForms();
/// The aggregate and window functions, which have no `bind`.
std::vector<const Form*> groupAndWindowForms();

void checkArgumentCount(const Form& form, size_t count, const ir::Location& location);

}  // namespace headrace::frontend
