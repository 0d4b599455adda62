#pragma once

#include <absl/functional/function_ref.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/check.h"

namespace llvm {
class BasicBlock;
class Value;
}  // namespace llvm

// Typed values and structured control flow over LLVM IR. A C++ `if` decides while compiling; `b.ifThen`
// decides for each row.
namespace headrace::codegen {

class Builder;
class Module;

enum class Machine : uint8_t { Bool, Int8, Int16, Int32, Int64, Int128, Float, Double, Ptr };

/// Bytes in memory. A Bool takes one.
size_t sizeOf(Machine machine);

/// A value in generated code.
struct Scalar {
  Builder* builder = nullptr;
  llvm::Value* value = nullptr;
  Machine machine = Machine::Bool;
};

template <Machine M>
struct Typed : Scalar {
  static constexpr Machine kMachine = M;

  Typed() = default;
  explicit Typed(Scalar scalar) : Scalar(scalar) { HEADRACE_CHECK(scalar.machine == M); }
};

using Bool = Typed<Machine::Bool>;
using Int8 = Typed<Machine::Int8>;
using Int16 = Typed<Machine::Int16>;
using Int32 = Typed<Machine::Int32>;
using Int64 = Typed<Machine::Int64>;
using Ptr = Typed<Machine::Ptr>;

/// A place to go on from: the end of a `block` or `loop`.
class Exit {
 public:
  void now() const;
  void when(Bool condition) const;

 private:
  friend class Builder;
  Exit(Builder& builder, llvm::BasicBlock* target) : builder_(&builder), target_(target) {}

  Builder* builder_;
  llvm::BasicBlock* target_;
};

class Builder {
 public:
  using Body = absl::FunctionRef<void()>;
  enum class Operation : uint8_t { Add, Subtract, Multiply, And, Or, Xor, Equal, Less, ShiftRight };
  enum class Odds : uint8_t { Unknown, Rare };

  explicit Builder(Module& module);
  ~Builder();

  /// Defines `void name(void* argument)`.
  void function(const std::string& name, absl::FunctionRef<void(Ptr)> body);
  void returnNow();
  /// The function under way sees few rows, so it is compiled quickly rather than well.
  void markCold();

  /// Defines a private function, in the middle of another, whose parameters are like these values.
  using Routine = llvm::Value*;
  Routine routine(std::span<const Scalar> like, absl::FunctionRef<void(std::span<const Scalar>)> body);
  void call(Routine routine, std::span<const Scalar> arguments);
  bool inRoutine() const;

  void ifThen(Bool condition, Body body, Odds odds = Odds::Unknown);
  void ifElse(Bool condition, Body then, Body otherwise);
  void block(absl::FunctionRef<void(const Exit&)> body);
  /// Repeats until the body takes the exit.
  void loop(absl::FunctionRef<void(const Exit&)> body);
  void forRange(Int64 begin, Int64 end, absl::FunctionRef<void(Int64)> body);

  /// Zero is also the null pointer, and 0.0.
  Scalar constant(Machine machine, __int128 value);
  Scalar floating(Machine machine, double value);
  Bool boolean(bool value) { return Bool(constant(Machine::Bool, value)); }
  Int8 int8(int8_t value) { return Int8(constant(Machine::Int8, value)); }
  Int32 int32(int32_t value) { return Int32(constant(Machine::Int32, value)); }
  Int64 int64(int64_t value) { return Int64(constant(Machine::Int64, value)); }
  /// With rt::kSlack after it.
  Ptr constantText(std::string_view text);
  /// Constants, one after another with no padding.
  Ptr constantBytes(const std::vector<Scalar>& values);
  static bool isConstant(Scalar scalar);

  /// On integers, signed. Equal compares the bits of any two values.
  Scalar apply(Operation operation, Scalar left, Scalar right);
  Scalar select(Bool condition, Scalar ifTrue, Scalar ifFalse);
  /// An integer of another width, keeping its sign; a Bool as 0 or 1; or a Float as a Double.
  Scalar convert(Scalar value, Machine to);
  /// A Float's or Double's bits as an integer. Anything else stays as it is.
  Scalar bitsOf(Scalar value);

