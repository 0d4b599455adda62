// Family: Casts
#pragma once

#include "runtime/declare.h"

namespace headrace::rt {

/// The cast below, for where an item's cast reads the session's time zone.
HEADRACE_SCALAR(Names("$CAST_IN_SESSION"), Returns::Given, Effects::Stable)
Fallible<Any> castItems(Context& context, const TypeInfo& type, Any value);

/// An ARRAY, MAP, MULTISET or ROW is cast item by item, and a ROW's fields go by their positions.
template <Nested T>
HEADRACE_SCALAR(Names("CAST"), Returns::Given,
                Example("CAST(ARRAY['1', '20'] AS ARRAY<DOUBLE>)", "[1.0, 20.0]"))
Fallible<T> castEachItem(Context& context, const TypeInfo& type, T value) {
  const Fallible<Any> cast = castItems(context, type, value.any());
  if (!cast.ok()) return Failure();
  return (*cast).template as<T>();
}

}  // namespace headrace::rt
