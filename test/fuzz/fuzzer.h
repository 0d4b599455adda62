#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace headrace {

/// Each fuzzer defines this. It may do anything but crash, hang or fail a check.
void fuzz(std::string_view input);

}  // namespace headrace

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  headrace::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
