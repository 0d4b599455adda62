#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "runtime/values/cpu_levels.h"

// Each `list` writes the offsets of the set bits, and up to 16 more that mean nothing, to keep branches out
// of it.
namespace headrace::connectors {

struct ListBitsOneByOne {
  [[gnu::always_inline]] static void list(uint64_t bits, int32_t base, int32_t* out) {
    constexpr int kAtOnce = 8;
    do {
#pragma clang loop unroll(full)
      for (int i = 0; i < kAtOnce; ++i) {
        out[i] = base + std::countr_zero(bits);
        bits &= bits - 1;
        asm("" : "+r"(bits) : : "memory");  // gathering these into a vector would be slower
      }
      out += kAtOnce;
    } while (bits != 0);
  }
};

#ifdef __x86_64__
#define HEADRACE_WITH_VBMI2 [[gnu::target("arch=x86-64-v4,avx512vbmi2"), clang::min_vector_width(512)]]

struct ListBitsByCompressing {
  HEADRACE_WITH_VBMI2 static void list(uint64_t bits, int32_t base, int32_t* out) {
    constexpr int kAtOnce = 16;
    using Bytes [[gnu::vector_size(64)]] = char;
    using Some [[gnu::vector_size(kAtOnce)]] = uint8_t;
    using Offsets [[gnu::vector_size(kAtOnce * sizeof(int32_t))]] = int32_t;
    Bytes numbers;
#pragma clang loop unroll(full)
    for (int i = 0; i < 64; ++i) numbers[i] = static_cast<char>(i);
    for (;; out += kAtOnce) {
      const Bytes packed = __builtin_ia32_compressqi512_mask(numbers, numbers, bits);
      Some some;
      std::memcpy(&some, &packed, sizeof some);
      const Offsets offsets = __builtin_convertvector(some, Offsets) + base;
      std::memcpy(out, &offsets, sizeof offsets);
      if (std::popcount(bits) <= kAtOnce) [[likely]] {
        return;
      }
      bits = __builtin_ia32_pdep_di(~uint64_t{0} << kAtOnce, bits);
    }
  }
};

template <auto Kernel, class... Arguments>
HEADRACE_WITH_VBMI2 [[gnu::flatten]] auto withCompressing(Arguments... arguments) {
  return Kernel(arguments...);
}
#endif

/// Calls `Scan<ListBits>::run`, which is always_inline, with the best that this processor has.
template <template <class> class Scan, class... Arguments>
auto withBestListing(Arguments... arguments) {
#ifdef __x86_64__
  if (rt::kCpuLevel == rt::CpuLevel::Avx512Vbmi2)
    return withCompressing<Scan<ListBitsByCompressing>::run>(arguments...);
#endif
  return rt::withBestVectors<Scan<ListBitsOneByOne>::run>(arguments...);
}

}  // namespace headrace::connectors
