// Any text is a script or gets a diagnostic. What the binder makes of it is sound, and its state has a name.
#include "frontend/script.h"
#include "ir/state_names.h"
#include "ir/verifier.h"
#include "test/fuzz/fuzzer.h"

void headrace::fuzz(std::string_view input) {
  std::vector<frontend::BoundJob> jobs;
  try {
    jobs = frontend::bindScript(std::make_shared<const ir::SourceFile>("fuzz.sql", std::string(input)), {});
  } catch (const ir::Diagnostic&) {
    return;
  }
  for (const frontend::BoundJob& job : jobs) {
    ir::verify(job.plan);
    ir::fingerprint(job.plan);
  }
}
