#pragma once

#include "headrace/expression.h"

// One function for each built-in one: concat(a, b), currentTimestamp(), ifThenElse(c, a, b), ...
// They have a namespace of their own, since many share a name with the C library's.
namespace headrace::inline api::functions {
#include "headrace/functions.inc"
}  // namespace headrace::inline api::functions
