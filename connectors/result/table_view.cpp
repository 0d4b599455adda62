#include "connectors/result/table_view.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

namespace headrace::connectors {
namespace {

constexpr size_t kHeldRows = 1000;
constexpr size_t kHeldBytes = 4 << 20;
// A longer value sticks out of its column, rather than have every other row padded to match.
constexpr size_t kWidestColumn = 60;

// Controls, and the marks that reorder or hide text. The two joiners are part of ordinary writing.
bool drivesTerminal(utf8proc_int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  const bool joiner = character == 0x200C || character == 0x200D;
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || (category == UTF8PROC_CATEGORY_CF && !joiner);
}

// A changelog's \t, \n and \r are fit to be shown as they are; its doubled backslash is not.
std::string withSingleBackslashes(std::string_view cell) {
  std::string text;
  for (size_t i = 0; i < cell.size(); ++i) {
    text += cell[i];
    if (cell.substr(i).starts_with("\\\\")) ++i;
  }
  return text;
}

}  // namespace

TableView::TableView(const rt::TableSpec& table) : updating_(table.updating) {
  const auto addColumn = [&](std::string_view name, bool alignRight) {
    heading_.push_back(visible(name));
    columns_.push_back({std::min(heading_.back().width, kWidestColumn), alignRight});
  };
  if (updating_) addColumn("op", false);
  for (const rt::ColumnSpec& column : table.columns) addColumn(column.name, isNumeric(column.kind));
}

std::string TableView::add(std::string_view lines) {
  std::string out;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    hold(line);
    if (held_.size() == kHeldRows || heldBytes_ >= kHeldBytes) out += flush();
  }
  return out;
}

std::string TableView::flush() {
  std::string out;
  if (!held_.empty() && !headingFits_) drawHeading(out);
  for (const Row& row : held_) drawRow(row, out);
  held_.clear();
  heldBytes_ = 0;
  return out;
}

std::string TableView::finish() {
  std::string out = flush();
  if (rows_ == 0) {
    drawHeading(out);
  } else {
    drawRule(out);
  }
  return out + fmt::format("{} {}{}\n", rows_, updating_ ? "change" : "row", rows_ == 1 ? "" : "s");
}

TableView::Cell TableView::visible(std::string_view text) {
  Cell cell;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &character);
    if (length > 0 && !drivesTerminal(character)) {
      cell.text += text.substr(0, length);
      cell.width += utf8proc_charwidth(character);
    } else {
      const std::string escape = length > 1 ? fmt::format("\\u{:04X}", character)
                                            : fmt::format("\\x{:02X}", static_cast<uint8_t>(text.front()));
      cell.text += escape;
      cell.width += escape.size();
    }
    text.remove_prefix(length > 0 ? length : 1);
  }
  return cell;
}

void TableView::hold(std::string_view line) {
  ++rows_;
  heldBytes_ += line.size();
  const auto nextCell = [&] {
    const std::string_view cell = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(cell.size() + 1, line.size()));
    return cell;
  };
  if (!updating_) nextCell();
  Row& row = held_.emplace_back();
  for (Column& column : columns_) {
    const std::string_view cell = nextCell();
    row.push_back(visible(cell == "\\N" ? "<NULL>" : withSingleBackslashes(cell)));
    const size_t width = std::min(row.back().width, kWidestColumn);
    if (width > column.width) {
      column.width = width;
      headingFits_ = false;
    }
  }
}

void TableView::drawRule(std::string& out) const {
  for (const Column& column : columns_) out.append("+").append(column.width + 2, '-');
  out += "+\n";
}

void TableView::drawRow(const Row& row, std::string& out) const {
  for (size_t i = 0; i < row.size(); ++i) {
    const size_t padding = columns_[i].width - std::min(row[i].width, columns_[i].width);
    const size_t before = columns_[i].alignRight ? padding : 0;
    out.append("| ").append(before, ' ').append(row[i].text).append(padding - before + 1, ' ');
  }
  out += "|\n";
}

void TableView::drawHeading(std::string& out) {
  drawRule(out);
  drawRow(heading_, out);
  drawRule(out);
  headingFits_ = true;
}

}  // namespace headrace::connectors
