#include "connectors/kafka/receipts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/io.h"

namespace headrace::connectors::kafka {
namespace {

constexpr std::string_view kKey = "last";

std::string topicOf(const std::string& transactionalId) { return transactionalId + "-receipts"; }

rd_kafka_resp_err_t createTopic(Client& client, const std::string& name, int wait) {
  const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> topic(
      rd_kafka_NewTopic_new(name.c_str(), 1, /*replication_factor=*/-1, nullptr, 0));
  rd_kafka_NewTopic_set_config(topic.get(), "cleanup.policy", "compact");
  rd_kafka_NewTopic_t* topics[] = {topic.get()};
  Client::Answer answer;
  const auto send = [&](rd_kafka_queue_t* answers) {
    rd_kafka_CreateTopics(client.handle(), topics, 1, nullptr, answers);
  };
  if (const rd_kafka_resp_err_t error = client.administer(send, wait, answer)) return error;
  size_t count = 0;
  const rd_kafka_resp_err_t error = rd_kafka_topic_result_error(
      *rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(answer.get()), &count));
  return error == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS ? RD_KAFKA_RESP_ERR_NO_ERROR : error;
}

/// Sets `receipt` to the last one from `start` up to `end`, if there is any.
absl::Status readReceipts(Client& client, const std::string& name, int64_t start, int64_t end,
                          std::string& receipt) {
  rd_kafka_topic_t* topic = client.topic(name);
  const bool started = rd_kafka_consume_start(topic, 0, start) == 0;
  const absl::Status status = client.ask(fmt::format("read topic '{}'", name), [&](int wait) {
    if (!started) return rd_kafka_last_error();
    for (;;) {
      const Owned<rd_kafka_message_t, rd_kafka_message_destroy> message(rd_kafka_consume(topic, 0, wait));
      if (!message) return RD_KAFKA_RESP_ERR__TIMED_OUT;
      // A reader of committed messages sees an end before any transaction that is still being decided.
      if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
        if (message->offset >= end) return RD_KAFKA_RESP_ERR_NO_ERROR;
      } else if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        return message->err;
      } else {
        receipt.assign(static_cast<const char*>(message->payload), message->len);
      }
    }
  });
  rd_kafka_consume_stop(topic, 0);
  return status;
}

}  // namespace

absl::Status makeReceiptTopic(Client& producer, const std::string& transactionalId) {
  const std::string name = topicOf(transactionalId);
  // Asking for the one topic could have the broker create it, with a retention that ends.
  const absl::StatusOr<std::map<std::string, int32_t>> topics = producer.listTopics();
  if (!topics.ok() || topics->contains(name)) return topics.status();
  return producer.ask(fmt::format("create the compacted topic '{}', which exactly-once delivery needs", name),
                      [&](int wait) { return createTopic(producer, name, wait); });
}

absl::Status sendReceipt(Client& producer, const std::string& transactionalId, const std::string& receipt) {
  const std::string name = topicOf(transactionalId);
  if (rd_kafka_produce(producer.topic(name), 0, RD_KAFKA_MSG_F_COPY, const_cast<char*>(receipt.data()),
                       receipt.size(), kKey.data(), kKey.size(), nullptr) == 0) {
    return absl::OkStatus();
  }
  return producer.fault(fmt::format("cannot write to topic '{}': {}", name, describe(rd_kafka_last_error())));
}

absl::StatusOr<std::string> lastReceipt(const rt::TableSpec& table, const std::string& transactionalId) {
  const std::string name = topicOf(transactionalId);
  const auto connect = [&](const char* isolation) {
    return Client::connect(table, Role::Source,
                           {{"isolation.level", isolation},
                            {"enable.partition.eof", "true"},
                            {"enable.auto.commit", "false"},
                            {"auto.commit.enable", "false"},
                            {"auto.offset.reset", "earliest"},
                            {"allow.auto.create.topics", "false"},
                            {"fetch.wait.max.ms", "5"}});
  };
  const absl::StatusOr<std::unique_ptr<Client>> all = connect("read_uncommitted"),
                                                committed = connect("read_committed");
  HEADRACE_TRY(all.status());
  HEADRACE_TRY(committed.status());
  HEADRACE_TRY((*all)->countPartitions(name).status());
  int64_t begin = 0, end = 0;
  HEADRACE_TRY((*all)->ask(fmt::format("read topic '{}'", name), [&](int wait) {
    return rd_kafka_query_watermark_offsets((*all)->handle(), name.c_str(), 0, &begin, &end, wait);
  }));
  std::string receipt;
  for (int64_t start = end, reach = 64; receipt.empty() && start > begin; reach *= 64) {
    start = std::max(end - reach, begin);
    HEADRACE_TRY(readReceipts(**committed, name, start, end, receipt));
  }
  return receipt;
}

}  // namespace headrace::connectors::kafka
