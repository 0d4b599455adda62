// Prints the Table API's declaration of every built-in function: `headrace-methods (methods | functions)`.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/binder/forms.h"
#include "frontend/methods.h"

namespace headrace {
namespace {

constexpr std::string_view kTaken[] = {"and", "or", "not", "if", "case", "char", "default", "union", "xor"};

// A method has its own expression as the first operand.
void declare(const frontend::Method& function, bool method) {
  const std::string name = function.name + (std::ranges::count(kTaken, function.name) != 0 ? "_" : "");
  const std::string start = method ? "Expression " + name : "inline Expression " + name;
  const std::string body = fmt::format("{} {{ return {}(\"{}\"", method ? " const" : "",
                                       method ? "invoke" : "call", function.name);
  const size_t own = method ? 1 : 0;
  const bool variadic = function.most == frontend::kAny;
  const size_t fewest = std::max(function.fewest, own);
  for (size_t count = fewest; count <= (variadic ? own : function.most); ++count) {
    std::string parameters;
    std::string arguments;
    for (size_t index = own; index < count; ++index) {
      parameters += fmt::format("const Expression& {:c}, ", static_cast<char>('a' + index - own));
      arguments += fmt::format("{}{:c}", index > own ? ", " : "", static_cast<char>('a' + index - own));
    }
    fmt::print("{}({}Location where = {{}}){}, Expressions{{{}}}, where); }}\n", start, parameters, body,
               arguments);
  }
  if (!variadic) return;
  fmt::print("{}(const Expressions& all, Location where = {{}}){}, all, where); }}\n", start, body);
  fmt::print(
      "template <std::convertible_to<Expression>... More>\n{}(const Expression& first, const More&... "
      "more){}, "
      "Expression::listOf(first, more...), first.location()); }}\n",
      start, body);
}

}  // namespace
}  // namespace headrace

int main(int argc, char** argv) {
  const bool method = argc > 1 && std::string_view(argv[1]) == "methods";
  fmt::print("// Generated from the declarations of SQL's functions.\n");
  for (const headrace::frontend::Method& function : headrace::frontend::methods()) {
    if (method || !function.methodOnly) headrace::declare(function, method);
  }
}
