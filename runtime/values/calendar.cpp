#include "runtime/values/calendar.h"

namespace headrace::rt {

int64_t monthsBetween(int64_t from, int64_t to) {
  if (to < from) return -monthsBetween(to, from);
  const int64_t months =
      monthOfDay(floorDivide(to, kMillisPerDay)) - monthOfDay(floorDivide(from, kMillisPerDay));
  return months - (plusMonths(from, months) > to);
}

}  // namespace headrace::rt
