#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "runtime/checkpoint/format.h"
#include "runtime/time/mark.h"

namespace headrace::rt {

/// Keeps the files, partitions and tables that have watermarks level in time, so that state stays small: the
/// next block comes from the one that lagged a fixed number of blocks ago. A fixed number, so that the choice
/// depends on neither timing nor threads.
class Pacer {
 public:
  explicit Pacer(size_t sources) : sources_(sources) {}

  void learnSplits(uint32_t source, std::span<const uint32_t> known);
  void claimed(uint32_t source, uint32_t split, bool last);
  /// For each claim, in their order.
  void read(uint32_t source, uint32_t split, int64_t watermark) {
    reports_.push_back({source, split, watermark});
  }

  /// False while a block that the choice depends on is still being decoded.
  bool canChoose();
  std::optional<uint32_t> laggingSplit(uint32_t source) const;
  bool lags(uint32_t source, uint32_t behind) const;

  stored::Pace freeze() const;
  /// For the same sources, once it has learnt their splits.
  void restore(const stored::Pace& pace);

 private:
  /// Of those that are level, the one whose turn was longest ago comes first.
  struct Place {
    int64_t watermark = kNoWatermark;
    uint64_t lastClaim = 0;
    uint32_t split = 0;

    auto operator<=>(const Place&) const = default;
  };
  struct Splits {
    size_t known = 0;
    std::set<Place> order;
    std::map<uint32_t, Place> places;  // of those that have more to read
  };
  struct Report {
    uint32_t source;
    uint32_t split;
    int64_t watermark;
  };

  void move(uint32_t source, uint32_t split, std::optional<int64_t> watermark, std::optional<uint64_t> claim);

  std::vector<Splits> sources_;
  size_t openSplits_ = 0;
  uint64_t claims_ = 0;
  uint64_t heeded_ = 0;
  std::deque<Report> reports_;
};

}  // namespace headrace::rt
