#include "headrace/command_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/io.h"
#include "base/suggest.h"
#include "tools/driver/commands.h"
#include "tools/driver/replace_file.h"
#include "tools/package/package.h"

extern "C" const char headraceRunner[], headraceRunnerEnd[];  // NOLINT(readability-identifier-naming)

namespace headrace {
namespace {

constexpr size_t kMaxScriptBytes = 64 << 20;

struct Arguments {
  std::string path;
  std::optional<std::string> sql;
  host::HostOptions host;
  std::string executable;
  std::string cpu{defaultCpu()};
  std::string target = "native";
  std::string form = "optimized";
};

CLI::App& addCommand(CLI::App& app, const std::string& name, const std::string& summary,
                     Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, summary);
  CLI::Option* path =
      command.add_option("SCRIPT", arguments.path, "A file of SQL statements, or - for standard input");
  command.add_option("-e", arguments.sql, "The statements themselves, in place of a file")
      ->type_name("SQL")
      ->excludes(path);
  host::addDefineFlag(command, arguments.host.defines);
  command.callback([&arguments] {
    if (arguments.path.empty() && !arguments.sql) throw CLI::RequiredError("SCRIPT or -e SQL");
  });
  return command;
}

void describe(CLI::App& app, Arguments& arguments) {
  app.set_version_flag("--version", "headrace " HEADRACE_VERSION);
  app.require_subcommand(0, 1);
  host::addOutputFlag(addCommand(app, "run", "Compile a script in memory and run it", arguments),
                      arguments.host.output);

  CLI::App& compile = addCommand(app, "compile", "Make an executable of a script", arguments);
  compile.add_option("-o", arguments.executable, "The executable to write")->type_name("JOB")->required();
  std::vector<std::string> cpus = {"native"};
  for (const CpuLevel& level : cpuLevels()) cpus.emplace_back(level.name);
  compile.add_option("--cpu", arguments.cpu, "The oldest kind of processor that it must run on")
      ->check(CLI::IsMember(cpus))
      ->capture_default_str();
  compile.add_option("--target", arguments.target, "Where it runs")
      ->check(CLI::IsMember({"native", "flink"}))
      ->capture_default_str();

  addCommand(app, "explain", "Show a step on the way from a script to machine code", arguments)
      .add_option("--emit", arguments.form, "Which step")
      ->check(CLI::IsMember({"ast", "ir", "optimized", "stages", "llvm", "asm", "html"}))
      ->capture_default_str();
}

void require(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(std::string(status.message()));
}

driver::Script readScript(const Arguments& arguments) {
  if (arguments.sql) return std::make_shared<const ir::SourceFile>("<command line>", *arguments.sql);
  const bool piped = arguments.path == "-";
  absl::StatusOr<std::string> text = piped ? readAll(STDIN_FILENO, "standard input", kMaxScriptBytes)
                                           : readFile(arguments.path, kMaxScriptBytes);
  require(text.status());
  return std::make_shared<const ir::SourceFile>(piped ? "<stdin>" : arguments.path, *std::move(text));
}

void compile(const Arguments& arguments) {
  if (arguments.target != "native") ir::notSupportedYet({}, "--target " + arguments.target);
  std::error_code missing;
  if (std::filesystem::equivalent(arguments.path, arguments.executable, missing)) {
    throw ir::Diagnostic({}, "the executable would replace its own script; give -o another name");
  }
  if (std::filesystem::exists(arguments.executable, missing) &&
      !std::filesystem::is_regular_file(arguments.executable, missing)) {
    throw ir::Diagnostic(
        {}, fmt::format("'{}' is not a regular file; give -o another name", arguments.executable));
  }
  std::string cpu = arguments.cpu;
  for (const CpuLevel& level : cpuLevels()) {
    if (arguments.cpu == "native" && level.available()) cpu = level.name;
  }
  const std::string job = driver::compile(readScript(arguments), arguments.host.defines, cpu,
                                          {headraceRunner, headraceRunnerEnd});
  require(driver::replaceFile(arguments.executable, job, 0777));
}

void checkCommand(const std::string& word) {
  const std::vector<std::string> commands = {"run", "compile", "explain"};
  if (word.starts_with('-') || std::ranges::count(commands, word) != 0) return;
  if (word == "check" || word == "test" || word == "shell") ir::notSupportedYet({}, "the command " + word);
  const std::string advice =
      word.ends_with(".sql") ? fmt::format("; did you mean 'run {}'?", word) : didYouMean(word, commands);
  throw CLI::ValidationError(fmt::format("unknown command '{}'{}", word, advice));
}

int dispatch(const CLI::App& app, const Arguments& arguments) {
  if (app.got_subcommand("run")) return driver::run(readScript(arguments), arguments.host);
  if (app.got_subcommand("compile")) {
    compile(arguments);
  } else if (app.got_subcommand("explain")) {
    if (arguments.form == "html") ir::notSupportedYet({}, "--emit html");
    const std::string text = driver::explain(readScript(arguments), arguments.host.defines, arguments.form);
    const absl::Status written = writeAll(STDOUT_FILENO, text, "standard output");
    if (!absl::IsCancelled(written)) require(written);
  } else {
    fmt::print(stderr, "{}", app.help());
    return host::kExitUsage;
  }
  return 0;
}

}  // namespace

int api::commandLine(int argc, char** argv) {
  host::occupyStandardStreams();
  CLI::App app("Compiles Flink SQL to native code, and runs it.", "headrace");
  Arguments arguments;
  describe(app, arguments);
  try {
    if (argc > 1) checkCommand(argv[1]);
    app.parse(argc, argv);
    return dispatch(app, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : host::kExitUsage;
  } catch (const ir::Diagnostic& diagnostic) {
    fmt::print(stderr, "{}{}", diagnostic.location().file ? "" : "headrace: ", diagnostic.what());
  } catch (const std::runtime_error& report) {
    fmt::print(stderr, "{}\n", report.what());
  }
  return host::kExitFault;
}

}  // namespace headrace
