#include "base/check.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace headrace {

void internalError(std::string_view what, const char* file, int line) {
  fmt::print(stderr, "headrace: internal error at {}:{}: {}\nThis is a bug in Headrace; please report it.\n",
             file, line, what);
  std::abort();
}

}  // namespace headrace
