#pragma once

#include <cstdint>
#include <string_view>

namespace headrace::rt {

enum class CpuLevel : uint8_t { Baseline, Avx2, Avx512, Avx512Vbmi2 };

/// This processor's, unless the environment's HEADRACE_CPU names a lower one. Baseline until it is set.
extern const CpuLevel kCpuLevel;
/// That name, or none.
std::string_view loweredCpu();

#ifdef __x86_64__
template <auto Kernel, class... Arguments>
[[gnu::target("arch=x86-64-v4"), clang::min_vector_width(512)]] auto withAvx512(Arguments... arguments) {
  return Kernel(arguments...);
}

template <auto Kernel, class... Arguments>
[[gnu::target("arch=x86-64-v3")]] auto withAvx2(Arguments... arguments) {
  return Kernel(arguments...);
}
#endif

template <auto Kernel, class... Arguments>
[[gnu::noinline]] auto withBaseline(Arguments... arguments) {
  return Kernel(arguments...);
}

/// Calls an always_inline function, as compiled for the widest vectors that this processor has.
template <auto Kernel, class... Arguments>
auto withBestVectors(Arguments... arguments) {
#ifdef __x86_64__
  if (kCpuLevel >= CpuLevel::Avx512) return withAvx512<Kernel>(arguments...);
  if (kCpuLevel == CpuLevel::Avx2) return withAvx2<Kernel>(arguments...);
#endif
  return withBaseline<Kernel>(arguments...);
}

}  // namespace headrace::rt
