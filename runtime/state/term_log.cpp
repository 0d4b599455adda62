#include "runtime/state/term_log.h"

#include <algorithm>
#include <span>
#include <utility>

namespace headrace::rt {

const char* TermLog::termsOf(const TermList& list) {
  const std::span terms = log_.all();
  auto* sorted = reinterpret_cast<double*>(sorted_.reserve(terms.size() * sizeof(double)));
  for (uint32_t free = 1; const Term term : terms) {
    // Without a branch, which would be mispredicted once for each group.
    const uint32_t fresh = term.list->end == 0 ? ~0U : 0;
    const uint32_t end = term.list->end | (free & fresh);
    free += term.list->count & fresh;
    sorted[end - 1] = term.value;
    term.list->end = end + 1;
  }
  log_.clear();
  return reinterpret_cast<const char*>(list.count == 0 ? sorted : sorted + (list.end - 1 - list.count));
}

double* TermLog::enlarge(const double* terms, size_t capacity) {
  size_t index = 0;
  while (index < runsInUse_ && runs_[index].data() != terms) ++index;
  runsInUse_ = std::max(runsInUse_, index + 1);
  runs_.resize(std::max(runs_.size(), runsInUse_));
  std::vector<double>& run = runs_[index];
  run.resize(std::max(run.size(), capacity + kSlack / sizeof(double)));
  return run.data();
}

const char* loggedTerms(TermLog& log, const TermList& list) { return log.termsOf(list); }

}  // namespace headrace::rt
