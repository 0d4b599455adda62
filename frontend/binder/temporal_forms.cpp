#include "frontend/binder/forms.h"

namespace headrace::frontend {

std::span<const Form> temporalForms() { return {}; }

}  // namespace headrace::frontend
