// Messages are sent as they come. Sealing waits until the brokers have acknowledged them all.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/io.h"
#include "connectors/kafka/client.h"
#include "connectors/kafka/kafka.h"
#include "connectors/kafka/message.h"
#include "connectors/kafka/topics.h"
#include "connectors/kafka/transactions.h"

namespace headrace::connectors::kafka {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{100};
constexpr std::chrono::milliseconds kWaitForRoom{1};

using Headers = Owned<rd_kafka_headers_t, rd_kafka_headers_destroy>;

// As in Flink, an entry whose key is NULL is left out.
Headers headersOf(std::string_view entries) {
  if (entries.empty()) return nullptr;
  Headers headers(rd_kafka_headers_new(list::count(entries) / 2));
  for (size_t item = 0; item < list::count(entries); item += 2) {
    const std::optional<std::string_view> name = list::item(entries, item);
    const std::string_view value = list::item(entries, item + 1).value_or(std::string_view());
    if (name) rd_kafka_header_add(headers.get(), name->data(), name->size(), value.data(), value.size());
  }
  return headers;
}

rd_kafka_message_t keyAndValue(const Message& message) {
  const std::string_view key = message[Piece::Key], value = message[Piece::Value];
  return {.payload = const_cast<char*>(value.data()),
          .len = value.size(),
          .key = const_cast<char*>(key.data()),
          .key_len = key.size()};
}

class KafkaSink final : public rt::Sink {
 public:
  KafkaSink(const rt::TableSpec& table, std::unique_ptr<Client> client)
      : topics_(table.options),
        hasMetadata_(!table.metadata.empty()),
        partition_(optionIs(table.options, "sink.partitioner", "fixed") ? 0 : RD_KAFKA_PARTITION_UA),
        client_(std::move(client)) {
    for (size_t part = 0; part < table.parts.size(); ++part) {
      dialects_[part] = formatOf(table.parts[part].table).makeEncoder(table.parts[part].table);
      encoders_[part] = dialects_[part].get();
    }
  }

