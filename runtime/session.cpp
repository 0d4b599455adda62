#include "runtime/session.h"

#include <ctime>

namespace headrace::rt {

int64_t systemClock() {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  return int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

}  // namespace headrace::rt
