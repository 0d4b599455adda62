#include "codegen/timers.h"

#include <utility>

#include "derived/intrinsics.h"
#include "ir/nodes/rules.h"

namespace headrace::codegen {

Timers::Timers(StageBuilder& stage, const ir::Node& node) : stage_(stage), node_(node) {
  const std::optional<ir::Clock> clock = ir::clockOf(node);
  HEADRACE_CHECK(clock.has_value());
  clock_ = *clock;
  stage.spec().clock =
      clock_ == ir::Clock::Event ? rt::StageSpec::Clock::Event : rt::StageSpec::Clock::Processing;
}

Int64 Timers::watermark() const { return runtime::frameWatermark(stage_.b, stage_.frame); }

Int64 Timers::timeOf(const Datums& columns, std::optional<int> column) const {
  return clock_ == ir::Clock::Event ? millisOf(columns[*column])
                                    : runtime::timeOfRow(stage_.b, stage_.context);
}

void Timers::set(Int64 time, const KeyedTable::Entry& entry, int side) const {
  runtime::setTimer(stage_.b, stage_.frame, time, entry.hash, entry.offset, stage_.b.int32(side));
}

void Timers::onFire(std::function<void(const Timer&)> body) const {
  stage_.whenTimersFire([&stage = stage_, body = std::move(body)] {
    Builder& b = stage.b;
    const Int64 time = runtime::dueTime(b, stage.frame);
    const Int32 position = runtime::duePosition(b, stage.frame);
    const auto fire = [&](Int64 index) {
      const Int64 hash = runtime::dueHash(b, stage.frame, index);
      const Int32 side = runtime::dueSide(b, stage.frame, index),
                  offset = runtime::dueEntry(b, stage.frame, index);
      const Ptr group = runtime::keyGroupFor(b, stage.frame, hash, side);
      body({time, {group, hash, offset, runtime::writeEntry(b, group, offset), b.boolean(false)}, side});
    };
    stage.forEachRow(runtime::dueCount(b, stage.frame), fire, [&](Int64 /*index*/) { return position; });
  });
}

void Timers::countLate(Int64 deadline, rt::LateRows::Effect effect) const {
  Builder& b = stage_.b;
  runtime::countLateRow(b, stage_.frame, b.int32(stage_.errorSite(node_.location)),
                        b.int32(static_cast<int32_t>(effect)), deadline);
}

void Timers::countIfLate(Int64 deadline, rt::LateRows::Effect effect) const {
  stage_.b.ifThen(hasPassed(deadline), [&] { countLate(deadline, effect); }, Builder::Odds::Rare);
}

void Timers::unlessLate(Int64 deadline, Builder::Body body) const {
  stage_.b.block([&](const Exit& dropped) {
    const auto drop = [&] {
      dropLate(deadline);
      dropped.now();
    };
    stage_.b.ifThen(hasPassed(deadline), drop, Builder::Odds::Rare);
    body();
  });
}

void Timers::holdBack(int64_t millis) const { stage_.spec().holdsBack = millis; }

void Alarm::ringBy(Int64 time, const KeyedTable::Entry& entry, int side) const {
  Builder& b = *time.builder;
  b.ifThen((!isSet(entry.data)) | (time < time_.load(entry.data)), [&] {
    b.store(b.boolean(true), entry.data + armed_);
    time_.store(entry.data, time);
    pending_.add(entry.data, b.int64(1));
    timers_.set(time, entry, side);
  });
}

Bool Alarm::rings(const Timer& timer) const {
  Builder& b = *timer.time.builder;
  const Ptr entry = timer.entry.data;
  pending_.add(entry, b.int64(-1));
  const Bool armed = isSet(entry), rung = armed & equal(time_.load(entry), timer.time);
  b.store(armed & !rung, entry + armed_);
  return rung;
}

}  // namespace headrace::codegen
