#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "connectors/kafka/client.h"

namespace headrace::connectors::kafka {

/// Checks the scan.startup.* and scan.bounded.* options. `known` has those whose values are not pending.
std::optional<OptionFault> checkScanModes(const rt::TableSpec& table, const rt::Options& known);

bool isBounded(const rt::Options& options);

/// The offsets to read: from `start`, and below `stop`.
struct Stretch {
  static constexpr int64_t kEndless = INT64_MAX;

  int64_t start;
  int64_t stop = kEndless;
};

/// Asks the cluster what a checked table's modes come to, at this moment, for each of the sorted partitions.
absl::StatusOr<std::vector<Stretch>> findStretches(Client& client, const rt::Options& options,
                                                   std::span<const Partition> partitions);

/// The same for just their ends.
absl::StatusOr<std::vector<int64_t>> findStops(Client& client, const rt::Options& options,
                                               std::span<const Partition> partitions);

using OffsetList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

/// The error of the whole request, or else of the first partition that has one.
rd_kafka_resp_err_t firstError(rd_kafka_resp_err_t whole, const rd_kafka_topic_partition_list_t* list);

/// The cause, with what the user can do about it.
std::string outOfRange(const Partition& partition, int64_t offset);

}  // namespace headrace::connectors::kafka
