#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/checkpoint/format.h"
#include "runtime/time/lowest_watermark.h"

namespace headrace::rt {

/// The watermark of one source, from those of its files or partitions. `now` is the processing time.
class TableWatermark {
 public:
  /// Both in milliseconds. With no timeout, no split is ever idle.
  TableWatermark(int64_t interval, int64_t idleTimeout) : interval_(interval), idleTimeout_(idleTimeout) {}

  /// `known` is Source::splits.
  void learnSplits(std::span<const uint32_t> known, int64_t now);
  void claimed(uint32_t split, int64_t now);

  // These two are called in the order of the waves, and add the marks that are due.

  /// `rises` are those of the running maximum within one block.
  void read(uint32_t split, std::span<const Mark> rises, bool ended, std::vector<Mark>& marks);
  /// The source had nothing ready. Only then can a split turn idle: a job that is behind must not take its
  /// own slowness for silence.
  void ranDry(int64_t now, std::vector<Mark>& marks);

  void describe(stored::Source& source) const;
  /// Once it has learnt the splits.
  void restore(const stored::Source& source);
  /// The last mark's time, or zero.
  int64_t emitted() const { return emitted_; }

  const std::vector<uint32_t>& splits() const { return splits_; }
  bool hasIdleTimeout() const { return idleTimeout_ != 0; }
  int64_t highest() const { return lowest_.highest(); }
  int64_t of(uint32_t split) const { return lowest_.of(split); }
  bool isIdle(uint32_t split) const { return lowest_.isIdle(split); }
  bool isIdle() const { return lowest_.isIdle(); }

 private:
  void emit(int64_t least, uint32_t position, std::vector<Mark>& marks);

  int64_t interval_;
  int64_t idleTimeout_;
  bool hasClaimed_ = false;
  bool hasRead_ = false;
  LowestWatermark lowest_;
  std::vector<uint32_t> splits_;
  std::vector<int64_t> heardAt_;  // by split
  int64_t emitted_ = 0;           // as in Flink, there is no watermark before 1970
};

}  // namespace headrace::rt
