// A block holds messages of one partition. Its offset is the first one's, and its extent is the offset to go
// on from after it.
#include <fmt/core.h>

#include <deque>
#include <future>

#include "base/io.h"
#include "connectors/kafka/group_offsets.h"
#include "connectors/kafka/kafka.h"
#include "connectors/kafka/message.h"
#include "connectors/kafka/offsets.h"
#include "connectors/kafka/topics.h"
#include "connectors/position.h"
#include "runtime/doorbell.h"
#include "runtime/values/collection_builder.h"
#include "runtime/values/unicode.h"

namespace headrace::connectors::kafka {
namespace {

using Clock = std::chrono::steady_clock;
using Partitions = std::vector<Partition>;

constexpr std::chrono::minutes kDiscoveryInterval{5};
// With nothing but offsets to go by, a job's size is a guess.
constexpr uint64_t kTypicalMessageBytes = 100;

struct Position {
  struct Split {
    std::string topic;
    int32_t partition = 0;
    int64_t next = 0;
    int64_t stop = 0;

    HEADRACE_STORED(topic, partition, next, stop)
  };

  /// The options that chose where to start, and where to stop.
  rt::Options startedBy;
  rt::Options boundedBy;
  std::vector<Split> splits;
  std::map<std::string, std::string> topicIds;

  HEADRACE_STORED(startedBy, boundedBy, splits, topicIds)
};

Position withoutSplits(const rt::Options& options) {
  Position position;
  for (const auto& option : options) {
    if (option.first.starts_with("scan.startup.")) position.startedBy.insert(option);
    if (option.first.starts_with("scan.bounded.")) position.boundedBy.insert(option);
  }
  return position;
}

/// In order.
absl::StatusOr<Partitions> findPartitions(Client& client, const Topics& topics) {
  absl::StatusOr<std::map<std::string, int32_t>> counts = std::map<std::string, int32_t>();
  if (topics.listed().empty()) counts = client.listTopics();
  if (!counts.ok()) return counts.status();
  for (const std::string& topic : topics.listed()) {
    const absl::StatusOr<int32_t> count = client.countPartitions(topic);
    if (!count.ok()) return count.status();
    counts->emplace(topic, *count);
  }
  Partitions partitions;
  for (const auto& [topic, count] : *counts) {
    if (!topics.include(topic)) continue;
    for (int32_t number = 0; number < count; ++number) partitions.push_back({topic, number});
  }
  return partitions;
}

// As a MAP's entries, but with any repeated key still there.
std::string_view encodeHeaders(const rd_kafka_message_t& message, rt::Arena& arena) {
  rd_kafka_headers_t* headers = nullptr;
  if (rd_kafka_message_headers(&message, &headers) != RD_KAFKA_RESP_ERR_NO_ERROR) return {};
  arena.trim();
  rt::ListBuilder entries(arena);
  const char* name = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  for (size_t index = 0; rd_kafka_header_get_all(headers, index, &name, &value, &size) == 0; ++index) {
    const rt::String copy = arena.copy(name);
    entries.add(rt::repairUtf8(arena, {copy.data, copy.size}));
    value == nullptr ? entries.addNull() : entries.add(rt::Bytes{static_cast<const char*>(value), size});
  }
  return entries.finish().view();
}

class KafkaSource final : public rt::Source {
 public:
  KafkaSource(const rt::TableSpec& table, std::unique_ptr<Client> client, size_t blockBytes)
      : table_(table),
        topics_(table.options),
        bounded_(isBounded(table.options)),
        wantsHeaders_(std::ranges::count(table.metadata, "headers") != 0),
        blockBytes_(blockBytes),
        discoveryInterval_(durationOption(table.options, "scan.topic-partition-discovery.interval")
                               .value_or(kDiscoveryInterval)),
        client_(std::move(client)),
        queue_(rd_kafka_queue_new(client_->handle())),
        group_(*client_, table.options) {}

  ~KafkaSource() override {
    client_->giveUp();
    if (discovery_.valid()) discovery_.wait();
    rd_kafka_queue_cb_event_enable(queue_.get(), nullptr, nullptr);
    for (const auto& [key, split] : splits_) {
      if (split.fetching) rd_kafka_consume_stop(key.first, key.second);
    }
  }

