#include "connectors/kafka/offsets.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/io.h"
#include "connectors/kafka/topics.h"

namespace headrace::connectors::kafka {
namespace {

/// By the partitions' places.
using Offsets = std::vector<int64_t>;
constexpr int64_t kAbsent = -1;
/// A stop before any start.
constexpr int64_t kLeftAlone = -2;

constexpr std::string_view kResetAdvice = "set 'properties.auto.offset.reset' to 'earliest' or 'latest'";
constexpr const char* kEnds[] = {"scan.startup.", "scan.bounded."};

bool modeIs(const rt::Options& options, const std::string& end, std::string_view mode) {
  if (options.contains(end + "mode")) return optionIs(options, end + "mode", mode);
  if (end != "scan.startup.") return mode == "unbounded";
  return mode == (optionIs(options, "connector", "upsert-kafka") ? "earliest-offset" : "group-offsets");
}

// 'partition:0,offset:42;partition:1,offset:300'
std::optional<std::map<int32_t, int64_t>> specificOffsets(const rt::Options& options,
                                                          const std::string& key) {
  std::map<int32_t, int64_t> offsets;
  for (const std::string& item : listOption(options, key)) {
    const std::vector<std::string> words = absl::StrSplit(item, absl::ByAnyChar(":, "), absl::SkipEmpty());
    int32_t partition = 0;
    int64_t offset = 0;
    if (words.size() != 4 || words[0] != "partition" || words[2] != "offset" ||
        !absl::SimpleAtoi(words[1], &partition) || !absl::SimpleAtoi(words[3], &offset) || partition < 0 ||
        offset < 0) {
      return std::nullopt;
    }
    offsets[partition] = offset;
  }
  return offsets.empty() ? std::nullopt : std::optional(offsets);
}

class Finder {
 public:
  Finder(Client& client, const rt::Options& options, std::span<const Partition> partitions)
      : client_(client), options_(options), partitions_(partitions) {}

  absl::StatusOr<std::vector<Stretch>> find(bool withStarts) {
    // The end comes first: a message that arrives meanwhile is then read, whatever its timestamp.
    HEADRACE_TRY(atTime(RD_KAFKA_OFFSET_END, latest_));
    HEADRACE_TRY(atTime(RD_KAFKA_OFFSET_BEGINNING, earliest_));
    Offsets starts = earliest_, stops(partitions_.size(), Stretch::kEndless);
    if (withStarts) HEADRACE_TRY(findStarts(starts = {}));
    if (isBounded(options_)) HEADRACE_TRY(findStops(stops));
    std::vector<Stretch> stretches;
    for (size_t index = 0; index < partitions_.size(); ++index)
      stretches.push_back({starts[index], stops[index]});
    return stretches;
  }

 private:
  absl::Status findStarts(Offsets& starts) {
    HEADRACE_TRY(resolve("scan.startup.", starts));
    if (modeIs(options_, "scan.startup.", "specific-offsets")) {
      // As in Flink, a partition that is not listed starts where its group is, or else at its beginning.
      Offsets committed = earliest_;
      if (options_.contains("properties.group.id") && std::ranges::count(starts, kAbsent) != 0)
        HEADRACE_TRY(ofGroup(committed));
      fillGaps(starts, committed);
      fillGaps(starts, earliest_);
    }
    const bool resets = optionIs(options_, "properties.auto.offset.reset", "earliest") ||
                        optionIs(options_, "properties.auto.offset.reset", "latest");
    HEADRACE_TRY(dropOutOfRange(starts, resets));
    if (optionIs(options_, "properties.auto.offset.reset", "earliest")) fillGaps(starts, earliest_);
    if (optionIs(options_, "properties.auto.offset.reset", "latest")) fillGaps(starts, latest_);
    return requireCommitted(starts,
                            fmt::format("start at; {}, or choose another 'scan.startup.mode'", kResetAdvice));
  }

  // A fetch would find these too, but a bounded job makes none for a partition that starts past its stop.
  absl::Status dropOutOfRange(Offsets& starts, bool resets) {
    if (!isBounded(options_) || !(modeIs(options_, "scan.startup.", "group-offsets") ||
                                  modeIs(options_, "scan.startup.", "specific-offsets")))
      return absl::OkStatus();
    for (size_t index = 0; index < starts.size(); ++index) {
      if (starts[index] == kAbsent || (starts[index] >= earliest_[index] && starts[index] <= latest_[index]))
        continue;
      if (!resets) return client_.fault(outOfRange(partitions_[index], starts[index]));
      starts[index] = kAbsent;
    }
    return absl::OkStatus();
  }

  absl::Status findStops(Offsets& stops) {
    HEADRACE_TRY(resolve("scan.bounded.", stops));
    if (modeIs(options_, "scan.bounded.", "specific-offsets"))
      fillGaps(stops, Offsets(stops.size(), kLeftAlone));
    return requireCommitted(stops, "stop at");
  }

  absl::Status resolve(const std::string& end, Offsets& offsets) {
    if (modeIs(options_, end, "group-offsets")) return ofGroup(offsets);
    if (modeIs(options_, end, "specific-offsets")) return specific(end + "specific-offsets", offsets);
    offsets = modeIs(options_, end, "earliest-offset") ? earliest_ : latest_;
    if (!modeIs(options_, end, "timestamp")) return absl::OkStatus();
    HEADRACE_TRY(atTime(*integerOption(options_, end + "timestamp-millis"), offsets));
    fillGaps(offsets, latest_);
    return absl::OkStatus();
  }

