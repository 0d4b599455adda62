#include "runtime/time/window_bounds.h"

#include <numeric>

namespace headrace::rt {

namespace {

/// The first number from `low` up to `high` that is not `before`.
template <typename Before>
int64_t firstNot(int64_t low, int64_t high, Before before) {
  while (low < high) {
    const int64_t middle = std::midpoint(low, high);
    before(middle) ? low = middle + 1 : high = middle;
  }
  return low;
}

}  // namespace

int64_t lastInstantOf(const Context& context, int64_t local) {
  const int64_t instant = local - context.session.zone.offsetOfLocal(local, Overlap::Later);
  // More than nothing if clocks were set forward over it.
  const int64_t skipped = localMillis(context, instant) - local;
  return firstNot(instant - skipped, instant + 1,
                  [&](int64_t earlier) { return localMillis(context, earlier) <= local; }) -
         1;
}

int64_t firstOpenEnd(const Context& context, int64_t first, int64_t last, int64_t step, int64_t watermark,
                     bool local) {
  const auto isClosed = [&](int64_t steps) {
    const int64_t lastMoment = first + steps * step - 1;
    return (local ? lastInstantOf(context, lastMoment) : lastMoment) <= watermark;
  };
  return isClosed(0) ? first + step * firstNot(1, (last - first) / step, isClosed) : first;
}

}  // namespace headrace::rt