  absl::Status open(const Continuity& continuity) {
    const absl::StatusOr<Partitions> partitions = findPartitions(*client_, topics_);
    if (!partitions.ok()) return partitions.status();
    if (partitions->empty()) {
      const std::string none = fmt::format("no topic matches '{}'", table_.options.at("topic-pattern"));
      if (!discovers()) return client_->fault(none);
      client_->note(none + " yet");
    }
    const Position chosen = withoutSplits(table_.options);
    Position position;
    HEADRACE_TRY(readPosition(table_, continuity, position));
    if (!continuity.mark.empty() || continuity.position)
      HEADRACE_TRY(checkTopics(*partitions, continuity, position));
    if (continuity.position && (!continuity.unstarted || position.startedBy == chosen.startedBy))
      return resume(position, *partitions, position.boundedBy == chosen.boundedBy);
    const absl::StatusOr<std::vector<Stretch>> stretches =
        findStretches(*client_, table_.options, *partitions);
    if (!stretches.ok()) return stretches.status();
    for (size_t index = 0; index < partitions->size(); ++index)
      HEADRACE_TRY(addSplit((*partitions)[index], (*stretches)[index]));
    return absl::OkStatus();
  }

  std::string position() const override {
    Position position = withoutSplits(table_.options);
    position.topicIds = topicIds_;
    position.splits.resize(splits_.size());
    for (const auto passed = group_.positions(); const auto& [key, split] : splits_) {
      const auto& [partition, next] = passed[split.number];
      position.splits[split.number] = {partition.topic, partition.number, std::max(next, split.start),
                                       split.stop};
    }
    return rt::encode(position);
  }

  bool bounded() const override { return bounded_; }
  std::optional<uint64_t> size() const override {
    return bounded_ ? std::optional(messages_ * (sizeof(Message) + kTypicalMessageBytes)) : std::nullopt;
  }

  bool ringWhenReady(const std::shared_ptr<rt::Doorbell>& bell) override {
    bell_ = bell;
    rd_kafka_queue_cb_event_enable(
        queue_.get(), [](rd_kafka_t*, void* own) { static_cast<rt::Doorbell*>(own)->ring(); }, bell.get());
    return true;
  }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds patience) override {
    if (ready_.empty()) {
      if (bounded_ && unfinished_ == 0) return Poll::Ended;
      HEADRACE_TRY(client_->poll());
      HEADRACE_TRY(discover());
      rd_kafka_consume_callback_queue(
          queue_.get(), patience.count(),
          [](rd_kafka_message_t* message, void* self) { static_cast<KafkaSource*>(self)->hear(*message); },
          this);
      for (; !finished_.empty(); finished_.pop_back()) stopFetching(*finished_.back());
      HEADRACE_TRY(failure_);
      if (ready_.empty()) return Poll::NothingYet;
    }
    Gathered& next = ready_.front();
    next.split->filling = nullptr;
    std::swap(block, next.block);
    spare_.push_back(std::move(next.block));
    ready_.pop_front();
    return Poll::Ready;
  }

  absl::Status load(rt::Block& /*block*/) const override { return absl::OkStatus(); }
  std::unique_ptr<rt::Decoder> makeDecoder() const override {
    return std::make_unique<MessageDecoder>(table_);
  }

  std::string locate(const rt::Block& block, size_t offset) const override {
    const char* place = block.bytes.data() + std::min(offset, block.bytes.size() - 1);
    const Message* message = &Message::at(block.bytes.data());
    while (message->end() <= place) message = &Message::at(message->end());
    const char* key = (*message)[Piece::Key].data();
    return fmt::format("{}, offset {}{}", group_.partitionOf(block.split).toString(),
                       int64_t{message->offset}, key != nullptr && place >= key ? ", key" : "");
  }

  std::span<const uint32_t> splits() const override { return toRead_; }
  std::string splitName(uint32_t split) const override { return group_.partitionOf(split).toString(); }

  void passed(const rt::Block& block) override { group_.advance(block.split, block.extent); }
  std::unique_ptr<rt::Transaction> acknowledge(bool last) override { return group_.acknowledge(last); }

 private:
  using SplitKey = std::pair<rd_kafka_topic_t*, int32_t>;

  struct Split {
    SplitKey key;
    uint32_t number;
    int64_t start;
    int64_t stop;
    bool fetching = false;
    bool finished = false;
    rt::Block* filling = nullptr;  // in ready_
  };

  struct Gathered {
    Split* split;
    rt::Block block;
  };

  bool discovers() const { return !bounded_ && discoveryInterval_.count() != 0; }

