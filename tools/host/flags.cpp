#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "tools/host/host.h"
#include "tools/host/settings.h"

namespace headrace::host {

void addDefineFlag(CLI::App& command, rt::Options& defines) {
  const auto define = [&defines](const CLI::results_t& assignments) {
    for (const std::string& assignment : assignments) {
      const size_t equals = assignment.find('=');
      if (equals == 0 || equals == std::string::npos) {
        throw CLI::ValidationError("-D", "expected key=value, not '" + assignment + "'");
      }
      const std::string key = assignment.substr(0, equals);
      defines[key] = assignment.substr(equals + 1);
      if (const auto fault = checkSetting(key, defines[key])) throw CLI::ValidationError("-D", *fault);
    }
    return true;
  };
  command.add_option("-D", define, "Change a setting, or give the value of ${key}; may be repeated")
      ->type_name("key=value")
      ->take_all();
}

void addOutputFlag(CLI::App& command, std::string& output) {
  command
      .add_option("--output", output,
                  "How to show a SELECT's rows: by default a table on a terminal, else a changelog")
      ->check(CLI::IsMember({"table", "changelog", "csv", "json"}));
}

std::optional<int> parseJobCommand(int argc, char** argv, HostOptions& options) {
  CLI::App command("A job that Headrace compiled.");
  addDefineFlag(command, options.defines);
  addOutputFlag(command, options.output);
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return command.exit(error) == 0 ? 0 : kExitUsage;
  }
  return std::nullopt;
}

}  // namespace headrace::host
