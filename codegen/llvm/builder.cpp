#include "codegen/builder.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "codegen/llvm/module.h"
#include "runtime/cell.h"
#include "runtime/values/values.h"

namespace headrace::codegen {

Module::Module()
    : context_(std::make_unique<llvm::LLVMContext>()),
      module_(std::make_unique<llvm::Module>("job", *context_)) {}
Module::Module(Module&&) noexcept = default;
Module::~Module() = default;

std::string Module::toString() const {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << *module_;
  return text;
}

size_t sizeOf(Machine machine) {
  constexpr size_t kSizes[] = {1, 1, 2, 4, 8, 16, sizeof(float), sizeof(double), sizeof(void*)};
  return kSizes[static_cast<size_t>(machine)];
}

struct Builder::State {
  explicit State(llvm::Module& module) : module(module), code(module.getContext()) {}

  llvm::Type* type(Machine machine) {
    switch (machine) {
      case Machine::Bool: return code.getInt1Ty();
      case Machine::Float: return code.getFloatTy();
      case Machine::Double: return code.getDoubleTy();
      case Machine::Ptr: return code.getPtrTy();
      default: return code.getIntNTy(sizeOf(machine) * 8);
    }
  }

  // In memory and across calls, a Bool is a byte.
  llvm::Type* wideType(Machine machine) {
    return machine == Machine::Bool ? code.getInt8Ty() : type(machine);
  }
  llvm::Value* widen(Scalar scalar) { return code.CreateZExt(scalar.value, wideType(scalar.machine)); }
  llvm::Value* narrow(llvm::Value* value, Machine machine) {
    return machine == Machine::Bool ? code.CreateIsNotNull(value) : value;
  }

  llvm::Value* allocate(llvm::Type* type, size_t alignment) {
    llvm::BasicBlock& entry = code.GetInsertBlock()->getParent()->getEntryBlock();
    llvm::AllocaInst* slot = llvm::IRBuilder<>(entry.getTerminator()).CreateAlloca(type);
    slot->setAlignment(llvm::Align(alignment));
    return slot;
  }

  llvm::Constant* global(llvm::Constant* content) {
    llvm::Constant*& variable = globals[content];
    if (variable == nullptr) {
      auto* made = new llvm::GlobalVariable(module, content->getType(), true,
                                            llvm::GlobalValue::PrivateLinkage, content);
      made->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
      made->setAlignment(llvm::Align(1));
      variable = made;
    }
    return variable;
  }

  llvm::Module& module;
  llvm::IRBuilder<> code;
  llvm::DenseMap<llvm::Constant*, llvm::Constant*> globals;
};

Builder::Builder(Module& module) : state_(std::make_unique<State>(module.ir())) {}
Builder::~Builder() = default;

llvm::BasicBlock* Builder::newBlock(const char* name) {
  return llvm::BasicBlock::Create(state_->module.getContext(), name);
}

void Builder::enter(llvm::BasicBlock* block) {
  llvm::BasicBlock* current = state_->code.GetInsertBlock();
  if (current->getTerminator() == nullptr) state_->code.CreateBr(block);
  block->insertInto(current->getParent());
  state_->code.SetInsertPoint(block);
}

void Builder::function(const std::string& name, absl::FunctionRef<void(Ptr)> body) {
  llvm::IRBuilder<>& code = state_->code;
  auto* made = llvm::Function::Create(llvm::FunctionType::get(code.getVoidTy(), {code.getPtrTy()}, false),
                                      llvm::GlobalValue::ExternalLinkage, name, state_->module);
  made->setUWTableKind(llvm::UWTableKind::Default);  // for profilers, and for running out of memory
  made->getArg(0)->setName("frame");
  code.SetInsertPoint(llvm::BasicBlock::Create(made->getContext(), "entry", made));
  enter(newBlock("start"));
  body(Ptr({this, made->getArg(0), Machine::Ptr}));
  code.CreateRetVoid();
}

void Builder::markCold() {
  llvm::Function& function = *state_->code.GetInsertBlock()->getParent();
  function.addFnAttr(llvm::Attribute::OptimizeNone);
  function.addFnAttr(llvm::Attribute::NoInline);
}

bool Builder::inRoutine() const { return state_->code.GetInsertBlock()->getParent()->hasInternalLinkage(); }

Builder::Routine Builder::routine(std::span<const Scalar> like,
                                  absl::FunctionRef<void(std::span<const Scalar>)> body) {
  llvm::IRBuilder<>& code = state_->code;
  const llvm::IRBuilder<>::InsertPointGuard resume(code);
  std::vector<llvm::Type*> types;
  for (const Scalar value : like) types.push_back(state_->type(value.machine));
  auto* made = llvm::Function::Create(
      llvm::FunctionType::get(code.getVoidTy(), types, false), llvm::GlobalValue::InternalLinkage,
      code.GetInsertBlock()->getParent()->getName() + ".rest", state_->module);
  made->setUWTableKind(llvm::UWTableKind::Default);
  code.SetInsertPoint(llvm::BasicBlock::Create(made->getContext(), "entry", made));
  enter(newBlock("start"));
  std::vector<Scalar> parameters;
  for (const Scalar value : like)
    parameters.push_back({this, made->getArg(parameters.size()), value.machine});
  body(parameters);
  code.CreateRetVoid();
  return made;
}

void Builder::call(Routine routine, std::span<const Scalar> arguments) {
  llvm::SmallVector<llvm::Value*> values;
  for (const Scalar argument : arguments) values.push_back(argument.value);
  state_->code.CreateCall(llvm::cast<llvm::Function>(routine), values);
}

void Builder::returnNow() {
  state_->code.CreateRetVoid();
  enter(newBlock("unreachable"));
}

void Exit::now() const {
  builder_->state_->code.CreateBr(target_);
  builder_->enter(builder_->newBlock("unreachable"));
}

void Exit::when(Bool condition) const {
  llvm::BasicBlock* onward = builder_->newBlock("onward");
  builder_->state_->code.CreateCondBr(condition.value, target_, onward);
  builder_->enter(onward);
}

void Builder::ifThen(Bool condition, Body body, Odds odds) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition.value)) {
    if (known->isOne()) body();
    return;
  }
  llvm::BasicBlock* then = newBlock("then");
  llvm::BasicBlock* after = newBlock("after");
  llvm::MDBuilder weights(state_->module.getContext());
  state_->code.CreateCondBr(condition.value, then, after,
                            odds == Odds::Rare ? weights.createUnlikelyBranchWeights() : nullptr);
  enter(then);
  body();
  enter(after);
}

