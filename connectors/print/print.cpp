#include "connectors/connector.h"
#include "connectors/console.h"

namespace headrace::connectors {
namespace {

using enum OptionSpec::Kind;

constexpr OptionSpec kOptions[] = {
    {"print-identifier", Text, "Shown before each row."},
    {"standard-error", Boolean, "Print to standard error rather than standard output."},
};

// A line that does not is the rest of a value with a line feed in it.
bool beginsRow(std::string_view line) {
  const std::string_view start = line.substr(0, 3);
  return start == "+I[" || start == "-U[" || start == "+U[" || start == "-D[";
}

class LabelledSink final : public ConsoleSink {
 public:
  LabelledSink(Console console, std::string label) : ConsoleSink(console), label_(std::move(label)) {}

  absl::Status write(std::string_view rows) override {
    labelled_.clear();
    while (!rows.empty()) {
      const std::string_view line = rows.substr(0, std::min(rows.find('\n'), rows.size() - 1) + 1);
      if (beginsRow(line)) labelled_.append(label_);
      labelled_.append(line);
      rows.remove_prefix(line.size());
    }
    return ConsoleSink::write(labelled_.view());
  }

 private:
  std::string label_;
  rt::Buffer labelled_;
};

OpenedSink open(const rt::TableSpec& table, const Surroundings& /*around*/) {
  const Console console = booleanOption(table.options, "standard-error") ? Console::Error : Console::Output;
  const std::string identifier = textOption(table.options, "print-identifier").value_or("");
  if (identifier.empty()) return std::make_unique<ConsoleSink>(console);
  return std::make_unique<LabelledSink>(console, identifier + "> ");
}

}  // namespace

constinit const Connector kPrintConnector{
    .name = "print", .options = kOptions, .acceptsUpdates = true, .openSink = open};

}  // namespace headrace::connectors
