#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What the runtime's headers declare, free of Clang's types. Kinds and rules are their enumerators' names.
namespace headrace::derive {

struct SqlParameter {
  std::string kind;
  bool acceptsNull = false;
  bool repeats = false;
  /// Of an enum, by value, as SQL spells them.
  std::vector<std::string> keywords;
  std::string name;
};

struct Example {
  std::string sql;
  std::string result;
};

/// One overload of a HEADRACE_SCALAR.
struct Scalar {
  std::vector<std::string> names;
  std::string symbol;
  /// The C++ function with its template arguments, and its result type followed by its parameter types.
  std::string callee;
  std::vector<std::string> signature;
  std::vector<SqlParameter> parameters;
  std::string result;
  /// The chosen enumerator of each enum that HEADRACE_SCALAR takes.
  std::map<std::string, std::string> traits = {
      {"Returns", "Plain"}, {"Operands", "Separate"}, {"Effects", "Pure"}};
  /// The arguments of Precision(...).
  std::vector<int64_t> precision;
  bool returnsNull = false;
  bool mayFail = false;
  /// For the reference page. The overloads of one template have the same `declaration`.
  std::string declaration;
  std::string family;
  std::string comment;
  std::vector<Example> examples;
};

/// A parameter or the result of a HEADRACE_INTRINSIC.
struct MachineValue {
  std::string name;
  std::string declaredType;
  /// What stands for it in the extern "C" wrapper, and in codegen::Builder.
  std::string wrapperType;
  std::string builderType;
  bool isReference = false;
};

struct Intrinsic {
  std::string name;
  std::string callee;
  MachineValue result;
  std::vector<MachineValue> parameters;
};

struct Declarations {
  std::vector<Scalar> scalars;
  std::vector<Intrinsic> intrinsics;
};

/// Parses `source` with a compiler's command line. Gives nothing after it has printed an error.
std::optional<Declarations> readDeclarations(const std::string& source, const std::string& compiler,
                                             const std::vector<std::string>& flags);

std::string writeCatalog(const Declarations& declarations);
std::string writeStubs(const Declarations& declarations, const std::string& includes);
std::string writeReference(const Declarations& declarations);
std::string writeIntrinsics(const Declarations& declarations);

}  // namespace headrace::derive
