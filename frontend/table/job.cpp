#include "frontend/table/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include "headrace/result.h"

namespace headrace::table {
namespace {

constexpr size_t kMostWaitingBytes = 2 << 20;
constexpr int64_t kLongestWaitMillis = int64_t{1} << 40;  // 35 years: more would overflow the clock

/// The jobs that have not settled. It is never destroyed, as jobs may outlast the static objects.
class Unsettled {
 public:
  static Unsettled& instance() {
    static auto* const kInstance = new Unsettled;
    return *kInstance;
  }

  std::vector<std::shared_ptr<Job>> list() {
    const std::lock_guard lock(mutex_);
    std::erase_if(jobs_, [](const auto& job) { return job->settled(); });
    return jobs_;
  }

  void add(std::shared_ptr<Job> job) {
    list();
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    // Again for each job, so that it runs before the clean-up of whatever opening this one has set up.
    std::atexit(settleAll);
  }

 private:
  static void settleAll() {
    for (const std::shared_ptr<Job>& job : instance().list()) {
      try {
        if (job->atExit() == Job::AtExit::Cancel) job->abandon();
        job->await();
      } catch (const std::exception& failure) {
        fmt::print(stderr, "{}\n", failure.what());
      } catch (...) {
        fmt::print(stderr, "headrace: error: a stream's sink threw an exception\n");
      }
    }
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<Job>> jobs_;
};

}  // namespace

void Job::start(const frontend::BoundJob& bound, std::shared_ptr<engine::Program>& program, AtExit atExit) {
  opened_ = engine::open(bound, program);
  atExit_ = atExit;
  std::fflush(stdout);  // what the program has printed comes before what the job prints
  try {
    std::thread([job = shared_from_this()] { job->run(); }).detach();
  } catch (const std::system_error& error) {
    throw JobExecutionException(fmt::format("headrace: error: cannot start a thread: {}", error.what()));
  }
  Unsettled::instance().add(shared_from_this());
}

void Job::run() {
  std::exception_ptr failure;
  try {
    opened_->run();
  } catch (...) {
    failure = std::current_exception();
  }
  // Whoever waits must find the files of a failed job gone.
  std::unique_lock lock(mutex_);
  std::unique_ptr<engine::OpenedJob> finished = std::move(opened_);
  lock.unlock();
  finished.reset();
  lock.lock();
  failure_ = std::move(failure);
  ended_ = true;
  changed_.notify_all();
}

template <class Condition>
bool Job::wait(std::unique_lock<std::mutex>& lock, std::optional<int64_t> millis, Condition condition) {
  const int64_t patience = std::clamp<int64_t>(millis.value_or(kLongestWaitMillis), 0, kLongestWaitMillis);
  return changed_.wait_for(lock, std::chrono::milliseconds(patience), condition);
}

bool Job::await(std::optional<int64_t> millis) {
  std::unique_lock lock(mutex_);
  if (!wait(lock, millis, [&] { return ended_; })) return false;
  reported_ = true;
  if (failure_) std::rethrow_exception(failure_);
  return true;
}

bool Job::awaitRows(std::optional<int64_t> millis) {
  std::unique_lock lock(mutex_);
  return wait(lock, millis, [&] { return ended_ || !rows_.empty(); });
}

void Job::cancel() {
  const std::lock_guard lock(mutex_);
  cancelled_ = true;
  if (opened_) opened_->stop();
  changed_.notify_all();
}

void Job::abandon() {
  cancel();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return ended_; });
  rows_.clear();
  failure_ = nullptr;
}

bool Job::settled() {
  const std::lock_guard lock(mutex_);
  return ended_ && (!failure_ || reported_ || cancelled_ || atExit_ == AtExit::Cancel);
}

bool Job::offer(std::string_view rows) {
  std::string copy(rows);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return cancelled_ || waitingBytes_ < kMostWaitingBytes; });
  waitingBytes_ += copy.size();
  rows_.push_back(std::move(copy));
  changed_.notify_all();
  return true;
}

std::string Job::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return ended_ || !rows_.empty(); });
  if (rows_.empty()) return {};
  std::string rows = std::move(rows_.front());
  rows_.pop_front();
  waitingBytes_ -= rows.size();
  changed_.notify_all();
  return rows;
}

RowReader::RowReader(std::shared_ptr<Job> job, const ir::Schema& columns, std::optional<Row> only)
    : job_(std::move(job)), isQuery_(!only), unpacker_(columns), row_(std::move(only).value_or(Row())) {}

const Row* RowReader::next() {
  if (closed_) return nullptr;
  if (unread_.empty() && isQuery_) unread_ = taken_ = job_->take();
  if (!unread_.empty()) {
    unpacker_.read(unread_, row_);
    return &row_;
  }
  closed_ = true;
  if (job_) job_->await();
  return isQuery_ ? nullptr : &row_;
}

bool RowReader::readyWithin(int64_t millis) {
  return closed_ || !unread_.empty() || !job_ || job_->awaitRows(millis);
}

void RowReader::close() {
  if (!std::exchange(closed_, true) && isQuery_) job_->abandon();
}

}  // namespace headrace::table

namespace headrace {

void JobClient::await() const { state()->await(); }
bool JobClient::awaitFor(int64_t millis) const { return state()->await(millis); }
void JobClient::cancel() const { state()->cancel(); }

std::vector<JobClient> api::unfinishedJobs() {
  std::vector<JobClient> jobs;
  for (const std::shared_ptr<table::Job>& job : table::Unsettled::instance().list()) {
    if (job->atExit() == table::Job::AtExit::Await) jobs.emplace_back(job);
  }
  return jobs;
}

const Row* RowIterator::next() const { return state()->next(); }
bool RowIterator::readyWithin(int64_t millis) const { return state()->readyWithin(millis); }
void RowIterator::close() const { state()->close(); }

}  // namespace headrace
