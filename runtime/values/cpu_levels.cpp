#include "runtime/values/cpu_levels.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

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

CpuLevel allowed() {
  const char* value = std::getenv("HEADRACE_CPU");
  const std::string_view name = value == nullptr ? "" : value;
  if (name == "x86-64-v2") return CpuLevel::Baseline;
  if (name == "x86-64-v3") return CpuLevel::Avx2;
  return name == "x86-64-v4" ? CpuLevel::Avx512 : CpuLevel::Avx512Vbmi2;
}

}  // namespace

const CpuLevel kCpuLevel = std::min(ofThisProcessor(), allowed());

}  // namespace headrace::rt
