#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "frontend/table/engine.h"
#include "frontend/table/values.h"

namespace headrace::table {

/// A job on a thread of its own, which keeps it alive, and the rows that it has for a RowIterator.
class Job : public std::enable_shared_from_this<Job> {
 public:
  /// What becomes of a job that is still running when the program ends.
  enum class AtExit : bool { Cancel, Await };

  void start(const frontend::BoundJob& bound, std::shared_ptr<engine::Program>& program, AtExit atExit);

  /// With no `millis` these wait as long as it takes. They give false when the time is up.
  /// This one throws what the job failed with.
  bool await(std::optional<int64_t> millis = {});
  bool awaitRows(std::optional<int64_t> millis = {});
  void cancel();
  /// Cancels it, waits, and forgets its rows and its failure.
  void abandon();

  /// It has ended, and anyone who should know how has been told.
  bool settled();
  AtExit atExit() const { return atExit_; }

  /// For the sink. It waits while many rows are waiting.
  bool offer(std::string_view rows);
  /// Waits for packed rows, and gives none at the end.
  std::string take();

 private:
  template <class Condition>
  bool wait(std::unique_lock<std::mutex>& lock, std::optional<int64_t> millis, Condition condition);
  void run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::unique_ptr<engine::OpenedJob> opened_;
  AtExit atExit_ = AtExit::Cancel;
  bool cancelled_ = false;
  bool ended_ = false;
  bool reported_ = false;
  std::exception_ptr failure_;
  std::deque<std::string> rows_;
  size_t waitingBytes_ = 0;
};

/// What a RowIterator refers to: the rows of a query's job, or one given row once any job has ended.
class RowReader {
 public:
  RowReader(std::shared_ptr<Job> job, const ir::Schema& columns, std::optional<Row> only = {});
  RowReader(const RowReader&) = delete;
  ~RowReader() { close(); }

  const Row* next();
  bool readyWithin(int64_t millis);
  bool holdsRows() const { return !unread_.empty(); }
  void close();

 private:
  std::shared_ptr<Job> job_;  // may be null
  bool isQuery_;
  bool closed_ = false;
  Unpacker unpacker_;
  std::string taken_;
  std::string_view unread_;
  Row row_;
};

}  // namespace headrace::table
