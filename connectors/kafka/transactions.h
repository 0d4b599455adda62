#pragma once

#include <memory>
#include <vector>

#include "connectors/connector.h"
#include "connectors/kafka/client.h"
#include "connectors/kafka/message.h"
#include "connectors/kafka/topics.h"

// 'sink.delivery-guarantee' = 'exactly-once'. docs/checkpoints.md explains the protocol.
namespace headrace::connectors::kafka {

/// A sink that sends its rows as they come, and its client.
struct Producer {
  std::unique_ptr<rt::Sink> sink;
  Client* client;
};
absl::StatusOr<Producer> connectProducer(const rt::TableSpec& table, std::vector<Client::Setting> fixed);
/// Without `topics`, the message's topic is known to be right.
absl::Status checkMetadata(const Client& client, const Topics* topics, const Message& message);

OpenedSink openTransactionalSink(const rt::TableSpec& table, const Surroundings& around);
/// Commits what a checkpoint left pending, unless that has been done.
absl::Status commitPending(const rt::TableSpec& table, const Continuity& continuity);

}  // namespace headrace::connectors::kafka
