#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/text/text_decoder.h"
#include "test/unit/driver/compiled_query.h"

// Optimized code on small blocks, with every shortcut, against plain code on one block with none.
namespace headrace {

class TextInMemory final : public rt::Source {
 public:
  TextInMemory(const rt::TableSpec& table, std::string_view lines, size_t blockBytes, bool takesShortcuts)
      : table_(table), lines_(lines), blockBytes_(blockBytes), takesShortcuts_(takesShortcuts) {}

  bool bounded() const override { return true; }
  std::optional<uint64_t> size() const override { return lines_.size(); }
  std::string position() const override { return {}; }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds /*patience*/) override {
    if (next_ == lines_.size()) return Poll::Ended;
    const size_t end = lines_.find('\n', std::min(next_ + blockBytes_, lines_.size() - 1)) + 1;
    block.reset({.offset = next_, .last = end == lines_.size()});
    block.bytes.append(lines_.substr(next_, end - next_));
    next_ = end;
    return Poll::Ready;
  }
  absl::Status load(rt::Block& /*block*/) const override { return absl::OkStatus(); }

  std::unique_ptr<rt::Decoder> makeDecoder() const override {
    std::unique_ptr<rt::Decoder> decoder = connectors::formatOf(table_).makeDecoder(table_);
    static_cast<connectors::TextDecoder&>(*decoder).takesShortcuts = takesShortcuts_;
    return decoder;
  }
  std::string locate(const rt::Block& block, size_t offset) const override {
    return std::to_string(std::ranges::count(lines_.substr(0, block.offset + offset), '\n'));
  }

 private:
  const rt::TableSpec& table_;
  std::string_view lines_;
  size_t blockBytes_;
  bool takesShortcuts_;
  size_t next_ = 0;
};

class ReaderPair {
 public:
  ReaderPair(std::string_view format, std::string_view columns)
      : script_(fmt::format(
            "CREATE TABLE t ({}) WITH ('connector' = 'filesystem', 'path' = '-', 'format' = '{}');"
            "SELECT * FROM t",
            columns, format)),
        quick_(script_, codegen::Effort::High),
        general_(script_, codegen::Effort::Low) {}

  void compare(std::string_view text, const rt::Options& options, size_t blockBytes) const {
    const std::string lines = std::string(text) + '\n';
    const auto read = [&](const driver::CompiledQuery& query, size_t bytes, bool shortcuts) {
      const driver::CompiledQuery::Outcome outcome =
          query.run({.source = options, .open = [&](const rt::TableSpec& table) {
                       return std::make_unique<TextInMemory>(table, lines, bytes, shortcuts);
                     }});
      // The advice after the place may draw on what else is in the block.
      return outcome.rows + outcome.error.substr(0, outcome.error.find(':'));
    };
    const std::string found = read(quick_, blockBytes, true), expected = read(general_, lines.size(), false);
    if (found != expected) fmt::print(stderr, "generated:\n{}\ngeneral:\n{}\n", found, expected);
    HEADRACE_CHECK(found == expected);
  }

 private:
  std::string script_;
  driver::CompiledQuery quick_;
  driver::CompiledQuery general_;
};

/// The first byte picks the table and the options, and the second the size of the blocks.
inline void compareReaders(std::string_view input, std::span<const ReaderPair> tables,
                           std::span<const rt::Options> dialects) {
  if (input.size() < 2) return;
  const auto choice = static_cast<uint8_t>(input[0]), size = static_cast<uint8_t>(input[1]);
  tables[choice % tables.size()].compare(input.substr(2), dialects[choice / tables.size() % dialects.size()],
                                         size_t{size} * size);
}

}  // namespace headrace
