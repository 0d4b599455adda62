#include "codegen/llvm/parallel.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <future>
#include <map>

namespace headrace::codegen {
namespace {

/// A routine is named after the function that calls it.
llvm::StringRef callerOf(const llvm::Function& function) { return function.getName().split('.').first; }

/// Deals the functions to the parts, the largest first, each to the part that has least so far.
llvm::StringMap<size_t> deal(const llvm::Module& module, size_t parts) {
  std::map<llvm::StringRef, size_t> sizes;
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration()) sizes[callerOf(function)] += function.getInstructionCount();
  }
  std::vector<std::pair<llvm::StringRef, size_t>> largestFirst(sizes.begin(), sizes.end());
  std::ranges::sort(largestFirst, std::greater{},
                    [](const auto& one) { return std::pair(one.second, one.first); });
  std::vector<size_t> loads(parts);
  llvm::StringMap<size_t> partOf;
  for (const auto& [name, size] : largestFirst) {
    const auto least = std::ranges::min_element(loads);
    *least += size;
    partOf[name] = least - loads.begin();
  }
  return partOf;
}

std::string buildPart(Module& module, const Target& target, const llvm::StringMap<size_t>& partOf,
                      size_t part) {
  for (llvm::Function& function : module.ir()) {
    if (!function.isDeclaration() && partOf.lookup(callerOf(function)) != part) function.deleteBody();
  }
  return buildObject(module, target);
}

}  // namespace

std::vector<std::string> buildObjects(Module& module, const Target& target, size_t threads) {
  const llvm::StringMap<size_t> partOf = deal(module.ir(), threads);
  const size_t parts = std::min<size_t>(threads, partOf.size());
  // A context belongs to one thread, so the others get copies.
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  if (parts > 1) llvm::WriteBitcodeToFile(module.ir(), stream);
  std::vector<std::future<std::string>> others;
  for (size_t part = 1; part < parts; ++part) {
    others.push_back(std::async(std::launch::async, [&, part] {
      Module copy(bitcode);
      return buildPart(copy, target, partOf, part);
    }));
  }
  std::vector<std::string> objects = {buildPart(module, target, partOf, 0)};
  for (std::future<std::string>& other : others) objects.push_back(other.get());
  return objects;
}

Module::Module(std::string_view bitcode)
    : context_(std::make_unique<llvm::LLVMContext>()),
      module_(llvm::cantFail(llvm::parseBitcodeFile({bitcode, "job"}, *context_))) {}

}  // namespace headrace::codegen
