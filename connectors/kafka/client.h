#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>
#include <librdkafka/rdkafka.h>

#include <atomic>
#include <chrono>
#include <compare>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "connectors/registry.h"

namespace headrace::connectors::kafka {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* owned) const { Destroy(owned); }
};
template <class T, auto Destroy>
using Owned = std::unique_ptr<T, Destroyer<Destroy>>;

struct Partition {
  std::string topic;
  int32_t number;

  auto operator<=>(const Partition&) const = default;
  /// "topic 'orders', partition 2"
  std::string toString() const;
};

/// A consumer or a producer that has reached its cluster. Any thread may use it.
class Client {
 public:
  struct Setting {
    const char* name;
    const char* value;
  };

  /// `fixed` wins over the table's properties. The table outlives the client.
  static absl::StatusOr<std::unique_ptr<Client>> connect(const rt::TableSpec& table, Role role,
                                                         const std::vector<Setting>& fixed);
  ~Client();

  rd_kafka_t* handle() const { return handle_; }
  /// Lasts as long as the client.
  rd_kafka_topic_t* topic(const std::string& name);
  /// The partitions of a topic, which a producer waits for the broker to create.
  absl::StatusOr<int32_t> countPartitions(const std::string& name);
  /// The same for every topic that the user may see, but for Kafka's own.
  absl::StatusOr<std::map<std::string, int32_t>> listTopics();

  /// What tells a topic from an earlier one of its name. Before Kafka 2.8 all have the same.
  absl::StatusOr<std::string> topicId(const std::string& name);

  /// Repeats a request, which is told how many milliseconds to wait, until it succeeds, is refused or has
  /// taken too long. `action` completes "cannot ...".
  absl::Status ask(std::string_view action, absl::FunctionRef<rd_kafka_resp_err_t(int)> request);
  using Answer = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
  /// For `ask`: one request of the admin API.
  rd_kafka_resp_err_t administer(absl::FunctionRef<void(rd_kafka_queue_t*)> send, int wait, Answer& answer);
  /// Ends any `ask` soon.
  void giveUp() { givenUp_ = true; }
  std::chrono::milliseconds patience() const { return patience_; }

  /// Hears what librdkafka has to report, waiting that long for something. Gives the first failure so far.
  absl::Status poll(std::chrono::milliseconds wait = {});

  /// A whole report that names the table.
  absl::Status fault(std::string_view cause) const;
  /// Tells the user of trouble that may pass, at most once a minute.
  void note(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  explicit Client(const rt::TableSpec& table) : table_(table) {}
  static void hearError(rd_kafka_t* handle, int error, const char* reason, void* self);
  static void hearDelivery(rd_kafka_t* handle, const rd_kafka_message_t* message, void* self);

  const rt::TableSpec& table_;
  rd_kafka_t* handle_ = nullptr;
  std::chrono::milliseconds patience_{};
  std::atomic<bool> givenUp_ = false;
  bool connected_ = false;

  std::mutex mutex_;
  std::map<std::string, rd_kafka_topic_t*> topics_;
  std::string lastTrouble_;
  absl::Status failure_;
  Clock::time_point quietUntil_;
};

/// librdkafka's words for an error, without their "Broker: " or "Local: ".
std::string_view describe(rd_kafka_resp_err_t error);
/// Whether the same request may well succeed later.
bool mayPass(rd_kafka_resp_err_t error);

}  // namespace headrace::connectors::kafka
