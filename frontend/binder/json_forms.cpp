#include "frontend/binder/forms.h"

namespace headrace::frontend {

std::span<const Form> jsonForms() { return {}; }

}  // namespace headrace::frontend