  ~KafkaSink() override {
    rd_kafka_purge(client_->handle(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
    client_->poll().IgnoreError();
  }

  absl::Status open() {
    if (topics_.listed().size() != 1) return absl::OkStatus();
    HEADRACE_TRY(turnTo(topics_.listed().front()));
    only_ = current_;
    return absl::OkStatus();
  }

  /// An array, by Piece.
  const void* encoder() const override { return encoders_.data(); }

  absl::Status write(std::string_view rows) override {
    plain_.clear();
    for (const char* at = rows.data(); at != rows.end() && Message::at(at).size != 0;
         at = Message::at(at).end()) {
      const Message& message = Message::at(at);
      if (hasMetadata_) {
        HEADRACE_TRY(sendWithMetadata(message));
      } else {
        plain_.push_back(keyAndValue(message));
      }
    }
    if (!plain_.empty()) HEADRACE_TRY(sendPlain());
    return client_->poll();
  }

  absl::Status flush() override { return client_->poll(); }

  Sealed seal(bool /*last*/) override {
    while (rd_kafka_flush(client_->handle(), kBetweenLooks.count()) == RD_KAFKA_RESP_ERR__TIMED_OUT)
      HEADRACE_TRY(client_->poll());
    HEADRACE_TRY(client_->poll());
    return nullptr;
  }

 private:
  absl::Status turnTo(std::string_view name) {
    if (name.data() == nullptr) return current_ = only_, absl::OkStatus();
    auto known = known_.find(name);
    if (known == known_.end()) {
      const std::string topic(name);
      HEADRACE_TRY(client_->countPartitions(topic).status());
      known = known_.emplace(topic, client_->topic(topic)).first;
    }
    current_ = known->second;
    return absl::OkStatus();
  }

  // Many at once cost less, but can have no timestamp or headers.
  absl::Status sendPlain() {
    std::span<rd_kafka_message_t> left = plain_;
    return sendWhenThereIsRoom([&]() -> const rd_kafka_message_t* {
      rd_kafka_produce_batch(only_, partition_, RD_KAFKA_MSG_F_COPY, left.data(), left.size());
      left = {std::ranges::find_if(left, &rd_kafka_message_t::err), left.end()};
      return left.empty() ? nullptr : left.data();
    });
  }

  absl::Status sendWithMetadata(const Message& message) {
    const bool isKnown = message[Piece::Topic].data() != nullptr && known_.contains(message[Piece::Topic]);
    HEADRACE_TRY(checkMetadata(*client_, isKnown ? nullptr : &topics_, message));
    HEADRACE_TRY(turnTo(message[Piece::Topic]));
    const bool timed = message.timestamp != Message::kNoTimestamp;
    rd_kafka_message_t own = keyAndValue(message);
    Headers headers = headersOf(message[Piece::Headers]);
    return sendWhenThereIsRoom([&]() -> const rd_kafka_message_t* {
      own.err = rd_kafka_producev(
          client_->handle(), RD_KAFKA_V_RKT(current_), RD_KAFKA_V_PARTITION(partition_),
          RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY), RD_KAFKA_V_KEY(own.key, own.key_len),
          RD_KAFKA_V_VALUE(own.payload, own.len), RD_KAFKA_V_TIMESTAMP(timed ? message.timestamp : 0),
          RD_KAFKA_V_HEADERS(headers.get()), RD_KAFKA_V_END);
      if (own.err != RD_KAFKA_RESP_ERR_NO_ERROR) return &own;
      std::ignore = headers.release();  // the message has taken them
      return nullptr;
    });
  }

  // `send` gives the first message that was refused, and goes on from it when it is called again.
  absl::Status sendWhenThereIsRoom(absl::FunctionRef<const rd_kafka_message_t*()> send) {
    const rd_kafka_message_t* nextInEmptyQueue = nullptr;
    while (const rd_kafka_message_t* refused = send()) {
      HEADRACE_TRY(client_->poll(kWaitForRoom));
      if (refused->err != RD_KAFKA_RESP_ERR__QUEUE_FULL || refused == nextInEmptyQueue)
        return refusal(refused->err, refused->key_len + refused->len);
      nextInEmptyQueue = rd_kafka_outq_len(client_->handle()) == 0 ? refused : nullptr;
    }
    return absl::OkStatus();
  }

  absl::Status refusal(rd_kafka_resp_err_t error, size_t bytes) const {
    const char* limit = error == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ? "max.request.size"
                        : error == RD_KAFKA_RESP_ERR__QUEUE_FULL      ? "buffer.memory"
                                                                      : nullptr;
    return client_->fault(fmt::format(
        "cannot write to topic '{}': {}", rd_kafka_topic_name(current_),
        limit != nullptr
            ? fmt::format("a message of {} bytes is more than 'properties.{}' allows", bytes, limit)
            : std::string(describe(error))));
  }

  const Topics topics_;
  const bool hasMetadata_;
  const int32_t partition_;
  const std::unique_ptr<Client> client_;
  std::array<std::shared_ptr<const void>, 2> dialects_;
  std::array<const void*, 2> encoders_{};
  std::map<std::string, rd_kafka_topic_t*, std::less<>> known_;
  std::vector<rd_kafka_message_t> plain_;
  rd_kafka_topic_t* only_ = nullptr;
  rd_kafka_topic_t* current_ = nullptr;
};

}  // namespace

absl::Status checkMetadata(const Client& client, const Topics* topics, const Message& message) {
  const std::string_view topic = message[Piece::Topic];
  if (topics != nullptr && topic.data() == nullptr && topics->listed().size() != 1)
    return client.fault("a row's 'topic' is NULL");
  if (topics != nullptr && topic.data() != nullptr && !topics->include(topic))
    return client.fault(
        fmt::format("a row's topic, {}, is not one of the table's", rt::quoteForMessage(topic)));
  // Kafka has no negative timestamps, and librdkafka would take zero for "now".
  if (message.timestamp != Message::kNoTimestamp && message.timestamp <= 0)
    return client.fault("a message's timestamp must be after 1970-01-01 00:00:00 UTC");
  return absl::OkStatus();
}

absl::StatusOr<Producer> connectProducer(const rt::TableSpec& table, std::vector<Client::Setting> fixed) {
  fixed.push_back({"delivery.report.only.error", "true"});
  absl::StatusOr<std::unique_ptr<Client>> client = Client::connect(table, Role::Sink, fixed);
  if (!client.ok()) return client.status();
  Client* own = client->get();
  auto sink = std::make_unique<KafkaSink>(table, *std::move(client));
  HEADRACE_TRY(sink->open());
  return Producer{std::move(sink), own};
}

OpenedSink openProducer(const rt::TableSpec& table, const Surroundings& around) {
  HEADRACE_TRY(commitPending(table, around.continuity));
  if (optionIs(table.options, "sink.delivery-guarantee", "exactly-once") ||
      optionIs(table.options, "sink.semantic", "exactly-once")) {
    return openTransactionalSink(table, around);
  }
  absl::StatusOr<Producer> producer = connectProducer(table, {});
  if (!producer.ok()) return producer.status();
  return std::move(producer->sink);
}

}  // namespace headrace::connectors::kafka
