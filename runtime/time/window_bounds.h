#pragma once

#include <cstdint>

#include "runtime/context.h"
#include "runtime/declare.h"

// Windows over instants follow the wall clock of the session's zone, so that a day is a calendar day.
namespace headrace::rt {

/// The last of the times `offset + n * length` that is not after `time`.
HEADRACE_INTRINSIC inline int64_t alignDown(int64_t time, int64_t length, int64_t offset) {
  const int64_t rest = (time - offset) % length;
  return time - rest - (rest < 0 ? length : 0);
}

HEADRACE_INTRINSIC inline int64_t localMillis(const Context& context, int64_t instant) {
  return instant + context.session.zone.offsetAt(instant);
}

HEADRACE_INTRINSIC inline int64_t instantMillis(const Context& context, int64_t local) {
  return local - context.session.zone.offsetOfLocal(local);
}

/// The last instant at which the wall clock is not past `local`. It never falls as `local` rises.
HEADRACE_INTRINSIC int64_t lastInstantOf(const Context& context, int64_t local);

/// Of the windows that end at `first`, and then at each step up to `last`, which is open.
HEADRACE_INTRINSIC int64_t firstOpenEnd(const Context& context, int64_t first, int64_t last, int64_t step,
                                        int64_t watermark, bool local);

}  // namespace headrace::rt
