#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "runtime/connector.h"
#include "runtime/job_spec.h"
#include "runtime/time/late_rows.h"
#include "runtime/time/table_watermark.h"

// What a job says, unasked, when event time keeps rows from its output.
namespace headrace::rt {

using Note = std::function<void(const std::string&)>;

/// Reports late rows at the job's end. A job without one also reports the first, and then more each minute.
class LateRowNotes {
 public:
  LateRowNotes(const JobSpec& spec, Note note) : spec_(spec), note_(std::move(note)) {}

  void add(uint32_t stage, const LateRows& late);
  void reportIfDue(std::chrono::steady_clock::time_point now);
  void report();

 private:
  struct Total {
    LateRows::Tally tally;
    uint32_t site = 0;
    uint64_t reported = 0;
  };

  const JobSpec& spec_;
  Note note_;
  std::map<std::pair<uint32_t, size_t>, Total> totals_;  // by stage and effect
  std::optional<std::chrono::steady_clock::time_point> reportedAt_;
};

/// Names the splits that have held the watermark back for some seconds, while the job had nothing to read.
class WaitingNotes {
 public:
  struct Table {
    const TableSpec& spec;
    const Source& source;
    const TableWatermark& watermark;
    bool live;  // it has had nothing ready at some time, as a file never has
  };

  explicit WaitingNotes(Note note) : note_(std::move(note)) {}

  void look(std::span<const Table> tables, int64_t now);

 private:
  struct Lag {
    std::optional<int64_t> since;
    std::optional<int64_t> notedAt;
  };

  Note note_;
  std::map<std::pair<const Source*, uint32_t>, Lag> lags_;
};

}  // namespace headrace::rt
