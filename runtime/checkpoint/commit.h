#pragma once

#include <absl/status/status.h>

#include <memory>
#include <optional>
#include <vector>

#include "runtime/checkpoint/format.h"
#include "runtime/connector.h"

namespace headrace::rt {

/// The transactions that go together: those of the sinks, and then what the sources tell their origins.
class Commit {
 public:
  /// Either may be null.
  void addSink(uint32_t sink, std::unique_ptr<Transaction> transaction);
  void addSource(std::unique_ptr<Transaction> transaction);
  /// Takes on a later one's.
  void append(Commit later);

  absl::Status prepare();
  /// Lists in each sink what another process would need to commit in this one's place.
  void describe(std::vector<stored::Table>& sinks) const;
  void keep();
  absl::Status commit();

 private:
  std::vector<std::pair<uint32_t, std::unique_ptr<Transaction>>> sinks_;
  std::vector<std::unique_ptr<Transaction>> sources_;
};

}  // namespace headrace::rt
