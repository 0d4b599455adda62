#include "codegen/generate.h"

#include "codegen/stage_builder.h"

namespace headrace::codegen {

Module generate(const StagePlan& plan, rt::JobSpec& job, const std::string& symbolPrefix) {
  Module module;
  Builder b(module);
  job.sites.clear();
  int32_t preparedSites = 0;
  for (size_t stage = 0; stage < plan.stages().size(); ++stage) {
    StageBuilder(b, plan, job, stage, symbolPrefix, preparedSites).generate();
  }
  for (size_t lookup = 0; lookup < plan.lookups().size(); ++lookup)
    StageBuilder(b, plan, job, lookup, symbolPrefix, preparedSites).generateLookup();
  return module;
}

}  // namespace headrace::codegen
