#pragma once

#include "runtime/checkpoint/format.h"

namespace headrace::rt {

/// Whether its sizes and places agree with each other, so that a restore stays within its memory.
bool isConsistent(const stored::Checkpoint& checkpoint);

}  // namespace headrace::rt
