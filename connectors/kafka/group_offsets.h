#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "connectors/kafka/client.h"

namespace headrace::connectors::kafka {

/// How far a job has come in each split, and the telling of that to the table's consumer group, if it has
/// one.
class GroupOffsets {
 public:
  struct Position {
    Partition partition;
    int64_t next;
  };

  GroupOffsets(Client& client, const rt::Options& options);

  /// Splits are numbered as they are added. A negative offset is not committed.
  void add(const Partition& partition, int64_t next);
  void advance(uint32_t split, int64_t next);
  Partition partitionOf(uint32_t split) const;

  /// By split.
  std::vector<Position> positions() const;

  /// Commits the offsets as they are now. Only the `last` commit is waited for, and can fail: any other is
  /// made good by the next.
  std::unique_ptr<rt::Transaction> acknowledge(bool last);

 private:
  absl::Status commit(const std::vector<Position>& positions, bool last);
  void send(const std::vector<Position>& positions);
  static void hearAnswer(rd_kafka_t* handle, rd_kafka_resp_err_t error, rd_kafka_topic_partition_list_t* list,
                         void* self);
  std::string action() const { return "commit offsets to group '" + group_ + "'"; }

  Client& client_;
  std::string group_;  // empty if nothing is committed
  Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> answers_;
  bool unanswered_ = false;
  rd_kafka_resp_err_t answer_ = RD_KAFKA_RESP_ERR_NO_ERROR;

  mutable std::mutex mutex_;
  std::vector<Position> positions_;
};

}  // namespace headrace::connectors::kafka
