#include <utility>

#include "connectors/connector.h"

namespace headrace::connectors {
namespace {

// The rows of a VALUES list are in the generated code. One block makes that code run once.
class ValuesSource final : public rt::Source {
 public:
  explicit ValuesSource(bool claimed) : claimed_(claimed) {}

  std::string position() const override { return claimed_ ? "read" : ""; }
  bool bounded() const override { return true; }
  std::optional<uint64_t> size() const override { return 0; }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds /*patience*/) override {
    if (std::exchange(claimed_, true)) return Poll::Ended;
    block.reset({.extent = 1, .last = true});
    return Poll::Ready;
  }
  absl::Status load(rt::Block& /*block*/) const override { return absl::OkStatus(); }

  std::unique_ptr<rt::Decoder> makeDecoder() const override { return std::make_unique<NoDecoder>(); }
  std::string locate(const rt::Block& /*block*/, size_t /*offset*/) const override { return "VALUES"; }

 private:
  bool claimed_;
};

OpenedSource open(const rt::TableSpec& /*table*/, const Surroundings& around) {
  return std::make_unique<ValuesSource>(around.continuity.position == "read");
}

}  // namespace

constinit const Connector kValuesConnector{.name = "values", .openSource = open};

}  // namespace headrace::connectors
