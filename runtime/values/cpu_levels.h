#pragma once

namespace headrace::rt {

#ifdef __x86_64__
template <auto Kernel, class... Arguments>
[[gnu::target("arch=x86-64-v4")]] auto withAvx512(Arguments... arguments) {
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
  if (__builtin_cpu_supports("x86-64-v4")) return withAvx512<Kernel>(arguments...);
  if (__builtin_cpu_supports("x86-64-v3")) return withAvx2<Kernel>(arguments...);
#endif
  return withBaseline<Kernel>(arguments...);
}

}  // namespace headrace::rt
