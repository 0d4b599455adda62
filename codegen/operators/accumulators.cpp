#include "codegen/operators/accumulators.h"

#include <utility>

#include "codegen/call.h"
#include "derived/intrinsics.h"
#include "runtime/state/term_log.h"

namespace headrace::codegen {
namespace {

using Kind = ir::Accumulator::Kind;

class Count final : public Accumulator {
 public:
  Count(StageBuilder& stage, const ir::Accumulator& described, Layout& layout)
      : Accumulator(stage, described), count_(layout) {}

  void add(const GroupChange& change, const Datum& /*argument*/) const override {
    count_.add(change.entry.data, change.weight);
  }
  Datum value(Ptr /*group*/, Ptr entry) const override {
    return Datum::of(TypeKind::BigInt, count_.load(entry));
  }

 private:
  StoredCount count_;
};

class Sum final : public Accumulator {
 public:
  Sum(StageBuilder& stage, const ir::Accumulator& described, Layout& layout, const ir::Type& type)
      : Accumulator(stage, described), terms_(layout), sum_(layout, type) {}

  void add(const GroupChange& change, const Datum& argument) const override {
    const Ptr group = change.entry.group, entry = change.entry.data;
    const Datum sum = sum_.load(group, entry);
    const auto combine = [&](std::string_view operation) {
      sum_.store(group, entry, apply(operation, sum, argument, sum.type));
    };
    if (described_.kind == Kind::SumOfTerms) {
      combine("$ADD_TERMS");
      terms_.add(entry, *argument.parts.front().size);
      return;
    }
    b_.ifElse(change.weight < 0, [&] { combine("-"); }, [&] { combine("+"); });
    terms_.add(entry, change.weight);
  }
  Datum value(Ptr group, Ptr entry) const override {
    return sum_.load(group, entry).nullIf(b_, equal(terms_.load(entry), 0));
  }

 private:
  StoredCount terms_;  // zero when there are none
  StoredValue sum_;
};

// See rt::TermLog.
class Terms final : public Accumulator {
 public:
  Terms(StageBuilder& stage, const ir::Accumulator& described, Layout& layout)
      : Accumulator(stage, described), list_(layout.add(sizeof(rt::TermList))) {}

  void add(const GroupChange& change, const Datum& argument) const override {
    runtime::logTerm(b_, runtime::frameTerms(b_, stage_.frame), change.entry.data + list_,
                     Int64(b_.bitsOf(argument.parts.front().value)));
  }
  Datum value(Ptr /*group*/, Ptr entry) const override {
    return Datum::text(runtime::loggedTerms(b_, runtime::frameTerms(b_, stage_.frame), entry + list_),
                       runtime::loggedTermBytes(b_, entry + list_));
  }

 private:
  int64_t list_;
};

// MIN or MAX of insert-only input.
class Extreme final : public Accumulator {
 public:
  Extreme(StageBuilder& stage, const ir::Accumulator& described, Layout& layout, const ir::Type& type)
      : Accumulator(stage, described), filled_(layout.add(1)), best_(layout, type) {}

  void add(const GroupChange& change, const Datum& argument) const override {
    const Ptr group = change.entry.group, entry = change.entry.data;
    const Datum best = best_.load(group, entry);
    const Bool better =
        (!b_.load<Bool>(entry + filled_)) |
        apply(described_.kind == Kind::Min ? "<" : ">", argument, best, ir::Type::boolean()).isTrue();
    if (best_.hasText()) {
      b_.ifThen(better, [&] { best_.store(group, entry, argument); });
    } else {
      best_.store(group, entry, select(better, argument, best));  // in small groups a branch would mispredict
    }
    b_.store(b_.boolean(true), entry + filled_);
  }
  Datum value(Ptr group, Ptr entry) const override {
    return best_.load(group, entry).nullIf(b_, !b_.load<Bool>(entry + filled_));
  }

 private:
  int64_t filled_;
  StoredValue best_;
};

// MIN or MAX that has to find the next best when the best is retracted.
class RetractableExtreme final : public Accumulator {
 public:
  RetractableExtreme(StageBuilder& stage, const ir::Accumulator& described, Layout& layout,
                     const ir::Type& type)
      : Accumulator(stage, described),
        type_(type),
        values_(layout),
        copies_(values_.payload),
        value_(values_.payload, type) {}

