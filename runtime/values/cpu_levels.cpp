#include "runtime/values/cpu_levels.h"

#include <cstdlib>
#include <utility>

namespace headrace::rt {
namespace {

CpuLevel ofThisProcessor() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4"))
    return __builtin_cpu_supports("avx512vbmi2") ? CpuLevel::Avx512Vbmi2 : CpuLevel::Avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return CpuLevel::Avx2;
#endif
  return CpuLevel::Baseline;
}

std::pair<CpuLevel, std::string_view> chosen() {
  constexpr std::pair<CpuLevel, std::string_view> kNamed[] = {
      {CpuLevel::Baseline, "x86-64"}, {CpuLevel::Avx2, "x86-64-v3"}, {CpuLevel::Avx512, "x86-64-v4"}};
  const char* wanted = std::getenv("HEADRACE_CPU");
  for (const auto& named : kNamed) {
    if (wanted != nullptr && named.second == wanted && named.first < ofThisProcessor()) return named;
  }
  return {ofThisProcessor(), ""};
}

}  // namespace

const CpuLevel kCpuLevel = chosen().first;

std::string_view loweredCpu() { return chosen().second; }

}  // namespace headrace::rt
