#include <absl/strings/str_replace.h>

#include "base/io.h"
#include "connectors/connector.h"
#include "connectors/console.h"
#include "connectors/result/table_view.h"

namespace headrace::connectors {
namespace {

std::string changelogCell(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\t", "\\t"}, {"\n", "\\n"}, {"\r", "\\r"}});
}

std::string changelogHeader(const rt::TableSpec& table) {
  std::string header = "op";
  for (const rt::ColumnSpec& column : table.columns) header += '\t' + changelogCell(column.name);
  return header + '\n';
}

std::string csvHeader(const rt::TableSpec& table) {
  std::string header = table.updating ? "op," : "";
  for (const rt::ColumnSpec& column : table.columns) {
    const bool plain = column.name.find_first_of(",\"\r\n") == std::string::npos;
    header += plain ? column.name : '"' + absl::StrReplaceAll(column.name, {{"\"", "\"\""}}) + '"';
    header += &column == &table.columns.back() ? '\n' : ',';
  }
  return header;
}

// The header waits for the first row or the end, so that a job that fails early prints nothing.
class HeadedSink final : public ConsoleSink {
 public:
  HeadedSink(std::string header, std::shared_ptr<const void> encoder)
      : ConsoleSink(Console::Output, std::move(encoder)), header_(std::move(header)) {}

  absl::Status write(std::string_view rows) override {
    if (rows.empty()) return absl::OkStatus();
    HEADRACE_TRY(writeHeader());
    return ConsoleSink::write(rows);
  }

 private:
  absl::Status finish() override { return writeHeader(); }
  absl::Status writeHeader() { return ConsoleSink::write(std::exchange(header_, "")); }

  std::string header_;
};

class TableSink final : public ConsoleSink {
 public:
  explicit TableSink(const rt::TableSpec& table) : ConsoleSink(Console::Output), view_(table) {}

  absl::Status write(std::string_view rows) override { return ConsoleSink::write(view_.add(rows)); }
  absl::Status flush() override { return ConsoleSink::write(view_.flush()); }

 private:
  absl::Status finish() override { return ConsoleSink::write(view_.finish()); }

  TableView view_;
};

OpenedSink open(const rt::TableSpec& table, const Surroundings& around) {
  const std::string& format = table.options.at("format");
  if (format != "changelog") {
    return std::make_unique<HeadedSink>(format == "csv" ? csvHeader(table) : "",
                                        formatOf(table).makeEncoder(table));
  }
  if (around.showAsTable) return std::make_unique<TableSink>(table);
  return std::make_unique<HeadedSink>(changelogHeader(table), nullptr);
}

}  // namespace

constinit const Connector kResultConnector{.name = "result", .acceptsUpdates = true, .openSink = open};

}  // namespace headrace::connectors
