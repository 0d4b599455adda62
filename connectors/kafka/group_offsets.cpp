#include "connectors/kafka/group_offsets.h"

#include <fmt/core.h>

#include "connectors/kafka/offsets.h"

namespace headrace::connectors::kafka {

GroupOffsets::GroupOffsets(Client& client, const rt::Options& options)
    : client_(client), answers_(rd_kafka_queue_new(client.handle())) {
  if (booleanOption(options, "properties.commit.offsets.on.checkpoint", true))
    group_ = textOption(options, "properties.group.id").value_or("");
}

void GroupOffsets::add(const Partition& partition, int64_t next) {
  const std::lock_guard lock(mutex_);
  positions_.push_back({partition, next});
}

void GroupOffsets::advance(uint32_t split, int64_t next) {
  const std::lock_guard lock(mutex_);
  positions_[split].next = next;
}

Partition GroupOffsets::partitionOf(uint32_t split) const {
  const std::lock_guard lock(mutex_);
  return positions_[split].partition;
}

std::vector<GroupOffsets::Position> GroupOffsets::positions() const {
  const std::lock_guard lock(mutex_);
  return positions_;
}

std::unique_ptr<rt::Transaction> GroupOffsets::acknowledge(bool last) {
  struct Acknowledgement final : rt::Transaction {
    Acknowledgement(GroupOffsets& group, bool last)
        : group(group), positions(group.positions()), last(last) {}
    absl::Status commit() override { return group.commit(positions, last); }

    GroupOffsets& group;
    std::vector<Position> positions;
    bool last;
  };
  return group_.empty() ? nullptr : std::make_unique<Acknowledgement>(*this, last);
}

absl::Status GroupOffsets::commit(const std::vector<Position>& positions, bool last) {
  // One commit is under way at a time, so that an older one that is tried again cannot undo a newer one.
  const auto await = [&](int wait) {
    if (unanswered_) rd_kafka_queue_poll_callback(answers_.get(), wait);
    return !unanswered_;
  };
  if (!last) {
    if (!await(0)) return absl::OkStatus();
    if (answer_ != RD_KAFKA_RESP_ERR_NO_ERROR)
      client_.note(fmt::format("cannot {}: {}", action(), describe(answer_)));
    send(positions);
    return absl::OkStatus();
  }
  bool sent = false;
  return client_.ask(action(), [&](int wait) {
    if (!sent && await(wait)) send(positions), sent = true;
    if (!sent || !await(wait)) return RD_KAFKA_RESP_ERR__TIMED_OUT;
    sent = false;
    return answer_;
  });
}

void GroupOffsets::send(const std::vector<Position>& positions) {
  const OffsetList list(rd_kafka_topic_partition_list_new(0));
  for (const auto& [partition, next] : positions) {
    if (next >= 0)
      rd_kafka_topic_partition_list_add(list.get(), partition.topic.c_str(), partition.number)->offset = next;
  }
  answer_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  if (list->cnt == 0) return;
  answer_ = rd_kafka_commit_queue(client_.handle(), list.get(), answers_.get(), hearAnswer, this);
  unanswered_ = answer_ == RD_KAFKA_RESP_ERR_NO_ERROR;
}

void GroupOffsets::hearAnswer(rd_kafka_t* /*handle*/, rd_kafka_resp_err_t error,
                              rd_kafka_topic_partition_list_t* list, void* self) {
  auto& offsets = *static_cast<GroupOffsets*>(self);
  offsets.answer_ = firstError(error, list);
  offsets.unanswered_ = false;
}

}  // namespace headrace::connectors::kafka
