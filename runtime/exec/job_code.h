#pragma once

#include <functional>
#include <string>

namespace headrace::rt {

/// The code half of a compiled job: finds one of its functions by name. It keeps that code loaded.
using JobCode = std::function<void*(const std::string& name)>;

}  // namespace headrace::rt