void Builder::ifElse(Bool condition, Body then, Body otherwise) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition.value))
    return known->isOne() ? then() : otherwise();
  llvm::BasicBlock* first = newBlock("then");
  llvm::BasicBlock* second = newBlock("else");
  llvm::BasicBlock* after = newBlock("after");
  state_->code.CreateCondBr(condition.value, first, second);
  enter(first);
  then();
  state_->code.CreateBr(after);
  enter(second);
  otherwise();
  enter(after);
}

void Builder::block(absl::FunctionRef<void(const Exit&)> body) {
  llvm::BasicBlock* after = newBlock("after");
  body(Exit(*this, after));
  enter(after);
}

void Builder::loop(absl::FunctionRef<void(const Exit&)> body) {
  block([&](const Exit& exit) {
    llvm::BasicBlock* head = newBlock("loop");
    enter(head);
    body(exit);
    state_->code.CreateBr(head);
  });
}

void Builder::forRange(Int64 begin, Int64 end, absl::FunctionRef<void(Int64)> body) {
  const Variable<Int64> next(begin);
  loop([&](const Exit& exit) {
    const Int64 index = next.get();
    exit.when(!(index < end));
    body(index);
    next.set(index + 1);
  });
}

Scalar Builder::constant(Machine machine, __int128 value) {
  llvm::Type* type = state_->type(machine);
  if (value == 0) return {this, llvm::Constant::getNullValue(type), machine};
  const uint64_t words[] = {static_cast<uint64_t>(value), static_cast<uint64_t>(value >> 64)};
  return {this, llvm::ConstantInt::get(type, llvm::APInt(128, words).trunc(type->getIntegerBitWidth())),
          machine};
}

Scalar Builder::floating(Machine machine, double value) {
  return {this, llvm::ConstantFP::get(state_->type(machine), value), machine};
}

Ptr Builder::constantText(std::string_view text) {
  const std::string padded = std::string(text).append(rt::kSlack, '\0');
  return Ptr({this,
              state_->global(llvm::ConstantDataArray::getString(state_->module.getContext(), padded, false)),
              Machine::Ptr});
}

Ptr Builder::constantBytes(const std::vector<Scalar>& values) {
  std::vector<llvm::Constant*> members;
  members.reserve(values.size());
  for (const Scalar value : values) members.push_back(llvm::cast<llvm::Constant>(state_->widen(value)));
  return Ptr({this, state_->global(llvm::ConstantStruct::getAnon(state_->module.getContext(), members, true)),
              Machine::Ptr});
}

bool Builder::isConstant(Scalar scalar) { return llvm::isa<llvm::Constant>(scalar.value); }

Scalar Builder::apply(Operation operation, Scalar left, Scalar right) {
  HEADRACE_CHECK(left.machine == right.machine);
  llvm::IRBuilder<>& code = state_->code;
  const auto binary = [&](llvm::Instruction::BinaryOps opcode) {
    // NOT NULL values have constant flags, which should leave no trace.
    llvm::Value* identity = llvm::ConstantExpr::getBinOpIdentity(opcode, left.value->getType());
    if (left.value == identity) return right;
    if (right.value == identity) return left;
    return Scalar{this, code.CreateBinOp(opcode, left.value, right.value), left.machine};
  };
  switch (operation) {
    case Operation::Add: return binary(llvm::Instruction::Add);
    case Operation::Subtract: return binary(llvm::Instruction::Sub);
    case Operation::Multiply: return binary(llvm::Instruction::Mul);
    case Operation::And: return binary(llvm::Instruction::And);
    case Operation::Or: return binary(llvm::Instruction::Or);
    case Operation::Xor: return binary(llvm::Instruction::Xor);
    case Operation::ShiftRight: return binary(llvm::Instruction::AShr);
    case Operation::Equal:
      return {this, code.CreateICmpEQ(bitsOf(left).value, bitsOf(right).value), Machine::Bool};
    case Operation::Less: return {this, code.CreateICmpSLT(left.value, right.value), Machine::Bool};
  }
  internalError("unknown operation");
}