  absl::Status checkTopics(const Partitions& partitions, const Continuity& continuity, Position& position) {
    for (const auto& [topic, number] : partitions) {
      if (number != 0) continue;
      const absl::StatusOr<std::string> id = client_->topicId(topic);
      if (!id.ok()) return id.status();
      if (position.topicIds.try_emplace(topic, topicIds_[topic] = *id).first->second == *id) continue;
      if (!continuity.mayStartOver) {
        return client_->fault(
            fmt::format("topic '{}' has been made anew since the checkpoint\nTo read it from its "
                        "start, set 'execution.state-recovery.ignore-unclaimed-state' = 'true'.",
                        topic));
      }
      std::erase_if(position.splits, [&](const Position::Split& split) { return split.topic == topic; });
    }
    return absl::OkStatus();
  }

  absl::Status resume(const Position& position, const Partitions& partitions, bool keepsStops) {
    const absl::StatusOr<std::vector<int64_t>> stops =
        keepsStops ? std::vector<int64_t>(partitions.size(), bounded_ ? 0 : Stretch::kEndless)
                   : findStops(*client_, table_.options, partitions);
    if (!stops.ok()) return stops.status();
    for (const auto& [topic, number, next, stop] : position.splits) {
      const Partition partition{topic, number};
      const auto found = std::ranges::lower_bound(partitions, partition);
      const bool exists = found != partitions.end() && *found == partition;
      if (!exists && topics_.include(topic) && !topics_.listed().empty())
        return client_->fault(fmt::format("the checkpoint has read {}, which is gone", partition.toString()));
      HEADRACE_TRY(addSplit(partition, {next, !exists      ? next
                                              : keepsStops ? stop
                                                           : (*stops)[found - partitions.begin()]}));
    }
    // Those that have come since are read whole, as they would have been.
    for (size_t index = 0; index < partitions.size(); ++index) {
      if ((*stops)[index] > 0)
        HEADRACE_TRY(addSplit(partitions[index], {RD_KAFKA_OFFSET_BEGINNING, (*stops)[index]}));
    }
    return absl::OkStatus();
  }

  absl::Status addSplit(const Partition& partition, Stretch stretch) {
    const SplitKey key{client_->topic(partition.topic), partition.number};
    const auto [entry, isNew] =
        splits_.emplace(key, Split{key, static_cast<uint32_t>(splits_.size()), stretch.start, stretch.stop});
    if (!isNew) return absl::OkStatus();
    group_.add(partition, stretch.start <= stretch.stop ? stretch.start : RD_KAFKA_OFFSET_INVALID);
    if (stretch.start >= stretch.stop) return absl::OkStatus();
    if (rd_kafka_consume_start_queue(key.first, key.second, stretch.start, queue_.get()) != 0)
      return client_->fault(
          fmt::format("cannot read {}: {}", partition.toString(), describe(rd_kafka_last_error())));
    entry->second.fetching = true;
    toRead_.push_back(entry->second.number);
    ++unfinished_;
    if (bounded_) messages_ += stretch.stop - std::max<int64_t>(stretch.start, 0);
    return absl::OkStatus();
  }

  static void stopFetching(Split& split) {
    rd_kafka_consume_stop(split.key.first, split.key.second);
    split.fetching = false;
  }

  // The question is asked on a thread of its own, since a broker answers it only after a waiting fetch.
  absl::Status discover() {
    if (!discovers()) return absl::OkStatus();
    if (!discovery_.valid()) {
      if (Clock::now() - discovered_ >= discoveryInterval_)
        discovery_ = std::async(std::launch::async, findPartitions, std::ref(*client_), std::cref(topics_));
      return absl::OkStatus();
    }
    if (discovery_.wait_for(Clock::duration::zero()) != std::future_status::ready) return absl::OkStatus();
    discovered_ = Clock::now();
    // What keeps this from being answered also keeps the fetches from it, which say so.
    for (const Partition& partition : discovery_.get().value_or(Partitions()))
      HEADRACE_TRY(addSplit(partition, {RD_KAFKA_OFFSET_BEGINNING}));
    return absl::OkStatus();
  }

  void hear(const rd_kafka_message_t& message) {
    const SplitKey key{message.rkt, message.partition};
    if (heard_ == nullptr || heard_->key != key) [[unlikely]] {
      const auto found = splits_.find(key);
      if (found == splits_.end()) return client_->note(rd_kafka_message_errstr(&message));
      heard_ = &found->second;
    }
    Split& split = *heard_;
    if (split.finished) return;
    // Compaction and transactions leave gaps, so the last offset before the stop may never come.
    if (message.err == RD_KAFKA_RESP_ERR_NO_ERROR) [[likely]] {
      if (message.offset < split.stop) gather(split, message);
      if (message.offset >= split.stop - 1) finish(split);
    } else if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      if (message.offset >= split.stop) finish(split);
    } else {
      hearError(group_.partitionOf(split.number), message);
    }
  }