  void add(const GroupChange& change, const Datum& argument) const override {
    const Ptr group = change.entry.group, entry = change.entry.data;
    const SortKey key = SortKey(stage_, {&argument, 1}).add(argument, described_.kind == Kind::Max);
    const Int64 rank = values_.rank(group, entry, key);
    b_.ifThen(!values_.startsWith(group, entry, rank, key),
              [&] { value_.store(group, values_.insert(group, entry, rank, key), argument); });
    const Ptr item = values_.at(group, entry, rank);
    b_.ifThen(copies_.add(item, change.weight) < 1, [&] {
      value_.release(group, item);
      values_.erase(group, entry, rank);
    });
  }
  Datum value(Ptr group, Ptr entry) const override {
    const DatumVariable best(b_, type_.withNullable(true));
    b_.ifThen(!equal(values_.size(entry), 0),
              [&] { best.set(value_.load(group, values_.at(group, entry, b_.int64(0)))); });
    return best.get();
  }

 private:
  ir::Type type_;
  StoredMap values_;  // the best first
  StoredCount copies_;
  StoredValue value_;
};

// Lets through a value's first arrival in a group and its last retraction. The values are in a table of
// their own, in the same key group.
class Distinct final : public Accumulator {
 public:
  Distinct(StageBuilder& stage, const ir::Accumulator& described, std::unique_ptr<Accumulator> inner,
           const Datums& keysAndValue, bool retracts)
      : Accumulator(stage, described),
        inner_(std::move(inner)),
        seen_(stage.addStateTable(), typesOf(keysAndValue)) {
    if (retracts) copies_.emplace(seen_.layout);
  }

  void add(const GroupChange& change, const Datum& argument) const override {
    Datums key = change.keys;
    key.push_back(argument);
    const Datum hashed[] = {Datum::of(TypeKind::BigInt, change.entry.hash), argument};
    const KeyedTable::Entry seen = seen_.findOrInsert(change.entry.group, hashOf(b_, hashed), key);
    Bool counts = seen.isNew;
    if (copies_) {
      const Int64 copies = copies_->add(seen.data, change.weight);
      counts = equal(copies, select(change.weight < 0, b_.int64(0), b_.int64(1)));
      b_.ifThen(copies < 1, [&] { seen_.erase(seen); });
    }
    b_.ifThen(counts, [&] { inner_->add(change, argument); });
  }
  Datum value(Ptr group, Ptr entry) const override { return inner_->value(group, entry); }

 private:
  std::unique_ptr<Accumulator> inner_;
  KeyedTable seen_;
  std::optional<StoredCount> copies_;
};

}  // namespace

std::unique_ptr<Accumulator> Accumulator::make(StageBuilder& stage, const ir::Accumulator& described,
                                               const Row& row, const Datums& keys, bool retracts,
                                               Layout& layout) {
  const Datum argument = described.argument ? row.columns[*described.argument].present() : Datum{};
  if (described.kind == Kind::Min || described.kind == Kind::Max) {
    if (retracts) return std::make_unique<RetractableExtreme>(stage, described, layout, argument.type);
    return std::make_unique<Extreme>(stage, described, layout, argument.type);
  }
  if (described.kind == Kind::Terms) return std::make_unique<Terms>(stage, described, layout);
  if (described.kind == Kind::SumOfTerms)
    return std::make_unique<Sum>(stage, described, layout, ir::Type(TypeKind::Double).notNull());
  std::unique_ptr<Accumulator> made;
  if (described.kind == Kind::Count) {
    made = std::make_unique<Count>(stage, described, layout);
  } else {
    made = std::make_unique<Sum>(stage, described, layout, argument.type);
  }
  if (!described.distinct) return made;
  Datums keysAndValue = keys;
  keysAndValue.push_back(argument);
  return std::make_unique<Distinct>(stage, described, std::move(made), keysAndValue, retracts);
}

void Accumulator::update(const GroupChange& change) const {
  const Datums& columns = change.row.columns;
  Bool applies = described_.filter ? columns[*described_.filter].isTrue() : b_.boolean(true);
  if (described_.argument) applies = applies & !columns[*described_.argument].isNull(b_);
  b_.ifThen(applies,
            [&] { add(change, described_.argument ? columns[*described_.argument].present() : Datum{}); });
}

Datum Accumulator::apply(std::string_view name, const Datum& left, const Datum& right,
                         const ir::Type& result) const {
  std::optional<Datum> value = callOverload(stage_, name, {left, right}, result, described_.location);
  if (!value)
    ir::notSupportedYet(described_.location, "this aggregate of " + left.type.withNullable(true).toString());
  return *std::move(value);
}

}  // namespace headrace::codegen
