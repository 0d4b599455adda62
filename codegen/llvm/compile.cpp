#include "codegen/llvm/compile.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <algorithm>
#include <mutex>

#include "base/check.h"
#include "codegen/llvm/inline_runtime.h"

namespace headrace::codegen {
namespace {

// The runtime's functions were optimized when they were built. What is left is to dissolve cells and
// variables, to fold what the types made constant, and to thread the flags for NULL and failure.
constexpr const char* kPasses =
    "function(simplifycfg,sroa<modify-cfg>,early-cse,instcombine<no-verify-fixpoint>,jump-threading,"
    "simplifycfg,"
    "loop-mssa(loop-rotate,licm),early-cse<memssa>,adce,instcombine<no-verify-fixpoint>,simplifycfg),"
    "globaldce";

// Past this, LLVM's optimizing back end takes seconds, and more than in proportion.
constexpr size_t kMostOptimizedInstructions = 50'000;

// Likewise its register allocator, past this many values times the blocks across which they live. A row of
// some 120 columns that is read and written whole comes to that.
constexpr size_t kMostLiveSpan = 400'000;

size_t liveSpan(const llvm::Module& module) {
  llvm::DenseMap<const llvm::BasicBlock*, size_t> places;
  size_t span = 0;
  for (const llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
      places.try_emplace(block, places.size());
    for (const llvm::Instruction& value : llvm::instructions(function)) {
      if (llvm::isa<llvm::AllocaInst>(value)) continue;
      const size_t first = places.lookup(value.getParent());
      size_t last = first;
      for (const llvm::User* user : value.users())
        last = std::max(last, places.lookup(llvm::cast<llvm::Instruction>(user)->getParent()));
      span += last - first;
    }
  }
  return span;
}

std::string hostFeatures() {
  std::vector<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures())
    features.push_back((feature.second ? "+" : "-") + feature.first().str());
  std::ranges::sort(features);
  return llvm::join(features, ",");
}

std::string cpuOf(const Target& target) {
  return target.cpu.empty() ? llvm::sys::getHostCPUName().str() : target.cpu;
}

std::unique_ptr<llvm::TargetMachine> machineFor(const Target& target, bool optimizing) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();
    // These take a tenth of the back end's time, and a processor that reorders instructions gains nothing by
    // them.
    for (const char* name : {"disable-post-ra", "disable-x86-domain-reassignment"}) {
      if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name))
        option->addOccurrence(0, name, "true");
    }
  });
  const std::string triple = llvm::sys::getProcessTriple();
  std::string error;
  const llvm::Target* backEnd = llvm::TargetRegistry::lookupTarget(triple, error);
  if (backEnd == nullptr) internalError(error);
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(backEnd->createTargetMachine(
      triple, cpuOf(target), target.cpu.empty() ? hostFeatures() : "", options, llvm::Reloc::PIC_,
      llvm::CodeModel::Small, optimizing ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None));
}

void runPasses(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, kPasses));
  passes.run(module, modules);
}

/// Gives whether the back end should optimize too.
bool optimizeFor(llvm::TargetMachine& machine, llvm::Module& ir, Effort effort) {
  ir.setTargetTriple(machine.getTargetTriple().str());
  ir.setDataLayout(machine.createDataLayout());
  for (llvm::Function& function : ir) {
    if (!function.isDeclaration()) llvm::EliminateUnreachableBlocks(function);
  }
  HEADRACE_CHECK(!llvm::verifyModule(ir, &llvm::errs()));
  if (effort == Effort::Low || ir.getInstructionCount() > kMostOptimizedInstructions) return false;
  inlineRuntime(ir);
  runPasses(ir, machine);
  return liveSpan(ir) <= kMostLiveSpan;
}

std::string build(Module& module, const Target& target, llvm::CodeGenFileType type) {
  // Describing the processor takes a millisecond or two, so one machine serves both steps if it can.
  std::unique_ptr<llvm::TargetMachine> machine = machineFor(target, true);
  if (!optimizeFor(*machine, module.ir(), target.effort)) machine = machineFor(target, false);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  HEADRACE_CHECK(!machine->addPassesToEmitFile(passes, stream, nullptr, type));
  passes.run(module.ir());
  return std::string(bytes);
}

}  // namespace

void optimize(Module& module, const Target& target) {
  optimizeFor(*machineFor(target, true), module.ir(), target.effort);
}

std::string buildObject(Module& module, const Target& target) {
  return build(module, target, llvm::CodeGenFileType::ObjectFile);
}

std::string buildAssembly(Module& module, const Target& target) {
  return build(module, target, llvm::CodeGenFileType::AssemblyFile);
}

std::string fingerprint(const Module& module, const Target& target) {
  return llvm::join_items('\n', LLVM_VERSION_STRING, target.effort == Effort::High ? kPasses : "",
                          cpuOf(target), target.cpu.empty() ? hostFeatures() : "", module.toString(),
                          llvm::StringRef(runtimeBitcode()));
}

}  // namespace headrace::codegen