  void hearError(const Partition& partition, const rd_kafka_message_t& message) {
    const std::string cause =
        message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET
            ? outOfRange(partition, message.offset)
            : fmt::format("cannot read {}: {}", partition.toString(), rd_kafka_message_errstr(&message));
    mayPass(message.err) ? client_->note(cause + "; trying again") : failure_.Update(client_->fault(cause));
  }

  rt::Block& blockFor(Split& split, int64_t offset) {
    if (split.filling != nullptr && split.filling->bytes.size() < blockBytes_) return *split.filling;
    if (spare_.empty()) spare_.emplace_back();
    split.filling = &ready_.emplace_back(&split, std::move(spare_.back())).block;
    spare_.pop_back();
    split.filling->reset({.split = split.number, .offset = static_cast<uint64_t>(offset)});
    return *split.filling;
  }

  void gather(Split& split, const rd_kafka_message_t& message) {
    rt::Block& block = blockFor(split, message.offset);
    block.extent = message.offset + 1;
    const std::string_view pieces[] = {
        {static_cast<const char*>(message.payload), message.len},
        table_.parts.size() > 1 ? std::string_view(static_cast<const char*>(message.key), message.key_len)
                                : std::string_view(),
        block.bytes.size() == 0 ? rd_kafka_topic_name(message.rkt) : std::string_view(),
        wantsHeaders_ ? encodeHeaders(message, arena_) : std::string_view()};
    size_t most = sizeof(Message);
    for (const std::string_view piece : pieces) most += piece.size() + kEndMark.size();

    char* const start = block.bytes.reserve(most);
    char* out = start + sizeof(Message);
    rd_kafka_timestamp_type_t timestampType{};
    Message& own = *new (start) Message{.timestamp = rd_kafka_message_timestamp(&message, &timestampType),
                                        .offset = message.offset,
                                        .partition = message.partition,
                                        .leaderEpoch = rd_kafka_message_leader_epoch(&message),
                                        .timestampType = static_cast<uint8_t>(timestampType)};
    for (const Piece name : {Piece::Topic, Piece::Headers, Piece::Value, Piece::Key}) {
      const std::string_view piece = pieces[static_cast<size_t>(name)];
      if (piece.data() == nullptr) continue;
      own.pieces[static_cast<size_t>(name)] = {static_cast<uint32_t>(out - start),
                                               static_cast<uint32_t>(piece.size())};
      out += piece.copy(out, piece.size());
      out += kEndMark.copy(out, kEndMark.size());
    }
    own.size = out - start;
    block.bytes.setEnd(out);
  }

  void finish(Split& split) {
    rt::Block& block = blockFor(split, split.stop);
    block.extent = split.stop;
    block.last = split.finished = true;
    finished_.push_back(&split);
    --unfinished_;
  }

  const rt::TableSpec& table_;
  const Topics topics_;
  const bool bounded_;
  const bool wantsHeaders_;
  const size_t blockBytes_;
  const std::chrono::milliseconds discoveryInterval_;
  std::shared_ptr<rt::Doorbell> bell_;
  const std::unique_ptr<Client> client_;
  const Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> queue_;
  GroupOffsets group_;

  std::map<std::string, std::string> topicIds_;
  std::map<SplitKey, Split> splits_;
  std::vector<uint32_t> toRead_;
  Split* heard_ = nullptr;
  std::vector<Split*> finished_;  // and still fetching
  size_t unfinished_ = 0;
  uint64_t messages_ = 0;
  std::deque<Gathered> ready_;
  std::vector<rt::Block> spare_;
  rt::Arena arena_;
  absl::Status failure_;
  std::future<absl::StatusOr<Partitions>> discovery_;
  Clock::time_point discovered_ = Clock::now();
};

}  // namespace

OpenedSource openConsumer(const rt::TableSpec& table, const Surroundings& around) {
  absl::StatusOr<std::unique_ptr<Client>> client =
      Client::connect(table, Role::Source,
                      {{"enable.auto.commit", "false"},
                       {"auto.commit.enable", "false"},
                       {"enable.auto.offset.store", "false"},
                       {"allow.auto.create.topics", "false"},
                       {"enable.partition.eof", isBounded(table.options) ? "true" : "false"}});
  if (!client.ok()) return client.status();
  auto source = std::make_unique<KafkaSource>(table, *std::move(client), around.blockBytes);
  HEADRACE_TRY(source->open(around.continuity));
  return source;
}

}  // namespace headrace::connectors::kafka
