#include "codegen/llvm/link.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <vector>

LLD_HAS_DRIVER(elf)

// lld refers to these for link-time optimisation, which we never ask of it.
#include "codegen/foreign_targets.inc"
llvm::PassPluginLibraryInfo getPollyPluginInfo() { return {}; }

namespace headrace::codegen {

absl::StatusOr<std::string> linkSharedObject(std::span<const std::string> objects) {
  const auto failed = [](const std::string& why) {
    return absl::InternalError("cannot link the job: " + why);
  };
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("headrace", folder)) {
    return failed("no temporary folder: " + error.message());
  }
  const auto cleanUp =
      llvm::make_scope_exit([&] { std::ignore = llvm::sys::fs::remove_directories(folder); });

  const std::string output = (folder + "/job.so").str();
  std::vector<std::string> words = {"ld.lld",      "-shared", "-Bsymbolic", "--eh-frame-hdr",
                                    "--threads=1", "-o",      output};
  for (const std::string& object : objects) {
    words.push_back((folder + "/" + llvm::Twine(words.size()) + ".o").str());
    llvm::Error error = llvm::writeToOutput(words.back(), [&](llvm::raw_ostream& file) {
      file << object;
      return llvm::Error::success();
    });
    if (error) return failed(llvm::toString(std::move(error)));
  }

  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());
  std::string messages;
  llvm::raw_string_ostream log(messages);
  if (lld::lldMain(arguments, log, log, {{lld::Gnu, &lld::elf::link}}).retCode != 0) return failed(messages);
  const auto linked = llvm::MemoryBuffer::getFile(output);
  if (!linked) return failed(linked.getError().message());
  return (*linked)->getBuffer().str();
}

}  // namespace headrace::codegen
