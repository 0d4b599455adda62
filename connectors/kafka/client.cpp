#include "connectors/kafka/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <thread>

#include "base/check.h"
#include "base/io.h"
#include "base/suggest.h"
#include "connectors/console.h"
#include "connectors/kafka/properties.h"

namespace headrace::connectors::kafka {
namespace {

using std::chrono::milliseconds;
using Metadata = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;

constexpr milliseconds kPatienceAtFirst{5'000};
constexpr milliseconds kPatienceOnceConnected{30'000};
constexpr milliseconds kPatienceForNewTopic{3'000};
constexpr milliseconds kFirstAttempt{250};
constexpr milliseconds kBetweenAttempts{25};

rd_kafka_resp_err_t fetchMetadata(rd_kafka_t* handle, bool allTopics, rd_kafka_topic_t* topic, int wait,
                                  Metadata& metadata) {
  const rd_kafka_metadata_t* answer = nullptr;
  const rd_kafka_resp_err_t error = rd_kafka_metadata(handle, allTopics, topic, &answer, wait);
  metadata.reset(answer);
  return error;
}

void showLog(const rd_kafka_t* /*handle*/, int /*level*/, const char* facility, const char* text) {
  writeLines(Console::Error, fmt::format("librdkafka: {}: {}\n", facility, text)).IgnoreError();
}

}  // namespace

std::string Partition::toString() const { return fmt::format("topic '{}', partition {}", topic, number); }

std::string_view describe(rd_kafka_resp_err_t error) {
  // This is how a group answers a commit from outside.
  if (error == RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID) return "other consumers are active in it";
  const std::string_view text = rd_kafka_err2str(error);
  return text.starts_with("Broker: ") || text.starts_with("Local: ") ? text.substr(text.find(' ') + 1) : text;
}

bool mayPass(rd_kafka_resp_err_t error) {
  constexpr rd_kafka_resp_err_t kPassing[] = {RD_KAFKA_RESP_ERR__TRANSPORT,
                                              RD_KAFKA_RESP_ERR__TIMED_OUT,
                                              RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE,
                                              RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN,
                                              RD_KAFKA_RESP_ERR__WAIT_COORD,
                                              RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION,
                                              RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC,
                                              RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART,
                                              RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
                                              RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION,
                                              RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT,
                                              RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION,
                                              RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS,
                                              RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE,
                                              RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
                                              RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE,
                                              RD_KAFKA_RESP_ERR_FENCED_LEADER_EPOCH,
                                              RD_KAFKA_RESP_ERR_UNKNOWN_LEADER_EPOCH,
                                              RD_KAFKA_RESP_ERR_UNSTABLE_OFFSET_COMMIT};
  return std::ranges::count(kPassing, error) != 0;
}

absl::StatusOr<std::unique_ptr<Client>> Client::connect(const rt::TableSpec& table, Role role,
                                                        const std::vector<Setting>& fixed) {
  std::unique_ptr<Client> client(new Client(table));
  absl::StatusOr<Configuration> configuration = configure(table.options, role);
  if (!configuration.ok()) return client->fault(std::string(configuration.status().message()));
  rd_kafka_conf_t* settings = configuration->get();
  for (const auto [name, value] : fixed) rd_kafka_conf_set(settings, name, value, nullptr, 0);
  rd_kafka_conf_set_opaque(settings, client.get());
  rd_kafka_conf_set_error_cb(settings, hearError);
  rd_kafka_conf_set_log_cb(settings, table.options.contains("properties.debug") ? showLog : nullptr);
  if (role == Role::Sink) rd_kafka_conf_set_dr_msg_cb(settings, hearDelivery);

  char cause[512];
  client->handle_ = rd_kafka_new(role == Role::Source ? RD_KAFKA_CONSUMER : RD_KAFKA_PRODUCER, settings,
                                 cause, sizeof cause);
  if (client->handle_ == nullptr) return client->fault(cause);
  std::ignore = configuration->release();  // the handle has taken it

  const std::optional<int64_t> chosen = integerOption(table.options, "properties.default.api.timeout.ms");
  client->patience_ = milliseconds(chosen.value_or(kPatienceAtFirst.count()));
  Metadata brokers;
  HEADRACE_TRY(
      client->ask(fmt::format("reach Kafka at {}", table.options.at("properties.bootstrap.servers")),
                  [&](int wait) { return fetchMetadata(client->handle_, false, nullptr, wait, brokers); }));
  HEADRACE_TRY(client->poll());
  client->lastTrouble_.clear();
  client->connected_ = true;
  client->patience_ = milliseconds(chosen.value_or(kPatienceOnceConnected.count()));
  return client;
}

Client::~Client() {
  for (const auto& [name, topic] : topics_) rd_kafka_topic_destroy(topic);
  if (handle_ != nullptr) rd_kafka_destroy_flags(handle_, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

rd_kafka_topic_t* Client::topic(const std::string& name) {
  const std::lock_guard lock(mutex_);
  rd_kafka_topic_t*& topic = topics_[name];
  if (topic == nullptr) topic = rd_kafka_topic_new(handle_, name.c_str(), nullptr);
  HEADRACE_CHECK(topic != nullptr);
  return topic;
}

absl::StatusOr<int32_t> Client::countPartitions(const std::string& name) {
  const bool mayBeCreated = rd_kafka_type(handle_) == RD_KAFKA_PRODUCER;
  const Clock::time_point createdBy = Clock::now() + std::min(kPatienceForNewTopic, patience_ / 2);
  Metadata metadata;
  HEADRACE_TRY(ask(fmt::format("look up topic '{}'", name), [&](int wait) {
    const rd_kafka_resp_err_t error = fetchMetadata(handle_, false, topic(name), wait, metadata);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return error;
    if (metadata->topic_cnt == 0) return RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
    const bool missing = metadata->topics->err == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    return missing && (!mayBeCreated || Clock::now() > createdBy) ? error : metadata->topics->err;
  }));
  if (metadata->topics->err == RD_KAFKA_RESP_ERR_NO_ERROR) return metadata->topics->partition_cnt;
  std::vector<std::string> others;
  for (const auto& [other, count] : listTopics().value_or(std::map<std::string, int32_t>()))
    others.push_back(other);
  return fault(fmt::format("topic '{}' does not exist{}{}", name,
                           mayBeCreated ? ", and the broker does not create it" : "",
                           didYouMean(name, others)));
}

absl::StatusOr<std::map<std::string, int32_t>> Client::listTopics() {
  Metadata metadata;
  HEADRACE_TRY(ask("list the topics",
                   [&](int wait) { return fetchMetadata(handle_, true, nullptr, wait, metadata); }));
  std::map<std::string, int32_t> counts;
  for (const rd_kafka_metadata_topic& topic : std::span(metadata->topics, metadata->topic_cnt))
    counts[topic.topic] = topic.partition_cnt;
  for (const char* own : {"__consumer_offsets", "__transaction_state", "__share_group_state"})
    counts.erase(own);
  return counts;
}

absl::StatusOr<std::string> Client::topicId(const std::string& name) {
  std::string id;
  HEADRACE_TRY(ask(fmt::format("look up topic '{}'", name), [&](int wait) {
    const char* names[] = {name.c_str()};
    const Owned<rd_kafka_TopicCollection_t, rd_kafka_TopicCollection_destroy> topics(
        rd_kafka_TopicCollection_of_topic_names(names, 1));
    Answer answer;
    const rd_kafka_resp_err_t error = administer(
        [&](rd_kafka_queue_t* answers) { rd_kafka_DescribeTopics(handle_, topics.get(), nullptr, answers); },
        wait, answer);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return error;
    size_t count = 0;
    const rd_kafka_TopicDescription_t* topic =
        *rd_kafka_DescribeTopics_result_topics(rd_kafka_event_DescribeTopics_result(answer.get()), &count);
    if (const rd_kafka_error_t* refusal = rd_kafka_TopicDescription_error(topic))
      return rd_kafka_error_code(refusal);
    id = rd_kafka_Uuid_base64str(rd_kafka_TopicDescription_topic_id(topic));
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  }));
  return id;
}

rd_kafka_resp_err_t Client::administer(absl::FunctionRef<void(rd_kafka_queue_t*)> send, int wait,
                                       Answer& answer) {
  const Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> answers(rd_kafka_queue_new(handle_));
  send(answers.get());
  answer.reset(rd_kafka_queue_poll(answers.get(), wait));
  return answer ? rd_kafka_event_error(answer.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT;
}

absl::Status Client::ask(std::string_view action, absl::FunctionRef<rd_kafka_resp_err_t(int)> request) {
  const Clock::time_point deadline = Clock::now() + patience_;
  const auto left = [&] { return std::chrono::ceil<milliseconds>(deadline - Clock::now()); };
  // Short attempts come first, so that a refused login is heard at once.
  for (milliseconds wait = kFirstAttempt;;) {
    const Clock::time_point began = Clock::now();
    const rd_kafka_resp_err_t error = request(std::clamp(left(), kBetweenAttempts, wait).count());
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return absl::OkStatus();
    if (Clock::now() - began >= wait) wait *= 2;
    HEADRACE_TRY(poll());
    if (!mayPass(error) || left() <= milliseconds::zero() || givenUp_) {
      const std::lock_guard lock(mutex_);
      return fault(fmt::format("cannot {}: {}", action,
                               mayPass(error) && !lastTrouble_.empty() ? lastTrouble_ : describe(error)));
    }
    std::this_thread::sleep_for(kBetweenAttempts);
  }
}

absl::Status Client::poll(milliseconds wait) {
  rd_kafka_poll(handle_, wait.count());
  const std::lock_guard lock(mutex_);
  return failure_;
}

void Client::hearError(rd_kafka_t* handle, int error, const char* reason, void* self) {
  Client& client = *static_cast<Client*>(self);
  // It follows the error that says why, and also comes when a broker closes an idle connection.
  if (error == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) return;
  {
    const std::lock_guard lock(client.mutex_);
    client.lastTrouble_ = reason;
    char cause[512];
    if (error == RD_KAFKA_RESP_ERR__FATAL && rd_kafka_fatal_error(handle, cause, sizeof cause) != 0)
      return client.failure_.Update(client.fault(cause));
    // Later on these also come from a broker that is restarting.
    if (!client.connected_ && error == RD_KAFKA_RESP_ERR__AUTHENTICATION)
      client.failure_.Update(client.fault(fmt::format("Kafka refused the login: {}", reason)));
    if (!client.connected_ && error == RD_KAFKA_RESP_ERR__SSL)
      client.failure_.Update(client.fault(fmt::format("cannot set up TLS: {}", reason)));
  }
  if (client.connected_) client.note(fmt::format("{}; trying again", reason));
}

void Client::hearDelivery(rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* self) {
  if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  Client& client = *static_cast<Client*>(self);
  const std::lock_guard lock(client.mutex_);
  if (!client.failure_.ok()) return;
  const bool explained = message->err == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT && !client.lastTrouble_.empty();
  client.failure_ =
      client.fault(fmt::format("cannot write to topic '{}': {}{}", rd_kafka_topic_name(message->rkt),
                               describe(message->err), explained ? "; " + client.lastTrouble_ : ""));
}

absl::Status Client::fault(std::string_view cause) const {
  return faultAt("headrace", fmt::format("table '{}': {}", table_.name, cause));
}

void Client::note(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (Clock::now() < quietUntil_) return;
  quietUntil_ = Clock::now() + std::chrono::minutes(1);
  writeNote("headrace", fmt::format("table '{}': {}", table_.name, text));
}

}  // namespace headrace::connectors::kafka
