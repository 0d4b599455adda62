#include <cmath>
#include <random>
#include <thread>

#include "base/check.h"
#include "connectors/connector.h"
#include "connectors/datagen/recipe.h"
#include "connectors/position.h"

namespace headrace::connectors {
namespace {

using enum OptionSpec::Kind;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr OptionSpec kOptions[] = {
    {"rows-per-second", Integer, "The pace; 10000 by default."},
    {"number-of-rows", Integer, "Rows in all; no limit by default."},
    {"fields.#.kind", Choice, "How the values are made; at random by default.", "random|sequence"},
    {"fields.#.min", Number, "The least random number."},
    {"fields.#.max", Number, "The greatest random number."},
    {"fields.#.start", Integer, "The first value of a sequence."},
    {"fields.#.end", Integer, "The last value of a sequence."},
    {"fields.#.length", Integer, "The length of a random string or collection."},
    {"fields.#.var-len", Boolean, "Choose each string's length at random, up to that."},
    {"fields.#.null-rate", Number, "The share of NULLs, from 0 to 1."},
    {"fields.#.max-past", Duration, "How long before now a timestamp may be."},
};

// Rows are handed over this often, or one by one if they are rarer than that.
constexpr Seconds kTick(0.005);
// After a stall, no more than this is caught up on.
constexpr Seconds kLongestBacklog(1);

struct Position {
  uint64_t seed = uint64_t{randomBits()} << 32 | randomBits();
  uint64_t nextRow = 0;

  HEADRACE_STORED(seed, nextRow)
};

class DatagenSource final : public rt::Source {
 public:
  DatagenSource(Recipe recipe, size_t blockBytes, Position position)
      : recipe_(std::move(recipe)),
        rowsPerBlock_(std::max<uint64_t>(blockBytes / recipe_.bytesPerRow, 1)),
        seed_(position.seed),
        nextRow_(std::min<uint64_t>(position.nextRow, recipe_.rows.value_or(INT64_MAX))) {
    std::mt19937_64 seeds(seed_);
    for (Rule& rule : recipe_.rules) rule.seed = seeds();
  }

  std::string position() const override { return rt::encode(Position{seed_, nextRow_}); }

  bool bounded() const override { return recipe_.rows.has_value(); }
  std::optional<uint64_t> size() const override {
    if (!recipe_.rows) return std::nullopt;
    return std::min(*recipe_.rows, INT64_MAX / recipe_.bytesPerRow) * recipe_.bytesPerRow;
  }

  absl::StatusOr<Poll> claim(rt::Block& block, std::chrono::milliseconds patience) override {
    const uint64_t left = recipe_.rows.value_or(INT64_MAX) - nextRow_;
    if (left == 0) return Poll::Ended;
    const uint64_t rows = awaitRows(std::min(left, rowsPerBlock_), patience);
    if (rows == 0) return Poll::NothingYet;
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    block.reset({.offset = nextRow_,
                 .extent = rows,
                 .claimedAt = std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
                 .last = rows == left});
    nextRow_ += rows;
    return Poll::Ready;
  }
  absl::Status load(rt::Block& /*block*/) const override { return absl::OkStatus(); }

  std::unique_ptr<rt::Decoder> makeDecoder() const override {
    return std::make_unique<DatagenDecoder>(recipe_.rules);
  }
  std::string locate(const rt::Block& /*block*/, size_t /*offset*/) const override { return "datagen"; }

 private:
  // Takes up to `most` of the rows that are due, once there are enough for a tick. None if that takes too
  // long.
  uint64_t awaitRows(uint64_t most, Seconds patience) {
    const auto rate = static_cast<double>(recipe_.rowsPerSecond);
    const double wanted = std::clamp(std::floor(rate * kTick.count()), 1.0, static_cast<double>(most));
    const auto accrue = [&] {
      const Clock::time_point now = Clock::now();
      due_ = accruedAt_
                 ? std::min(due_ + Seconds(now - *accruedAt_).count() * rate, rate * kLongestBacklog.count())
                 : wanted;
      accruedAt_ = now;
    };
    accrue();
    if (due_ < wanted) {
      std::this_thread::sleep_for(std::min(Seconds((wanted - due_) / rate), patience));
      accrue();
    }
    if (due_ < wanted) return 0;
    const double taken = std::min(std::floor(due_), static_cast<double>(most));
    due_ -= taken;
    return static_cast<uint64_t>(taken);
  }

  Recipe recipe_;
  uint64_t rowsPerBlock_;
  uint64_t seed_;
  uint64_t nextRow_;
  double due_ = 0;
  std::optional<Clock::time_point> accruedAt_;
};

std::optional<OptionFault> check(const rt::TableSpec& table, Role /*role*/, Placeholders placeholders) {
  Recipe recipe;
  return placeholders == Placeholders::Filled ? readRecipe(table, recipe) : std::nullopt;
}

OpenedSource open(const rt::TableSpec& table, const Surroundings& around) {
  Recipe recipe;
  HEADRACE_CHECK(!readRecipe(table, recipe));
  Position position;
  HEADRACE_TRY(readPosition(table, around.continuity, position));
  return std::make_unique<DatagenSource>(std::move(recipe), around.blockBytes, position);
}

}  // namespace

constinit const Connector kDatagenConnector{
    .name = "datagen", .options = kOptions, .check = check, .openSource = open};

}  // namespace headrace::connectors
