#pragma once

#include <functional>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

#include "headrace/types.h"
#include "headrace/value.h"

namespace headrace::table {
class Job;
class RowReader;
struct ResultState;
}  // namespace headrace::table

namespace headrace::inline api {

/// A job, which runs on threads of its own. Any thread may call these.
class JobClient : public Handle<table::Job> {
 public:
  using Handle::Handle;

  /// Waits for the end. Throws a JobExecutionException if the job failed, or what a sink's callback threw.
  void await() const;
  /// Likewise, but gives false if the job is still running after that long.
  bool awaitFor(int64_t millis) const;
  /// Asks it to stop, and returns. A job whose input never ends commits what it has read and ends well; a
  /// bounded one commits nothing, and `await` throws a JobCancellationException.
  void cancel() const;
};

/// The inserts and stream jobs of this process that are running, or whose failure nobody has been told of.
/// A program that ends waits for them, and prints their failures.
std::vector<JobClient> unfinishedJobs();

/// The changes of a running query, in order. The job pauses while they are not taken, and is cancelled when
/// the last copy of this goes.
class RowIterator : public Handle<table::RowReader> {
 public:
  using Handle::Handle;

  /// Waits for the next row, which is good until the next call. Gives null at the end. If the job failed,
  /// it throws after the last row.
  const Row* next() const;
  /// Whether `next` would not wait, after waiting up to that long for it.
  bool readyWithin(int64_t millis) const;
  /// Cancels the job and waits for it to stop. `next` gives null from then on.
  void close() const;

  struct Position {
    using value_type = Row;
    using difference_type = std::ptrdiff_t;

    const Row& operator*() const { return *row; }
    const Row* operator->() const { return row; }
    Position& operator++() { return row = rows->next(), *this; }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return row == nullptr; }

    const RowIterator* rows;
    const Row* row;
  };
  Position begin() const { return {this, next()}; }
  static std::default_sentinel_t end() { return {}; }
};

/// What a statement gave. A query's job is cancelled when this and its RowIterator are gone; an insert's goes
/// on.
class TableResult : public Handle<table::ResultState> {
 public:
  using Handle::Handle;

  /// Nothing for a statement that moves no rows.
  std::optional<JobClient> getJobClient() const;
  /// Waits for an insert to end, or for a query's first row.
  void await() const;
  bool awaitFor(int64_t millis) const;

  /// As in Flink, a statement that moves no rows gives the row "OK", and an insert, once it has ended,
  /// a row with -1 for each of its tables.
  ResolvedSchema getResolvedSchema() const;
  /// The rows can be taken once, by this or by `print`.
  RowIterator collect() const;
  /// Draws the rows as Flink does, on standard output.
  void print() const;
  /// Hands the same text to `write`, in whole lines. While no rows come, it gets empty text about ten times
  /// a second. What it throws cancels a query and is passed on.
  void print(const std::function<void(std::string_view)>& write) const;
};

}  // namespace headrace::inline api
