#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/job_spec.h"

namespace headrace::connectors {

/// Turns changelog lines into a table for people to read. Each call gives the text to show next.
///
///   +----------+-----+
///   | id       | cnt |
///   +----------+-----+
///   | sensor_1 |   3 |
///   +----------+-----+
///   1 row
///
/// Rows are held back so that the columns fit them. No value is ever cut short: when later rows need more
/// room, the heading is shown again, wider.
class TableView {
 public:
  explicit TableView(const rt::TableSpec& table);

  std::string add(std::string_view lines);
  std::string flush();
  std::string finish();

 private:
  struct Cell {
    std::string text;
    size_t width = 0;  // on a terminal
  };
  struct Column {
    size_t width;
    bool alignRight;
  };
  using Row = std::vector<Cell>;

  static Cell visible(std::string_view text);
  void hold(std::string_view line);
  void drawRule(std::string& out) const;
  void drawRow(const Row& row, std::string& out) const;
  void drawHeading(std::string& out);

  bool updating_;
  std::vector<Column> columns_;
  Row heading_;
  bool headingFits_ = false;  // one has been drawn, with today's widths
  std::vector<Row> held_;
  size_t heldBytes_ = 0;
  uint64_t rows_ = 0;
};

}  // namespace headrace::connectors
