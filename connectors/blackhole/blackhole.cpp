#include "connectors/connector.h"

namespace headrace::connectors {
namespace {

// Generated code consumes the values itself, so no bytes arrive here.
class BlackholeSink final : public rt::Sink {
 public:
  const void* encoder() const override { return nullptr; }
  absl::Status write(std::string_view /*rows*/) override { return absl::OkStatus(); }
  absl::Status flush() override { return absl::OkStatus(); }
  Sealed seal(bool /*last*/) override { return nullptr; }
};

OpenedSink open(const rt::TableSpec& /*table*/, const Surroundings& /*around*/) {
  return std::make_unique<BlackholeSink>();
}

}  // namespace

constinit const Connector kBlackholeConnector{.name = "blackhole", .acceptsUpdates = true, .openSink = open};

}  // namespace headrace::connectors