Scalar Builder::select(Bool condition, Scalar ifTrue, Scalar ifFalse) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition.value))
    return known->isOne() ? ifTrue : ifFalse;
  return {this, state_->code.CreateSelect(condition.value, ifTrue.value, ifFalse.value), ifTrue.machine};
}

Scalar Builder::convert(Scalar value, Machine to) {
  llvm::Type* type = state_->type(to);
  if (to == Machine::Double) return {this, state_->code.CreateFPExt(value.value, type), to};
  return {this, state_->code.CreateIntCast(value.value, type, value.machine != Machine::Bool), to};
}

Scalar Builder::bitsOf(Scalar value) {
  if (value.machine != Machine::Float && value.machine != Machine::Double) return value;
  const Machine bits = value.machine == Machine::Float ? Machine::Int32 : Machine::Int64;
  return {this, state_->code.CreateBitCast(value.value, state_->type(bits)), bits};
}

Scalar Builder::load(Machine machine, Ptr address) {
  llvm::Value* loaded =
      state_->code.CreateAlignedLoad(state_->wideType(machine), address.value, llvm::Align(1));
  return {this, state_->narrow(loaded, machine), machine};
}

void Builder::store(Scalar value, Ptr address) {
  state_->code.CreateAlignedStore(state_->widen(value), address.value, llvm::Align(1));
}

Ptr Builder::offset(Ptr base, Int64 bytes) {
  if (bytes.value == int64(0).value) return base;
  return Ptr({this, state_->code.CreatePtrAdd(base.value, bytes.value), Machine::Ptr});
}

Ptr Builder::stack(size_t bytes) {
  return Ptr({this,
              state_->allocate(llvm::ArrayType::get(state_->code.getInt8Ty(), bytes), alignof(rt::Cell)),
              Machine::Ptr});
}

Ptr Builder::zeroedStack(size_t bytes) {
  const Ptr memory = stack(bytes);
  llvm::IRBuilder<> entry(state_->code.GetInsertBlock()->getParent()->getEntryBlock().getTerminator());
  entry.CreateMemSet(memory.value, entry.getInt8(0), bytes, llvm::Align(alignof(rt::Cell)));
  return memory;
}

Ptr Builder::stackFor(Machine machine) {
  return Ptr({this, state_->allocate(state_->wideType(machine), sizeOf(machine)), Machine::Ptr});
}

Ptr Builder::append(Ptr out, std::string_view text) {
  if (text.size() == 1) {
    store(int8(text.front()), out);
  } else if (!text.empty()) {
    // Whole words, since there is slack on both sides.
    state_->code.CreateMemCpy(out.value, {}, constantText(text).value, {}, llvm::alignTo(text.size(), 8));
  }
  return out + static_cast<int64_t>(text.size());
}

void Builder::keep(Scalar value) {
  llvm::Value* wide = state_->widen(bitsOf(value));
  auto* type = llvm::FunctionType::get(state_->code.getVoidTy(), {wide->getType()}, false);
  state_->code.CreateCall(llvm::InlineAsm::get(type, "", "r,~{memory}", true), {wide});
}

Scalar Builder::call(std::string_view symbol, std::optional<Machine> result,
                     std::initializer_list<Scalar> arguments) {
  llvm::SmallVector<llvm::Value*> values;
  llvm::SmallVector<llvm::Type*> types;
  for (const Scalar argument : arguments) {
    values.push_back(state_->widen(argument));
    types.push_back(values.back()->getType());
  }
  auto* type =
      llvm::FunctionType::get(result ? state_->wideType(*result) : state_->code.getVoidTy(), types, false);
  llvm::CallInst* made = state_->code.CreateCall(state_->module.getOrInsertFunction(symbol, type), values);
  for (unsigned index = 0; index < values.size(); ++index) {
    // The callee expects a narrow argument to fill its register. None that we pass is negative.
    if (types[index]->isIntegerTy(8) || types[index]->isIntegerTy(16))
      made->addParamAttr(index, llvm::Attribute::ZExt);
  }
  return result ? Scalar{this, state_->narrow(made, *result), *result} : Scalar{};
}

Bool Builder::callStub(std::string_view symbol, Ptr context, Ptr cells, int32_t count) {
  llvm::IRBuilder<>& code = state_->code;
  const llvm::FunctionCallee stub = state_->module.getOrInsertFunction(
      symbol, code.getInt1Ty(), code.getPtrTy(), code.getPtrTy(), code.getInt32Ty());
  return Bool(
      {this, code.CreateCall(stub, {context.value, cells.value, code.getInt32(count)}), Machine::Bool});
}

}  // namespace headrace::codegen
