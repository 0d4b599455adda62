#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/declare.h"

namespace headrace::rt {

/// A group's place in a TermLog. It lies in the group's entry, and starts as zeros.
struct [[gnu::packed]] TermList {
  uint32_t count;
  uint32_t end;  // once the log is sorted: one more than the index after its last term
};

/// The terms of a sum that has only one group, which need no sorting. It starts as zeros.
struct [[gnu::packed]] TermRun {
  double* terms;
  uint32_t count;
  uint32_t capacity;
};

/// The terms of one block's floating-point sums. Adding them up block by block would round differently from
/// Flink, which adds them in the order of the rows. So they cross the exchange one by one, in a list for
/// each group.
class TermLog {
 public:
  void add(TermList& list, double value) {
    ++list.count;
    log_.add({&list, value});
  }

  /// The list's doubles. Nothing may be added after this.
  const char* termsOf(const TermList& list);
  /// Moves a run's terms, or none, to room for `capacity`.
  double* enlarge(const double* terms, size_t capacity);
  void clear() {
    log_.clear();
    runsInUse_ = 0;
  }

 private:
  struct Term {
    TermList* list;
    double value;
  };

  Records<Term> log_;
  Buffer sorted_;
  std::vector<std::vector<double>> runs_;
  size_t runsInUse_ = 0;
};

HEADRACE_INTRINSIC inline void logTerm(TermLog& log, TermList& list, uint64_t bits) {
  log.add(list, __builtin_bit_cast(double, bits));
}
HEADRACE_INTRINSIC const char* loggedTerms(TermLog& log, const TermList& list);
HEADRACE_INTRINSIC inline size_t loggedTermBytes(const TermList& list) { return list.count * sizeof(double); }

HEADRACE_INTRINSIC inline void appendTerm(TermLog& log, TermRun& run, uint64_t bits) {
  constexpr uint32_t kFirstCapacity = 256;
  if (run.count == run.capacity) [[unlikely]] {
    run.capacity = 2 * run.capacity + kFirstCapacity;
    run.terms = log.enlarge(run.terms, run.capacity);
  }
  run.terms[run.count++] = __builtin_bit_cast(double, bits);
}
HEADRACE_INTRINSIC inline const char* runTerms(const TermRun& run) {
  static constexpr char kNone[kSlack] = {};
  return run.terms == nullptr ? kNone : reinterpret_cast<const char*>(run.terms);
}
HEADRACE_INTRINSIC inline size_t runTermBytes(const TermRun& run) { return run.count * sizeof(double); }

HEADRACE_SCALAR(Names("$ADD_TERMS"))
inline double addTerms(double sum, Bytes terms) {
  for (size_t at = 0; at < terms.size; at += sizeof(double)) {
    double term = 0;
    std::memcpy(&term, terms.data + at, sizeof term);
    sum += term;
  }
  return sum;
}

}  // namespace headrace::rt
