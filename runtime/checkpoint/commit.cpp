#include "runtime/checkpoint/commit.h"

#include <algorithm>
#include <iterator>

#include "base/io.h"

namespace headrace::rt {

void Commit::addSink(uint32_t sink, std::unique_ptr<Transaction> transaction) {
  if (transaction) sinks_.emplace_back(sink, std::move(transaction));
}

void Commit::addSource(std::unique_ptr<Transaction> transaction) {
  if (transaction) sources_.push_back(std::move(transaction));
}

void Commit::append(Commit later) {
  std::ranges::move(later.sinks_, std::back_inserter(sinks_));
  sources_ = std::move(later.sources_);
}

absl::Status Commit::prepare() {
  for (const auto& [sink, transaction] : sinks_) HEADRACE_TRY(transaction->prepare());
  return absl::OkStatus();
}

void Commit::describe(std::vector<stored::Table>& sinks) const {
  for (const auto& [sink, transaction] : sinks_) {
    if (std::string pending = transaction->describe(); !pending.empty())
      sinks[sink].pending.push_back(std::move(pending));
  }
}

void Commit::keep() {
  for (const auto& [sink, transaction] : sinks_) transaction->keep();
}

absl::Status Commit::commit() {
  for (const auto& [sink, transaction] : sinks_) HEADRACE_TRY(transaction->commit());
  for (const auto& transaction : sources_) HEADRACE_TRY(transaction->commit());
  *this = {};
  return absl::OkStatus();
}

}  // namespace headrace::rt
