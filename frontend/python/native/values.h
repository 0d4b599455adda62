#pragma once

#include <vector>

#include "frontend/python/native/gil.h"
#include "headrace/types.h"
#include "headrace/value.h"

namespace headrace::python {

/// The innermost line of Python that is not the package's own. Good while that line runs.
Location caller();

/// Python objects as values of `type`. Raises TypeError or ValueError for one that does not fit.
std::vector<Value> fromPython(nb::handle objects, const DataType& type);

nb::object toPython(std::string_view text);
/// As a headrace.common.Row without field names.
nb::object toPython(const Row& row);

}  // namespace headrace::python
