// The accumulators of a fixed size.
#include <utility>

#include "codegen/call.h"
#include "codegen/operators/accumulator.h"
#include "derived/intrinsics.h"
#include "runtime/state/term_log.h"

namespace headrace::codegen {
namespace {

Datum apply(StageBuilder& stage, std::string_view name, const Datum& left, const Datum& right,
            const ir::Type& result, const ir::Location& location) {
  std::optional<Datum> value = callOverload(stage, name, {left, right}, result, location);
  if (!value) ir::notSupportedYet(location, "this aggregate of " + left.type.withNullable(true).toString());
  return *std::move(value);
}

class Count final : public Accumulator {
 public:
  Count(const Setting& setting, Layout& layout) : Accumulator(setting), count_(layout) {}

  void add(Ptr /*group*/, Ptr entry, const Datum& /*argument*/, Int64 weight) const override {
    count_.add(entry, weight);
  }
  Datum value(Ptr /*group*/, Ptr entry) const override {
    return Datum::of(TypeKind::BigInt, count_.load(entry));
  }
  void merge(Ptr /*group*/, Ptr into, Ptr from) const override { count_.add(into, count_.load(from)); }
  void subtract(Ptr /*group*/, Ptr into, Ptr from) const override {
    count_.add(into, count_.load(from) * -1);
  }

 private:
  StoredCount count_;
};

class Sum final : public Accumulator {
 public:
  Sum(const Setting& setting, Layout& layout)
      : Accumulator(setting), retracts_(setting.retracts), terms_(layout), sum_(layout, type_.notNull()) {}

  void add(Ptr group, Ptr entry, const Datum& argument, Int64 weight) const override {
    if (described_.kind == Kind::SumOfTerms) {
      combine(group, entry, "$ADD_TERMS", argument);
      terms_.add(entry, *argument.parts.front().size);
      return;
    }
    b_.ifElse(
        weight < 0, [&] { combine(group, entry, "-", argument); },
        [&] { combine(group, entry, "+", argument); });
    terms_.store(entry, retracts_ ? terms_.load(entry) + weight : weight);
  }
  Datum value(Ptr group, Ptr entry) const override {
    return sum_.load(group, entry).nullIf(b_, equal(terms_.load(entry), 0));
  }
  void merge(Ptr group, Ptr into, Ptr from) const override {
    combine(group, into, "+", sum_.load(group, from));
    terms_.add(into, terms_.load(from));
  }
  void subtract(Ptr group, Ptr into, Ptr from) const override {
    combine(group, into, "-", sum_.load(group, from));
    terms_.add(into, terms_.load(from) * -1);
  }

 private:
  void combine(Ptr group, Ptr entry, std::string_view operation, const Datum& operand) const {
    const Datum sum = sum_.load(group, entry);
    sum_.store(group, entry, apply(stage_, operation, sum, operand, sum.type, described_.location));
  }

  bool retracts_;
  StoredCount terms_;  // zero when there are none
  StoredValue sum_;
};

// See rt::TermLog.
class Terms final : public Accumulator {
 public:
  Terms(const Setting& setting, Layout& layout)
      : Accumulator(setting),
        isRun_(setting.hasOneGroup),
        list_(layout.add(isRun_ ? sizeof(rt::TermRun) : sizeof(rt::TermList))) {}

  void add(Ptr /*group*/, Ptr entry, const Datum& argument, Int64 /*weight*/) const override {
    const Ptr log = runtime::frameTerms(b_, stage_.frame);
    const Int64 bits(b_.bitsOf(argument.parts.front().value));
    isRun_ ? runtime::appendTerm(b_, log, entry + list_, bits)
           : runtime::logTerm(b_, log, entry + list_, bits);
  }
  Datum value(Ptr /*group*/, Ptr entry) const override {
    if (isRun_)
      return Datum::text(runtime::runTerms(b_, entry + list_), runtime::runTermBytes(b_, entry + list_));
    return Datum::text(runtime::loggedTerms(b_, runtime::frameTerms(b_, stage_.frame), entry + list_),
                       runtime::loggedTermBytes(b_, entry + list_));
  }
  // Only a Partial has one, and it is a SumOfTerms that merges them.
  void merge(Ptr /*group*/, Ptr /*into*/, Ptr /*from*/) const override { HEADRACE_CHECK(false); }

 private:
  bool isRun_;
  int64_t list_;
};

// The least, greatest, first or last value of insert-only input.
class Best final : public Accumulator {
 public:
  Best(const Setting& setting, Layout& layout)
      : Accumulator(setting), filled_(layout.add(1)), best_(layout, setting.argument) {}

  void add(Ptr group, Ptr entry, const Datum& argument, Int64 /*weight*/) const override {
    const Datum best = best_.load(group, entry);
    const Bool better = (!b_.load<Bool>(entry + filled_)) | beats(argument, best);
    if (best_.hasText()) {
      b_.ifThen(better, [&] { best_.store(group, entry, argument); });
    } else {
      // In small groups a branch would mispredict.
      best_.store(group, entry, select(better, argument.as(b_, best.type), best));
    }
    b_.store(b_.boolean(true), entry + filled_);
  }
  Datum value(Ptr group, Ptr entry) const override {
    return best_.load(group, entry).nullIf(b_, !b_.load<Bool>(entry + filled_));
  }
  void release(Ptr group, Ptr entry) const override { best_.release(group, entry); }
  void merge(Ptr group, Ptr into, Ptr from) const override {
    b_.ifThen(b_.load<Bool>(from + filled_), [&] { add(group, into, best_.load(group, from), b_.int64(1)); });
  }

 private:
  Bool beats(const Datum& later, const Datum& best) const {
    if (described_.kind == Kind::First || described_.kind == Kind::Last)
      return b_.boolean(described_.kind == Kind::Last);
    return apply(stage_, described_.kind == Kind::Min ? "<" : ">", later, best, ir::Type::boolean(),
                 described_.location)
        .isTrue();
  }

  int64_t filled_;
  StoredValue best_;
};

}  // namespace

std::unique_ptr<Accumulator> makeSmallAccumulator(const Accumulator::Setting& setting, Layout& layout) {
  using Kind = ir::Accumulator::Kind;
  switch (setting.described.kind) {
    case Kind::Count: return std::make_unique<Count>(setting, layout);
    case Kind::Sum:
    case Kind::SumOfTerms: return std::make_unique<Sum>(setting, layout);
    case Kind::Terms: return std::make_unique<Terms>(setting, layout);
    case Kind::Min:
    case Kind::Max:
    case Kind::First:
    case Kind::Last: return setting.retracts ? nullptr : std::make_unique<Best>(setting, layout);
    default: return nullptr;
  }
}

}  // namespace headrace::codegen
