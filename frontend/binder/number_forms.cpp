#include "frontend/binder/forms.h"

namespace headrace::frontend {

std::span<const Form> numberForms() { return {}; }

}  // namespace headrace::frontend
