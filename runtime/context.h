#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/arena.h"
#include "runtime/session.h"

namespace headrace::rt {

/// What a function returns, through Context::fail, in place of a value.
struct Failure {};

/// What functions may use. Each worker thread has its own, and so has the constant folder.
class Context {
 public:
  Arena arena;
  Session session;
  /// In a job that waits for the processing time: that of the rows under way, in place of the clock.
  std::optional<int64_t> processingTime;

  /// Forgets all that belongs to the row before.
  void beginInputRow() {
    arena.rewind();
    hasRowTime_ = false;
  }

  /// The session's clock, read once for a row, so that all of its expressions agree.
  int64_t rowTime() {
    if (!std::exchange(hasRowTime_, true)) rowTime_ = processingTime ? *processingTime : session.clock();
    return rowTime_;
  }

  /// Says why the current call cannot give a value. Name the value: "cannot cast 'leek' to INT".
  [[gnu::cold]] Failure fail(std::string message);
  const std::string& error() const { return error_; }

  /// What was prepared from an argument, such as a compiled pattern; empty at first. See Cell::site.
  std::shared_ptr<void>& prepared(int32_t site) {
    if (static_cast<size_t>(site) >= prepared_.size()) [[unlikely]] {
      addSites(site);
    }
    return prepared_[site];
  }

 private:
  void addSites(int32_t last);

  int64_t rowTime_ = 0;
  bool hasRowTime_ = false;  // an optional would test before it resets
  std::string error_;
  std::vector<std::shared_ptr<void>> prepared_;
};

/// A value as messages show it: quoted, cut short when long, with unprintable bytes escaped.
std::string quoteForMessage(std::string_view text);

}  // namespace headrace::rt
