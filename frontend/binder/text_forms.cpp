#include "frontend/binder/forms.h"

namespace headrace::frontend {

std::span<const Form> textForms() { return {}; }

}  // namespace headrace::frontend
