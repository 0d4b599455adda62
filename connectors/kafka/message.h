#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>

#include "connectors/text/text_decoder.h"
#include "runtime/declare.h"
#include "runtime/exec/batch.h"
#include "runtime/values/collection.h"

namespace headrace::connectors::kafka {

enum class Piece : uint8_t { Value, Key, Topic, Headers };  // the first two as in TableSpec::parts

/// A message in a block or a sink's batch: this, and then its pieces. The headers are an encoded MAP.
struct [[gnu::packed]] Message {
  static constexpr int64_t kNoTimestamp = INT64_MIN;
  static constexpr int32_t kNoEpoch = -1;

  struct [[gnu::packed]] Range {
    uint32_t begin = 0;  // from the Message's own start; zero for a piece that is null
    uint32_t size = 0;
  };

  /// With its pieces. Zero in a message that a failed run has left unfinished.
  uint64_t size = 0;
  int64_t timestamp = kNoTimestamp;
  Range pieces[4];
  // Only for a message that was read.
  int64_t offset = 0;
  int32_t partition = 0;
  int32_t leaderEpoch = kNoEpoch;
  uint8_t timestampType = 0;  // an rd_kafka_timestamp_type_t

  static const Message& at(const char* address) { return *reinterpret_cast<const Message*>(address); }
  const char* start() const { return reinterpret_cast<const char*>(this); }
  const char* end() const { return start() + size; }
  /// Its data is null if the piece is.
  std::string_view operator[](Piece piece) const {
    const Range range = pieces[static_cast<size_t>(piece)];
    return range.begin == 0 ? std::string_view() : std::string_view(start() + range.begin, range.size);
  }
};

// Reading. In a block each piece is followed by kEndMark, and only the first message has its topic.

constexpr std::string_view kEndMark{"\n\0", 2};

/// Steps through a block's messages, and holds the formats' decoders for their values and keys.
class MessageDecoder final : public rt::Decoder {
 public:
  explicit MessageDecoder(const rt::TableSpec& table);

  void begin(const rt::Block& block) override;
  void end() override;

  std::unique_ptr<TextDecoder> parts[2];  // by Piece; the key's may be null
  const Message* current = nullptr;
  const char* next = nullptr;
  const char* stop = nullptr;
  std::string_view topic;
};

HEADRACE_INTRINSIC inline TextDecoder* partDecoder(MessageDecoder& messages, uint32_t part) {
  return messages.parts[part].get();
}

/// False at the end of the block, and after a fault.
HEADRACE_INTRINSIC inline bool nextMessage(MessageDecoder& messages) {
  if (messages.next == messages.stop || messages.parts[0]->outcome.fault) return false;
  messages.current = &Message::at(messages.next);
  messages.next = messages.current->end();
  return true;
}

HEADRACE_INTRINSIC inline bool isTombstone(const MessageDecoder& messages) {
  return (*messages.current)[Piece::Value].data() == nullptr;
}

/// Turns a part's decoder to the current message.
HEADRACE_INTRINSIC void beginPart(MessageDecoder& messages, uint32_t part);
HEADRACE_INTRINSIC inline bool hasFault(const TextDecoder& decoder) {
  return decoder.outcome.fault.has_value();
}

// Writing. The message under way starts where the batch's last row ends.

inline Message& messageUnderWay(rt::Batch& batch) {
  return *reinterpret_cast<Message*>(batch.bytes.data() +
                                     (batch.rows().empty() ? 0 : batch.rows().back().end));
}

HEADRACE_INTRINSIC inline void beginMessage(rt::Batch& batch) {
  const Message blank;
  batch.bytes.append({blank.start(), sizeof blank});
}

/// Takes in what has been written, up to `end`, into the room that rt::beginRow gave.
HEADRACE_INTRINSIC inline void endPiece(rt::Batch& batch, uint32_t piece, const char* end) {
  Message& message = messageUnderWay(batch);
  const char* begin = batch.bytes.data() + batch.bytes.size();
  message.pieces[piece] = {static_cast<uint32_t>(begin - message.start()),
                           static_cast<uint32_t>(end - begin)};
  batch.bytes.setEnd(end);
}

HEADRACE_INTRINSIC inline void endMessage(rt::Batch& batch, uint32_t position) {
  Message& message = messageUnderWay(batch);
  message.size = batch.bytes.data() + batch.bytes.size() - message.start();
  rt::endRow(batch, message.end(), position, 0);
}

inline bool addPiece(rt::Batch& batch, Piece piece, std::string_view bytes) {
  char* out = rt::beginRow(batch, bytes.size());
  endPiece(batch, static_cast<uint32_t>(piece), out + bytes.copy(out, bytes.size()));
  return true;
}

// Metadata columns. codegen/formats/metadata.h finds these by their names, and takes the types from them.

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka topic"), Effects::Volatile)
inline rt::String readTopic(const MessageDecoder& messages) {
  return {messages.topic.data(), messages.topic.size()};
}

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka partition"), Effects::Volatile)
inline int32_t readPartition(const MessageDecoder& messages) { return messages.current->partition; }

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka offset"), Effects::Volatile)
inline int64_t readOffset(const MessageDecoder& messages) { return messages.current->offset; }

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka leader-epoch"), Effects::Volatile)
inline std::optional<int32_t> readLeaderEpoch(const MessageDecoder& messages) {
  const int32_t epoch = messages.current->leaderEpoch;
  return epoch == Message::kNoEpoch ? std::nullopt : std::optional(epoch);
}

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka timestamp"), Effects::Volatile)
inline rt::Instant readTimestamp(const MessageDecoder& messages) {
  return {messages.current->timestamp, 0, 3};
}

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka timestamp-type"), Effects::Volatile)
rt::String readTimestampType(const MessageDecoder& messages);

HEADRACE_SCALAR(rt::Names("$READ_METADATA kafka headers"), Effects::Volatile)
rt::Map readHeaders(rt::Context& context, const TypeInfo& type, const MessageDecoder& messages);

HEADRACE_SCALAR(rt::Names("$WRITE_METADATA kafka topic"), Effects::Volatile)
inline bool writeTopic(rt::Batch& batch, rt::String topic) {
  return addPiece(batch, Piece::Topic, topic.view());
}

HEADRACE_SCALAR(rt::Names("$WRITE_METADATA kafka headers"), Effects::Volatile)
inline bool writeHeaders(rt::Batch& batch, rt::Map headers) {
  return addPiece(batch, Piece::Headers, headers.view());
}

HEADRACE_SCALAR(rt::Names("$WRITE_METADATA kafka timestamp"), Effects::Volatile)
inline bool writeTimestamp(rt::Batch& batch, rt::Instant timestamp) {
  messageUnderWay(batch).timestamp = timestamp.millis;
  return true;
}

}  // namespace headrace::connectors::kafka
