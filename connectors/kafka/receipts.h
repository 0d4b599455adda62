#pragma once

#include <string>

#include "connectors/kafka/client.h"

// Each transaction also writes a receipt, to a compacted topic that belongs to its transactional id. Unlike a
// group's offsets, the last one never expires.
namespace headrace::connectors::kafka {

/// Unless it is there.
absl::Status makeReceiptTopic(Client& producer, const std::string& transactionalId);
absl::Status sendReceipt(Client& producer, const std::string& transactionalId, const std::string& receipt);
/// Of the last transaction that was committed, or empty. The id's earlier producers must have been fenced.
absl::StatusOr<std::string> lastReceipt(const rt::TableSpec& table, const std::string& transactionalId);

}  // namespace headrace::connectors::kafka
