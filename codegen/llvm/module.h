#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace headrace::codegen {

/// One job's LLVM IR.
class Module {
 public:
  Module();
  explicit Module(std::string_view bitcode);
  Module(Module&&) noexcept;
  ~Module();

  llvm::Module& ir() const { return *module_; }
  std::string toString() const;

 private:
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace headrace::codegen
