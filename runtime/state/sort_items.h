#pragma once

#include "runtime/state/key_group.h"

namespace headrace::rt {

/// Sorts a group's arrivals, which appendItem has made, by their keys. Equal keys keep their order.
void sortItems(KeyGroup& group);

}  // namespace headrace::rt
