#include "codegen/llvm/inline_runtime.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>
#include <vector>

#include "base/check.h"

extern "C" const char headraceRuntimeBitcode[],
    headraceRuntimeBitcodeEnd[];  // NOLINT(readability-identifier-naming)

namespace headrace::codegen {
namespace {

// In LLVM instructions, of which we compile about 40 in a millisecond.
constexpr size_t kBudget = 12'000;
constexpr size_t kNoLargerThanItsCall = 8;

struct Candidate {
  llvm::Function* body;
  size_t cost;
};

/// A cold function goes on calling the native stubs.
std::vector<llvm::CallBase*> hotCalls(llvm::Function& called) {
  std::vector<llvm::CallBase*> calls;
  for (llvm::User* user : called.users()) {
    auto* call = llvm::cast<llvm::CallBase>(user);
    if (!call->getFunction()->hasOptNone()) calls.push_back(call);
  }
  return calls;
}

// The cheapest come first, so a wide table calls its conversions and still inlines everything else.
std::vector<std::string> chooseWithinBudget(llvm::Module& module, llvm::Module& runtime) {
  std::vector<Candidate> candidates;
  for (llvm::Function& called : module) {
    llvm::Function* body = called.isIntrinsic() ? nullptr : runtime.getFunction(called.getName());
    if (body == nullptr) continue;
    const size_t calls = hotCalls(called).size();
    if (calls == 0) {
      body->deleteBody();
      continue;
    }
    llvm::cantFail(body->materialize());
    const size_t size = body->getInstructionCount();
    candidates.push_back({body, size <= kNoLargerThanItsCall ? 0 : size * calls});
  }
  std::ranges::sort(candidates, {},
                    [](const Candidate& one) { return std::pair(one.cost, one.body->getName()); });
  std::vector<std::string> chosen;
  size_t spent = 0;
  for (const auto [body, cost] : candidates) {
    spent += cost;
    spent <= kBudget ? chosen.push_back(body->getName().str()) : body->deleteBody();
  }
  return chosen;
}

}  // namespace

std::string_view runtimeBitcode() { return {headraceRuntimeBitcode, headraceRuntimeBitcodeEnd}; }

void inlineRuntime(llvm::Module& module) {
  std::unique_ptr<llvm::Module> runtime =
      llvm::cantFail(llvm::getLazyBitcodeModule({runtimeBitcode(), "runtime"}, module.getContext()));
  runtime->setTargetTriple(module.getTargetTriple());
  // It only starts <iostream>, and nothing would run it.
  if (llvm::GlobalVariable* constructors = runtime->getNamedGlobal("llvm.global_ctors"))
    constructors->eraseFromParent();
  const std::vector<std::string> chosen = chooseWithinBudget(module, *runtime);
  HEADRACE_CHECK(!llvm::Linker::linkModules(module, std::move(runtime), llvm::Linker::LinkOnlyNeeded));

  for (llvm::Function& function : module) {
    for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(attribute);
  }
  for (const std::string& name : chosen) {
    llvm::Function* stub = module.getFunction(name);
    for (llvm::CallBase* call : hotCalls(*stub)) {
      llvm::InlineFunctionInfo info;
      HEADRACE_CHECK(llvm::InlineFunction(*call, info).isSuccess());
    }
    stub->deleteBody();
  }
}

}  // namespace headrace::codegen
