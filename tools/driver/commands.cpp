#include "tools/driver/commands.h"

#include <fmt/core.h>

#include "codegen/generate.h"
#include "codegen/llvm/compile.h"
#include "codegen/llvm/jit.h"
#include "codegen/llvm/link.h"
#include "codegen/llvm/parallel.h"
#include "connectors/options.h"
#include "frontend/script.h"
#include "ir/text.h"
#include "runtime/values/cpu_levels.h"
#include "tools/driver/object_cache.h"
#include "tools/driver/script.h"
#include "tools/host/settings.h"
#include "tools/package/package.h"

namespace headrace::driver {
namespace {

using codegen::Effort;

// Below this much input, optimizing takes longer than it saves.
constexpr uint64_t kSmallInputBytes = 24 << 20;

Effort chooseEffort(rt::Options settings, const rt::Options& defines, std::optional<uint64_t> inputSize) {
  settings.insert(defines.begin(), defines.end());
  const std::string key = "headrace.compile.effort";
  if (connectors::optionIs(settings, key, "high")) return Effort::High;
  return connectors::optionIs(settings, key, "low") || (inputSize && *inputSize < kSmallInputBytes)
             ? Effort::Low
             : Effort::High;
}

std::vector<std::string> buildOrReuseObjects(codegen::Module& module, const codegen::Target& target,
                                             size_t threads) {
  if (target.effort == Effort::Low) return {codegen::buildObject(module, target)};
  const CachedObjects cached(codegen::fingerprint(module, target));
  if (std::optional<std::vector<std::string>> objects = cached.load()) return *std::move(objects);
  std::vector<std::string> objects = codegen::buildObjects(module, target, threads);
  cached.store(objects);
  return objects;
}

// An executable chooses the format of a result when it runs, so it holds the code for each.
std::vector<rt::JobSpec> variantsOf(const rt::JobSpec& job) {
  if (job.sinks.front().options.at("connector") != "result") return {job};
  std::vector<rt::JobSpec> variants;
  for (const std::string& format : host::resultFormats())
    variants.emplace_back(job).sinks.front().options["format"] = format;
  return variants;
}

}  // namespace

rt::JobCode loadJob(const Job& job, rt::JobSpec prepared, std::optional<uint64_t> inputSize) {
  codegen::Module module = codegen::generate(job.stages, prepared);
  return codegen::loadObjects(buildOrReuseObjects(
      module, {chooseEffort(prepared.settings, {}, inputSize), std::string(rt::loweredCpu())},
      host::readRunSettings(prepared.settings).parallelism));
}

std::string explainJob(Job& job, const rt::Options& defines, std::string_view form) {
  if (form == "ir") return ir::print(job.bound);
  if (form == "optimized") return ir::print(job.stages.plan());
  if (form == "stages") return fmt::format("job {}\n{}", job.spec.name, job.stages.toString());
  codegen::Module module = codegen::generate(job.stages, job.spec);
  const codegen::Target target{chooseEffort(job.spec.settings, defines, std::nullopt), ""};
  if (form == "asm") return codegen::buildAssembly(module, target);
  codegen::optimize(module, target);
  return module.toString();
}

int run(const Script& script, const host::HostOptions& options) {
  const std::vector<Job> jobs = planScript(script, options.defines, RunsIn::ThisProcess);
  return host::runJobs(specsOf(jobs), options,
                       [&](size_t index, const rt::JobSpec& prepared, std::optional<uint64_t> inputSize) {
                         return loadJob(jobs[index], prepared, inputSize);
                       });
}

std::string compile(const Script& script, const rt::Options& defines, const std::string& cpu,
                    std::string_view runner) {
  const std::vector<Job> jobs = planScript(script, defines, RunsIn::Executable);
  std::vector<std::string> objects;
  for (size_t index = 0; index < jobs.size(); ++index) {
    for (rt::JobSpec& variant : variantsOf(jobs[index].spec)) {
      codegen::Module module = codegen::generate(jobs[index].stages, variant, symbolPrefix(index, variant));
      objects.push_back(
          codegen::buildObject(module, {chooseEffort(variant.settings, defines, std::nullopt), cpu}));
    }
  }
  if (objects.empty())
    throw ir::Diagnostic({}, fmt::format("{} has no query or INSERT to compile", script->name));
  const absl::StatusOr<std::string> code = codegen::linkSharedObject(objects);
  if (!code.ok()) throw ir::Diagnostic({}, std::string(code.status().message()));
  return std::string(runner) + pack({specsOf(jobs), defines, cpu, *code});
}

std::string explain(const Script& script, const rt::Options& defines, std::string_view form) {
  if (form == "ast") return frontend::printSyntaxTree(script);
  std::string text;
  for (Job& job : planScript(script, defines))
    text += (text.empty() ? "" : "\n") + explainJob(job, defines, form);
  return text;
}

}  // namespace headrace::driver