  /// Memory needs no alignment.
  Scalar load(Machine machine, Ptr address);
  void store(Scalar value, Ptr address);
  Ptr offset(Ptr base, Int64 bytes);
  /// Memory that lasts as long as the function's call.
  Ptr stack(size_t bytes);
  /// The same, and zeros when the function begins.
  Ptr zeroedStack(size_t bytes);
  Ptr stackFor(Machine machine);
  /// Writes text and gives its end.
  Ptr append(Ptr out, std::string_view text);
  /// Makes the program compute a value that nothing reads.
  void keep(Scalar value);

  template <class Result>
  Result load(Ptr address) {
    return Result(load(Result::kMachine, address));
  }

  /// derived/intrinsics.h has a typed wrapper for each function.
  template <class Result, class... Arguments>
  Result callRuntime(std::string_view symbol, Arguments... arguments) {
    if constexpr (std::is_void_v<Result>) {
      call(symbol, std::nullopt, {arguments...});
    } else {
      return Result(call(symbol, Result::kMachine, {arguments...}));
    }
  }
  /// Calls an rt::Stub.
  Bool callStub(std::string_view symbol, Ptr context, Ptr cells, int32_t count);

 private:
  friend class Exit;
  struct State;

  Scalar call(std::string_view symbol, std::optional<Machine> result,
              std::initializer_list<Scalar> arguments);
  llvm::BasicBlock* newBlock(const char* name);
  void enter(llvm::BasicBlock* block);

  std::unique_ptr<State> state_;
};

/// A value that control flow can change. T is Scalar or a Typed.
template <class T>
class Variable {
 public:
  explicit Variable(T initial)
      : slot_(initial.builder->stackFor(initial.machine)), machine_(initial.machine) {
    set(initial);
  }
  T get() const { return T(slot_.builder->load(machine_, slot_)); }
  void set(T value) const { slot_.builder->store(value, slot_); }

 private:
  Ptr slot_;
  Machine machine_;
};

template <class T>
T select(Bool condition, T ifTrue, T ifFalse) {
  return T(condition.builder->select(condition, ifTrue, ifFalse));
}

/// The right operand may be a C++ number or enum.
template <class Result, class Right>
Result operate(Builder::Operation operation, Scalar left, Right right) {
  if constexpr (std::derived_from<Right, Scalar>) {
    return Result(left.builder->apply(operation, left, right));
  } else {
    return operate<Result>(operation, left,
                           left.builder->constant(left.machine, static_cast<__int128>(right)));
  }
}

// clang-format off
inline Int64 operator+(Int64 left, auto right) { return operate<Int64>(Builder::Operation::Add, left, right); }
inline Int64 operator-(Int64 left, auto right) { return operate<Int64>(Builder::Operation::Subtract, left, right); }
inline Int64 operator*(Int64 left, auto right) { return operate<Int64>(Builder::Operation::Multiply, left, right); }
inline Bool operator&(Bool left, Bool right) { return operate<Bool>(Builder::Operation::And, left, right); }
inline Bool operator|(Bool left, Bool right) { return operate<Bool>(Builder::Operation::Or, left, right); }
inline Bool operator!(Bool value) { return operate<Bool>(Builder::Operation::Xor, value, true); }
inline Bool equal(Scalar left, auto right) { return operate<Bool>(Builder::Operation::Equal, left, right); }
inline Bool operator<(Int64 left, auto right) { return operate<Bool>(Builder::Operation::Less, left, right); }
inline Ptr operator+(Ptr base, Int64 bytes) { return base.builder->offset(base, bytes); }
inline Ptr operator+(Ptr base, int64_t bytes) { return base + base.builder->int64(bytes); }
inline Int64 toInt64(Scalar value) { return Int64(value.builder->convert(value, Machine::Int64)); }
inline Int32 toInt32(Scalar value) { return Int32(value.builder->convert(value, Machine::Int32)); }
// clang-format on

}  // namespace headrace::codegen
