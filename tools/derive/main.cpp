// headrace-derive OUTPUT_FOLDER HEADER... -- COMPILER FLAG...
//
// Reads the functions that the headers declare with HEADRACE_SCALAR or HEADRACE_INTRINSIC, and writes the
// catalog, the stubs and the typed calls for them.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <span>

#include "tools/derive/declarations.h"

namespace headrace::derive {
namespace {

std::string readFile(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Leaves an equal file alone, so that nothing which includes it is built again.
bool updateFile(const std::string& path, const std::string& text) {
  if (readFile(path) == text || (std::ofstream(path) << text).flush()) return true;
  fmt::print(stderr, "error: cannot write {}\n", path);
  return false;
}

std::string includeAnnotated(std::span<const std::string> headers) {
  std::string includes;
  for (const std::string& header : headers) {
    const std::string text = readFile(header);
    if (text.find("HEADRACE_SCALAR") != std::string::npos ||
        text.find("HEADRACE_INTRINSIC") != std::string::npos) {
      includes += fmt::format("#include \"{}\"\n", header);
    }
  }
  return includes;
}

int run(const std::vector<std::string>& arguments) {
  const auto separator = std::ranges::find(arguments, "--");
  if (separator == arguments.begin() || arguments.end() - separator < 2) {
    fmt::print(stderr, "usage: headrace-derive OUTPUT_FOLDER HEADER... -- COMPILER FLAG...\n");
    return 2;
  }
  const std::string& folder = arguments.front();
  const std::string includes = includeAnnotated({arguments.begin() + 1, separator});
  const auto declarations = readDeclarations("#define HEADRACE_DERIVING\n" + includes, separator[1],
                                             {separator + 2, arguments.end()});
  const bool written = declarations && updateFile(folder + "/catalog.inc", writeCatalog(*declarations)) &&
                       updateFile(folder + "/stubs.cpp", writeStubs(*declarations, includes)) &&
                       updateFile(folder + "/reference.inc", writeReference(*declarations)) &&
                       updateFile(folder + "/intrinsics.h", writeIntrinsics(*declarations));
  return written ? 0 : 1;
}

}  // namespace
}  // namespace headrace::derive

int main(int argc, char** argv) { return headrace::derive::run({argv + 1, argv + argc}); }