  absl::Status specific(const std::string& key, Offsets& offsets) const {
    offsets.assign(partitions_.size(), kAbsent);
    const std::map<int32_t, int64_t> given = *specificOffsets(options_, key);
    for (const auto [partition, offset] : given) {
      if (partition >= std::ssize(offsets)) {
        return client_.fault(fmt::format("'{}' names partition {}, but the last one of topic '{}' is {}", key,
                                         partition, partitions_.back().topic, partitions_.back().number));
      }
      offsets[partition] = offset;
    }
    return absl::OkStatus();
  }

  absl::Status atTime(int64_t time, Offsets& offsets) {
    return query("look up offsets", time, rd_kafka_offsets_for_times, offsets);
  }

  absl::Status ofGroup(Offsets& offsets) {
    return query(fmt::format("look up the offsets of group '{}'", options_.at("properties.group.id")),
                 RD_KAFKA_OFFSET_INVALID, rd_kafka_committed, offsets);
  }

  absl::Status query(std::string_view action, int64_t argument, decltype(rd_kafka_committed) request,
                     Offsets& offsets) {
    OffsetList list;
    HEADRACE_TRY(client_.ask(action, [&](int wait) {
      list.reset(rd_kafka_topic_partition_list_new(partitions_.size()));
      for (const auto& [topic, number] : partitions_)
        rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), number)->offset = argument;
      return firstError(request(client_.handle(), list.get(), wait), list.get());
    }));
    offsets.assign(partitions_.size(), kAbsent);
    for (const rd_kafka_topic_partition_t& answer : std::span(list->elems, list->cnt)) {
      const auto place = std::ranges::lower_bound(partitions_, Partition{answer.topic, answer.partition});
      offsets[place - partitions_.begin()] = std::max(answer.offset, kAbsent);
    }
    return absl::OkStatus();
  }

  static void fillGaps(Offsets& offsets, const Offsets& others) {
    for (size_t index = 0; index < offsets.size(); ++index) {
      if (offsets[index] == kAbsent) offsets[index] = others[index];
    }
  }

  absl::Status requireCommitted(const Offsets& offsets, std::string_view purpose) const {
    const auto absent = std::ranges::find(offsets, kAbsent);
    if (absent == offsets.end()) return absl::OkStatus();
    return client_.fault(fmt::format("for {}, group '{}' has no offset to {}",
                                     partitions_[absent - offsets.begin()].toString(),
                                     textOption(options_, "properties.group.id").value_or(""), purpose));
  }

  Client& client_;
  const rt::Options& options_;
  std::span<const Partition> partitions_;
  Offsets earliest_;
  Offsets latest_;
};

}  // namespace

std::optional<OptionFault> checkScanModes(const rt::TableSpec& table, const rt::Options& known) {
  for (const std::string end : kEnds) {
    const std::string mode = end + "mode";
    const auto needs = [&](std::string_view choice, const std::string& key) -> std::optional<OptionFault> {
      if (!modeIs(table.options, end, choice) || table.options.contains(key)) return std::nullopt;
      return OptionFault{mode, true,
                         fmt::format("'{}' is '{}'{}, which needs the option '{}'", mode, choice,
                                     table.options.contains(mode) ? "" : " by default", key)};
    };
    if (auto fault = needs("group-offsets", "properties.group.id")) return fault;
    if (auto fault = needs("timestamp", end + "timestamp-millis")) return fault;
    if (auto fault = needs("specific-offsets", end + "specific-offsets")) return fault;
    if (integerOption(known, end + "timestamp-millis").value_or(0) < 0)
      return badValue(known, end + "timestamp-millis", "zero or more");
    if (!modeIs(table.options, end, "specific-offsets")) continue;
    if (known.contains(end + "specific-offsets") && !specificOffsets(known, end + "specific-offsets"))
      return badValue(known, end + "specific-offsets", "like 'partition:0,offset:42;partition:1,offset:300'");
    if (listOption(table.options, "topic").size() != 1)
      return OptionFault{mode, true, "'specific-offsets' needs a single 'topic'"};
  }
  return std::nullopt;
}

bool isBounded(const rt::Options& options) { return !modeIs(options, "scan.bounded.", "unbounded"); }

absl::StatusOr<std::vector<Stretch>> findStretches(Client& client, const rt::Options& options,
                                                   std::span<const Partition> partitions) {
  if (partitions.empty()) return std::vector<Stretch>();
  return Finder(client, options, partitions).find(/*withStarts=*/true);
}

absl::StatusOr<std::vector<int64_t>> findStops(Client& client, const rt::Options& options,
                                               std::span<const Partition> partitions) {
  std::vector<int64_t> stops;
  if (partitions.empty()) return stops;
  const absl::StatusOr<std::vector<Stretch>> stretches =
      Finder(client, options, partitions).find(/*withStarts=*/false);
  if (!stretches.ok()) return stretches.status();
  for (const Stretch stretch : *stretches) stops.push_back(stretch.stop);
  return stops;
}

std::string outOfRange(const Partition& partition, int64_t offset) {
  return fmt::format("offset {} is out of range for {}; to go on elsewhere, {}", offset, partition.toString(),
                     kResetAdvice);
}

rd_kafka_resp_err_t firstError(rd_kafka_resp_err_t whole, const rd_kafka_topic_partition_list_t* list) {
  for (int index = 0; whole == RD_KAFKA_RESP_ERR_NO_ERROR && list != nullptr && index < list->cnt; ++index)
    whole = list->elems[index].err;
  return whole;
}

}  // namespace headrace::connectors::kafka
