// headrace-opt: reads IR as text, runs passes on it and prints it.

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/suggest.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "tools/fold/evaluate.h"

namespace headrace {
namespace {

constexpr int kExitFault = 1;
constexpr int kExitUsage = 2;

std::vector<std::string> passNames() {
  std::vector<std::string> names;
  for (const ir::Pass& pass : ir::passes()) {
    if (std::ranges::count(names, pass.name) == 0) names.emplace_back(pass.name);
  }
  return names;
}

void printUsage(std::FILE* out) {
  fmt::print(out,
             "usage: headrace-opt [--pass NAME | --optimize]... FILE.ir\n\n"
             "Verifies each plan in the file (- is standard input), runs the passes in the order given, and\n"
             "prints the result. --optimize stands for all passes, as a job runs them. The passes:\n");
  for (const std::string& name : passNames()) fmt::print(out, "  {}\n", name);
}

std::shared_ptr<const ir::SourceFile> readFile(const std::string& path) {
  std::FILE* in = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  std::string text;
  for (int byte = 0; in != nullptr && (byte = std::getc(in)) != EOF;) text += static_cast<char>(byte);
  if (in == nullptr || std::ferror(in) != 0) {
    throw ir::Diagnostic({}, fmt::format("cannot read '{}': {}", path, std::strerror(errno)));
  }
  std::fclose(in);
  return std::make_shared<const ir::SourceFile>(path == "-" ? "<stdin>" : path, std::move(text));
}

void transform(const std::string& path, const std::vector<ir::Pass>& passes) {
  const ir::PassContext context = nativePassContext();
  for (ir::Plan& plan : ir::parse(readFile(path))) {
    ir::verify(plan);
    for (const ir::Pass& pass : passes) {
      plan = pass.run(plan, context);
      ir::verify(plan);
    }
    fmt::print("{}", ir::print(plan));
  }
}

int run(int argc, char** argv) {
  static constexpr option kOptions[] = {{"pass", required_argument, nullptr, 'p'},
                                        {"optimize", no_argument, nullptr, 'o'},
                                        {"help", no_argument, nullptr, 'h'},
                                        {}};
  const std::span<const ir::Pass> all = ir::passes();
  std::vector<ir::Pass> chosen;
  for (int flag = 0; (flag = getopt_long(argc, argv, "h", kOptions, nullptr)) != -1;) {
    if (flag == 'o') {
      chosen.insert(chosen.end(), all.begin(), all.end());
    } else if (flag != 'p') {
      printUsage(flag == 'h' ? stdout : stderr);
      return flag == 'h' ? 0 : kExitUsage;
    } else if (const auto pass = std::ranges::find(all, optarg, &ir::Pass::name); pass != all.end()) {
      chosen.push_back(*pass);
    } else {
      fmt::print(stderr, "error: unknown pass '{}'{}\n", optarg, didYouMean(optarg, passNames()));
      return kExitUsage;
    }
  }
  if (optind + 1 != argc) {
    printUsage(stderr);
    return kExitUsage;
  }
  try {
    transform(argv[optind], chosen);
  } catch (const ir::Diagnostic& diagnostic) {
    fmt::print(stderr, "{}", diagnostic.what());
    return kExitFault;
  }
  return 0;
}

}  // namespace
}  // namespace headrace

int main(int argc, char** argv) { return headrace::run(argc, argv); }
