#include "codegen/llvm/jit.h"

#include <dlfcn.h>
#include <llvm/ExecutionEngine/JITLink/EHFrameSupport.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutorProcessControl.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include "base/check.h"

namespace headrace::codegen {
namespace {

namespace orc = llvm::orc;

void must(llvm::Error error) {
  if (error) internalError(llvm::toString(std::move(error)));
}

template <class T>
T must(llvm::Expected<T> value) {
  must(value.takeError());
  return std::move(*value);
}

// RTLD_DEFAULT searches as its caller's own references do. So unlike LLVM's search of the process, it finds
// the symbols of a libheadrace that was loaded with RTLD_LOCAL.
class OwnSymbols final : public orc::DefinitionGenerator {
  llvm::Error tryToGenerate(orc::LookupState& /*state*/, orc::LookupKind /*kind*/, orc::JITDylib& library,
                            orc::JITDylibLookupFlags /*flags*/, const orc::SymbolLookupSet& wanted) override {
    orc::SymbolMap found;
    for (const auto& [name, flags] : wanted) {
      if (void* address = ::dlsym(RTLD_DEFAULT, (*name).str().c_str()))
        found[name] = {orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
    }
    return found.empty() ? llvm::Error::success() : library.define(orc::absoluteSymbols(std::move(found)));
  }
};

class LoadedObjects {
 public:
  explicit LoadedObjects(const std::vector<std::string>& objects)
      : session_(must(orc::SelfExecutorProcessControl::Create())),
        layer_(session_),
        library_(session_.createBareJITDylib("job")) {
    layer_.addPlugin(std::make_unique<orc::EHFrameRegistrationPlugin>(
        session_, std::make_unique<llvm::jitlink::InProcessEHFrameRegistrar>()));
    library_.addGenerator(std::make_unique<OwnSymbols>());
    for (const std::string& object : objects)
      must(layer_.add(library_, llvm::MemoryBuffer::getMemBufferCopy(object)));
  }
  ~LoadedObjects() { must(session_.endSession()); }

  void* find(const std::string& name) {
    return must(session_.lookup({&library_}, name)).getAddress().toPtr<void*>();
  }

 private:
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer layer_;
  orc::JITDylib& library_;
};

}  // namespace

rt::JobCode loadObjects(const std::vector<std::string>& objects) {
  return [loaded = std::make_shared<LoadedObjects>(objects)](const std::string& name) {
    return loaded->find(name);
  };
}

}  // namespace headrace::codegen
