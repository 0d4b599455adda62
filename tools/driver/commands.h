#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ir/diagnostic.h"
#include "tools/host/host.h"

// The commands of `headrace`. Each throws ir::Diagnostic for a fault in the script.
namespace headrace::driver {

using Script = std::shared_ptr<const ir::SourceFile>;

/// Compiles each job in memory when its turn comes. Gives the exit status.
int run(const Script& script, const host::HostOptions& options);

/// The bytes of an executable: `runner`, and the script's jobs after it.
std::string compile(const Script& script, const rt::Options& defines, const std::string& cpu,
                    std::string_view runner);

/// `form` is one of ast, ir, optimized, stages, llvm and asm.
std::string explain(const Script& script, const rt::Options& defines, std::string_view form);

// The same for one job, as libheadrace needs them.
struct Job;
rt::JobCode loadJob(const Job& job, rt::JobSpec prepared, std::optional<uint64_t> inputSize);
std::string explainJob(Job& job, const rt::Options& defines, std::string_view form);

}  // namespace headrace::driver
