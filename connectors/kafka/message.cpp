#include "connectors/kafka/message.h"

#include <utility>

#include "connectors/connector.h"
#include "runtime/values/collection_builder.h"

namespace headrace::connectors::kafka {
namespace {

void keepEarlier(std::optional<rt::RecordFault>& kept, std::optional<rt::RecordFault>& other) {
  if (other && (!kept || other->offset < kept->offset)) kept = std::move(other);
}

}  // namespace

MessageDecoder::MessageDecoder(const rt::TableSpec& table) {
  for (size_t part = 0; part < table.parts.size(); ++part) {
    const rt::TableSpec& own = table.parts[part].table;
    parts[part].reset(static_cast<TextDecoder*>(formatOf(own).makeDecoder(own).release()));
  }
}

void MessageDecoder::begin(const rt::Block& block) {
  next = block.bytes.data();
  stop = next + block.bytes.size();
  if (next != stop) topic = Message::at(next)[Piece::Topic];
  for (const auto& part : parts) {
    if (part) part->begin(block);
  }
}

void MessageDecoder::end() {
  for (const auto& part : parts) {
    if (!part) continue;
    Outcome own = std::exchange(part->outcome, {});
    outcome.ignored += own.ignored;
    keepEarlier(outcome.fault, own.fault);
    keepEarlier(outcome.firstIgnored, own.firstIgnored);
    keepEarlier(outcome.remark, own.remark);
  }
}

void beginPart(MessageDecoder& messages, uint32_t part) {
  const std::string_view text = (*messages.current)[static_cast<Piece>(part)];
  const bool isNull = text.data() == nullptr;
  messages.parts[part]->beginMessage(
      {isNull ? messages.current->start() : text.data(), isNull ? 0 : text.size() + 1});
}

rt::String readTimestampType(const MessageDecoder& messages) {
  static constexpr char kNames[][16 + rt::kSlack] = {"NoTimestampType", "CreateTime", "LogAppendTime"};
  const char* name = kNames[messages.current->timestampType];
  return {name, std::strlen(name)};
}

rt::Map readHeaders(rt::Context& context, const TypeInfo& type, const MessageDecoder& messages) {
  const std::string_view entries = (*messages.current)[Piece::Headers];
  const char* data = entries.empty() ? messages.current->start() : entries.data();
  return rt::withUniqueKeys(context.arena, rt::Map{{data, entries.size(), &type}});
}

}  // namespace headrace::connectors::kafka
