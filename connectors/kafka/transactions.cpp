#include "connectors/kafka/transactions.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "connectors/kafka/receipts.h"
#include "connectors/position.h"

namespace headrace::connectors::kafka {
namespace {

constexpr size_t kMostHeldBytes = 32 << 20;
/// The most that a broker allows by default.
constexpr int64_t kDefaultTimeoutMillis = 900'000;

/// The rows of one checkpoint.
struct Batch {
  /// Of the producer, and of the topic that has its receipts.
  std::string transactionalId;
  std::string receipt;
  std::vector<std::string> rows;

  HEADRACE_STORED(transactionalId, receipt, rows)
};

std::string randomName() {
  return fmt::format("{:08x}{:08x}{:08x}", randomBits(), randomBits(), randomBits());
}

/// Any name fits a topic too.
std::string transactionalIdFor(const rt::TableSpec& table, const Continuity& continuity) {
  constexpr size_t kLongestPrefix = 150;
  const std::optional<std::string> prefix = textOption(table.options, "sink.transactional-id-prefix");
  std::string id = prefix.value_or("headrace").substr(0, kLongestPrefix) + '-' +
                   (continuity.mark.empty() ? randomName()
                    : prefix                ? continuity.name
                                            : continuity.mark);
  std::ranges::replace_if(id, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '_'; }, '-');
  return id;
}

class TransactionalProducer {
 public:
  /// This ends any transaction of an earlier process, and keeps that process from beginning another.
  absl::Status open(const rt::TableSpec& table, const std::string& id) {
    const int64_t timeout =
        integerOption(table.options, "properties.transaction.timeout.ms").value_or(kDefaultTimeoutMillis);
    const std::string forTransaction = std::to_string(timeout);
    const std::string forMessage = std::to_string(
        std::min(timeout, integerOption(table.options, "properties.delivery.timeout.ms").value_or(120'000)));
    const std::string forRequest = std::to_string(std::clamp<int64_t>(timeout - 100, 10, 60'000));
    absl::StatusOr<Producer> connected =
        connectProducer(table, {{"transactional.id", id.c_str()},
                                {"transaction.timeout.ms", forTransaction.c_str()},
                                {"delivery.timeout.ms", forMessage.c_str()},
                                {"socket.timeout.ms", forRequest.c_str()},
                                {"enable.idempotence", "true"}});
    if (!connected.ok()) return connected.status();
    producer_ = *std::move(connected);
    return check("set up transactions", rd_kafka_init_transactions(handle(), client().patience().count()));
  }

  ~TransactionalProducer() {
    // Readers would wait for it until it times out.
    constexpr int kMillisToAbort = 3'000;
    if (inTransaction_) check("", rd_kafka_abort_transaction(handle(), kMillisToAbort)).IgnoreError();
  }

  rt::Sink& sink() const { return *producer_.sink; }
  Client& client() const { return *producer_.client; }

  absl::Status begin() {
    inTransaction_ = true;
    return check("begin a transaction", rd_kafka_begin_transaction(handle()));
  }

  absl::Status commit() {
    absl::Status committed = check("commit a transaction", rd_kafka_commit_transaction(handle(), -1));
    HEADRACE_TRY(client().poll());  // a message that failed says more
    inTransaction_ = !committed.ok();
    return committed;
  }

  absl::Status commit(const Batch& batch) {
    HEADRACE_TRY(begin());
    for (const std::string& rows : batch.rows) HEADRACE_TRY(sink().write(rows));
    HEADRACE_TRY(sink().seal(false).status());
    HEADRACE_TRY(sendReceipt(client(), batch.transactionalId, batch.receipt));
    return commit();
  }

 private:
  rd_kafka_t* handle() const { return client().handle(); }

  absl::Status check(std::string_view action, rd_kafka_error_t* outcome) const {
    const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error(outcome);
    return error ? client().fault(fmt::format("cannot {}: {}", action, rd_kafka_error_string(outcome)))
                 : absl::OkStatus();
  }

  Producer producer_{};
  bool inTransaction_ = false;
};

/// For a job that ends and takes no checkpoints: all its rows are one transaction.
class AllOrNothingSink final : public rt::Sink {
 public:
  TransactionalProducer producer;

  const void* encoder() const override { return producer.sink().encoder(); }
  absl::Status write(std::string_view rows) override { return producer.sink().write(rows); }
  absl::Status flush() override { return producer.sink().flush(); }

  Sealed seal(bool last) override {
    struct Open final : rt::Transaction {
      explicit Open(TransactionalProducer& producer) : producer(producer) {}
      absl::Status commit() override { return producer.commit(); }

      TransactionalProducer& producer;
    };
    HEADRACE_TRY(producer.sink().seal(last).status());
    return std::make_unique<Open>(producer);
  }
};

/// Holds its rows until a checkpoint has them, and only then sends them.
class CheckpointedSink final : public rt::Sink {
 public:
  CheckpointedSink(const rt::Options& options, std::string id)
      : id_(std::move(id)),
        topics_(options),
        mostBytes_(integerOption(options, "properties.max.request.size")
                       .value_or(integerOption(options, "properties.message.max.bytes").value_or(1 << 20))) {}

  TransactionalProducer producer;

  const void* encoder() const override { return producer.sink().encoder(); }
  absl::Status write(std::string_view rows) override {
    for (const char* at = rows.data(); at != rows.end() && Message::at(at).size != 0;
         at = Message::at(at).end())
      HEADRACE_TRY(check(Message::at(at)));
    heldBytes_ += held_.emplace_back(rows).size();
    return absl::OkStatus();
  }
  absl::Status flush() override { return absl::OkStatus(); }
  bool isFull() const override { return heldBytes_ > kMostHeldBytes; }

  Sealed seal(bool /*last*/) override {
    struct Held final : rt::Transaction {
      Held(TransactionalProducer& producer, Batch batch) : producer(producer), batch(std::move(batch)) {}
      std::string describe() const override { return rt::encode(batch); }
      absl::Status commit() override { return producer.commit(batch); }

      TransactionalProducer& producer;
      Batch batch;
    };
    if (std::exchange(heldBytes_, 0) == 0) return nullptr;
    return std::make_unique<Held>(producer, Batch{id_, randomName(), std::exchange(held_, {})});
  }

 private:
  /// Once a checkpoint has a row, no edit of the job can take it back.
  absl::Status check(const Message& message) const {
    constexpr size_t kMostFraming = 100;
    const size_t bytes = message.size - sizeof message - message[Piece::Topic].size();
    if (bytes + kMostFraming > mostBytes_) {
      return producer.client().fault(
          fmt::format("a message of {} bytes is more than 'properties.max.request.size' allows", bytes));
    }
    return checkMetadata(producer.client(), &topics_, message);
  }

  std::string id_;
  const Topics topics_;
  size_t mostBytes_;
  std::vector<std::string> held_;
  size_t heldBytes_ = 0;
};

}  // namespace

OpenedSink openTransactionalSink(const rt::TableSpec& table, const Surroundings& around) {
  const std::string id = transactionalIdFor(table, around.continuity);
  if (!around.continuity.mark.empty()) {
    auto sink = std::make_unique<CheckpointedSink>(table.options, id);
    HEADRACE_TRY(sink->producer.open(table, id));
    HEADRACE_TRY(makeReceiptTopic(sink->producer.client(), id));
    return sink;
  }
  if (!around.jobEnds) {
    return faultAt("headrace",
                   fmt::format("table '{}': exactly-once delivery from input that never ends needs "
                               "checkpoints; set 'execution.checkpointing.dir'",
                               table.name));
  }
  auto sink = std::make_unique<AllOrNothingSink>();
  HEADRACE_TRY(sink->producer.open(table, id));
  HEADRACE_TRY(sink->producer.begin());
  return sink;
}

absl::Status commitPending(const rt::TableSpec& table, const Continuity& continuity) {
  if (continuity.pending.empty()) return absl::OkStatus();
  std::vector<Batch> batches;
  for (const std::string& pending : continuity.pending)
    HEADRACE_TRY(readStored(table, pending, batches.emplace_back()));
  TransactionalProducer producer;
  HEADRACE_TRY(producer.open(table, batches.front().transactionalId));
  const absl::StatusOr<std::string> receipt = lastReceipt(table, batches.front().transactionalId);
  if (!receipt.ok()) return receipt.status();
  const auto done = std::ranges::find(batches, *receipt, &Batch::receipt);
  for (auto batch = done == batches.end() ? batches.begin() : done + 1; batch != batches.end(); ++batch) {
    if (const absl::Status sent = producer.commit(*batch); !sent.ok())
      return {sent.code(), std::string(sent.message()) +
                               "\nThese rows are in the checkpoint, and each start tries again."};
  }
  return absl::OkStatus();
}

}  // namespace headrace::connectors::kafka
