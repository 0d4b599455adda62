#include "tools/driver/commands.h"

#include <fmt/core.h>

#include "codegen/generate.h"
#include "codegen/llvm/compile.h"
#include "codegen/llvm/jit.h"
#include "codegen/llvm/link.h"
#include "connectors/options.h"
#include "frontend/script.h"
#include "ir/text.h"
#include "tools/driver/object_cache.h"
#include "tools/driver/script.h"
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

std::string buildObject(codegen::Module& module, const codegen::Target& target) {
  codegen::optimize(module, target);
  return codegen::emitObject(module, target);
}

std::string buildOrReuseObject(codegen::Module& module, const codegen::Target& target) {
  if (target.effort == Effort::Low) return buildObject(module, target);
  const CachedObject cached(codegen::fingerprint(module, target));
  if (std::optional<std::string> object = cached.load()) return *std::move(object);
  std::string object = buildObject(module, target);
  cached.store(object);
  return object;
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
  return codegen::loadObject(
      buildOrReuseObject(module, {chooseEffort(prepared.settings, {}, inputSize), ""}));
}

std::string explainJob(Job& job, const rt::Options& defines, std::string_view form) {
  if (form == "ir") return ir::print(job.bound);
  if (form == "optimized") return ir::print(job.stages.plan());
  if (form == "stages") return fmt::format("job {}\n{}", job.spec.name, job.stages.toString());
  codegen::Module module = codegen::generate(job.stages, job.spec);
  const codegen::Target target{chooseEffort(job.spec.settings, defines, std::nullopt), ""};
  codegen::optimize(module, target);
  return form == "llvm" ? module.toString() : codegen::emitAssembly(module, target);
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
  const std::vector<Job> jobs = planScript(script, defines);
  std::vector<std::string> objects;
  for (size_t index = 0; index < jobs.size(); ++index) {
    for (rt::JobSpec& variant : variantsOf(jobs[index].spec)) {
      codegen::Module module = codegen::generate(jobs[index].stages, variant, symbolPrefix(index, variant));
      objects.push_back(buildObject(module, {chooseEffort(variant.settings, defines, std::nullopt), cpu}));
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
