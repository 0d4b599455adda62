#include "codegen/llvm/jit.h"

#include <llvm/ExecutionEngine/JITLink/EHFrameSupport.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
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

class LoadedObject {
 public:
  explicit LoadedObject(const std::string& object)
      : session_(must(orc::SelfExecutorProcessControl::Create())),
        layer_(session_),
        library_(session_.createBareJITDylib("job")) {
    layer_.addPlugin(std::make_unique<orc::EHFrameRegistrationPlugin>(
        session_, std::make_unique<llvm::jitlink::InProcessEHFrameRegistrar>()));
    library_.addGenerator(must(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess('\0')));
    must(layer_.add(library_, llvm::MemoryBuffer::getMemBufferCopy(object)));
  }
  ~LoadedObject() { must(session_.endSession()); }

  void* find(const std::string& name) {
    return must(session_.lookup({&library_}, name)).getAddress().toPtr<void*>();
  }

 private:
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer layer_;
  orc::JITDylib& library_;
};

}  // namespace

rt::JobCode loadObject(const std::string& object) {
  return [loaded = std::make_shared<LoadedObject>(object)](const std::string& name) {
    return loaded->find(name);
  };
}

}  // namespace headrace::codegen
