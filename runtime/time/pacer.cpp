#include "runtime/time/pacer.h"

namespace headrace::rt {
namespace {

// So many blocks can be decoded at once, and an input can get so many ahead.
constexpr uint64_t kBlocksAgo = 16;

}  // namespace

void Pacer::learnSplits(uint32_t source, std::span<const uint32_t> known) {
  Splits& splits = sources_[source];
  for (; splits.known < known.size(); ++splits.known, ++openSplits_) {
    const uint32_t split = known[splits.known];
    splits.order.insert(splits.places[split] = {.split = split});
  }
}

void Pacer::claimed(uint32_t source, uint32_t split, bool last) {
  move(source, split, std::nullopt, ++claims_);
  Splits& splits = sources_[source];
  if (const auto ended = last ? splits.places.extract(split) : decltype(splits.places)::node_type()) {
    splits.order.erase(ended.mapped());
    --openSplits_;
  }
}

bool Pacer::canChoose() {
  for (; claims_ - heeded_ > kBlocksAgo && !reports_.empty(); reports_.pop_front(), ++heeded_)
    move(reports_.front().source, reports_.front().split, reports_.front().watermark, std::nullopt);
  return claims_ - heeded_ <= kBlocksAgo || openSplits_ < 2;
}

std::optional<uint32_t> Pacer::laggingSplit(uint32_t source) const {
  const std::set<Place>& order = sources_[source].order;
  return order.empty() ? std::nullopt : std::optional(order.begin()->split);
}

bool Pacer::lags(uint32_t source, uint32_t behind) const {
  const std::set<Place>&own = sources_[source].order, &other = sources_[behind].order;
  return !own.empty() && !other.empty() && own.begin()->watermark < other.begin()->watermark;
}

stored::Pace Pacer::freeze() const {
  stored::Pace pace{.claims = claims_};
  for (uint32_t source = 0; source < sources_.size(); ++source) {
    for (const Place& place : sources_[source].order)
      pace.places.push_back({source, place.split, place.watermark, place.lastClaim});
  }
  for (const Report& report : reports_)
    pace.reports.push_back({report.source, report.split, report.watermark});
  return pace;
}

void Pacer::restore(const stored::Pace& pace) {
  claims_ = pace.claims;
  heeded_ = claims_ - pace.reports.size();
  for (const auto& place : pace.places) move(place.source, place.split, place.watermark, place.lastClaim);
  for (const auto& report : pace.reports) read(report.source, report.split, report.watermark);
}

void Pacer::move(uint32_t source, uint32_t split, std::optional<int64_t> watermark,
                 std::optional<uint64_t> claim) {
  Splits& splits = sources_[source];
  const auto found = splits.places.find(split);
  if (found == splits.places.end()) return;
  Place& place = found->second;
  splits.order.erase(place);
  place = {watermark.value_or(place.watermark), claim.value_or(place.lastClaim), split};
  splits.order.insert(place);
}

}  // namespace headrace::rt
