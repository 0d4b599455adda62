// The accumulators that hold their values. A change takes at most logarithmic time.
#include "codegen/call.h"
#include "codegen/operators/accumulator.h"
#include "derived/intrinsics.h"
#include "runtime/state/distribution.h"

namespace headrace::codegen {
namespace {

// Each value with its count, in order: a Multiset, or a Min or Max that has to find the next best when the
// best is retracted.
class Tally final : public Accumulator {
 public:
  Tally(const Setting& setting, Layout& layout)
      : Accumulator(setting),
        values_(layout),
        copies_(values_.payload),
        value_(values_.payload, setting.argument) {}

  void add(Ptr group, Ptr entry, const Datum& argument, Int64 weight) const override {
    const SortKey key = SortKey(stage_, {&argument, 1}).add(argument, described_.kind == Kind::Max);
    const Int64 rank = values_.rank(group, entry, key);
    b_.ifThen(!values_.startsWith(group, entry, rank, key),
              [&] { value_.store(group, values_.insert(group, entry, rank, key), argument); });
    b_.ifThen(copies_.add(values_.at(group, entry, rank), weight) < 1, [&] { erase(group, entry, rank); });
  }
  Datum value(Ptr group, Ptr entry) const override {
    if (described_.kind == Kind::Multiset) {
      const ListMaker list(stage_, described_.location);
      forEachCount(group, entry, [&](const Datum& value, Int64 copies) {
        list.add(value);
        list.add(Datum::of(TypeKind::Int, toInt32(copies)));
      });
      return list.finish(type_);
    }
    const DatumVariable best(b_, type_);
    b_.ifThen(!equal(values_.size(entry), 0),
              [&] { best.set(value_.load(group, values_.at(group, entry, b_.int64(0)))); });
    return best.get();
  }
  void release(Ptr group, Ptr entry) const override {
    b_.forRange(b_.int64(0), values_.size(entry),
                [&](Int64) { erase(group, entry, values_.size(entry) - 1); });
  }
  void merge(Ptr group, Ptr into, Ptr from) const override {
    forEachCount(group, from, [&](const Datum& value, Int64 copies) { add(group, into, value, copies); });
  }
  void subtract(Ptr group, Ptr into, Ptr from) const override {
    forEachCount(group, from,
                 [&](const Datum& value, Int64 copies) { add(group, into, value, copies * -1); });
  }
  bool isSmall() const override { return false; }

 private:
  void forEachCount(Ptr group, Ptr entry, absl::FunctionRef<void(const Datum&, Int64)> body) const {
    b_.forRange(b_.int64(0), values_.size(entry), [&](Int64 rank) {
      const Ptr item = values_.at(group, entry, rank);
      body(value_.load(group, item), copies_.load(item));
    });
  }
  void erase(Ptr group, Ptr entry, Int64 rank) const {
    value_.release(group, values_.at(group, entry, rank));
    values_.erase(group, entry, rank);
  }

  StoredMap values_;  // the best first
  StoredCount copies_;
  StoredValue value_;
};

// The values in the order of their arrival: a List, or a First or Last that may be retracted.
class Sequence final : public Accumulator {
 public:
  Sequence(const Setting& setting, Layout& layout)
      : Accumulator(setting),
        argument_(setting.argument),
        members_(layout),
        member_(StoredList::memberStart()),
        value_(member_, setting.argument) {
    if (setting.retracts) index_.emplace(layout);
  }

  void add(Ptr group, Ptr entry, const Datum& argument, Int64 weight) const override {
    const auto append = [&] {
      const Int32 member = runtime::allocateEntry(b_, group, b_.int32(member_.size()));
      members_.append(group, entry, member);
      value_.store(group, runtime::writeEntry(b_, group, member), argument);
      return member;
    };
    if (!index_) return static_cast<void>(append());
    const StoredMap& byValue = index_->byValue;
    SortKey key(stage_, {&argument, 1});
    key.add(argument.as(b_, argument_));
    const auto retract = [&] {
      const Int64 oldest = byValue.rank(group, entry, key);
      b_.ifThen(byValue.startsWith(group, entry, oldest, key), [&] {
        erase(group, entry, b_.load<Int32>(byValue.at(group, entry, oldest)));
        byValue.erase(group, entry, oldest);
      });
    };
    b_.ifElse(weight < 0, retract, [&] {
      key.add(Datum::of(TypeKind::BigInt, index_->arrivals.add(entry, b_.int64(1))));
      b_.store(append(), byValue.insert(group, entry, byValue.rank(group, entry, key), key));
    });
  }
  Datum value(Ptr group, Ptr entry) const override {
    const Int32 member = described_.kind == Kind::Last ? members_.last(entry) : members_.first(entry);
    const DatumVariable result(b_, type_);
    b_.ifThen(!equal(member, 0), [&] {
      if (described_.kind != Kind::List)
        return result.set(value_.load(group, runtime::writeEntry(b_, group, member)));
      const ListMaker list(stage_, described_.location);
      forEach(group, entry, [&](const Datum& value) { list.add(value); });
      result.set(list.finish(type_));
    });
    return result.get();
  }
  void release(Ptr group, Ptr entry) const override {
    members_.forEach(group, entry, [&](Ptr, const Exit&) { erase(group, entry, members_.first(entry)); });
    if (!index_) return;
    b_.forRange(b_.int64(0), index_->byValue.size(entry),
                [&](Int64) { index_->byValue.erase(group, entry, b_.int64(0)); });
  }
  void merge(Ptr group, Ptr into, Ptr from) const override {
    forEach(group, from, [&](const Datum& value) { add(group, into, value, b_.int64(1)); });
  }
  bool isSmall() const override { return false; }
  bool hasOrder() const override { return true; }
  void forEach(Ptr group, Ptr entry, absl::FunctionRef<void(const Datum&)> body) const override {
    members_.forEach(group, entry, [&](Ptr member, const Exit&) { body(value_.load(group, member)); });
  }

 private:
  /// From a value and its arrival to its member.
  struct Index {
    explicit Index(Layout& layout) : byValue(layout), arrivals(layout) {
      byValue.payload.add(sizeof(rt::Offset));
    }
    StoredMap byValue;
    StoredCount arrivals;
  };

  void erase(Ptr group, Ptr entry, Int32 member) const {
    members_.remove(group, entry, member);
    value_.release(group, runtime::writeEntry(b_, group, member));
    runtime::releaseEntry(b_, group, member, b_.int32(member_.size()));
  }

  ir::Type argument_;
  StoredList members_;
  Layout member_;
  StoredValue value_;
  std::optional<Index> index_;
};

class Percentiles final : public Accumulator {
 public:
  Percentiles(const Setting& setting, Layout& layout)
      : Accumulator(setting),
        numbers_(layout.add(sizeof(rt::Distribution))),
        fractions_(layout, setting.argument.fields().back().type.notNull()) {}

  void add(Ptr group, Ptr entry, const Datum& argument, Int64 weight) const override {
    const Datums fields = argument.fields();
    const Int64 frequency = Int64(fields[1].payload().front().value) * weight;
    b_.ifThen(isEmpty(entry), [&] { fractions_.store(group, entry, fields[2]); });
    run("$ADD_OCCURRENCES", group, entry, {fields[0].present(), Datum::of(TypeKind::BigInt, frequency)});
    b_.ifThen((weight < 0) & isEmpty(entry), [&] { fractions_.release(group, entry); });
  }
  Datum value(Ptr group, Ptr entry) const override {
    return run("$PERCENTILES", group, entry, {fractions_.load(group, entry)}, type_);
  }
  void release(Ptr group, Ptr entry) const override {
    runtime::releaseOccurrences(b_, group, entry + numbers_);
    fractions_.release(group, entry);
  }
  void merge(Ptr group, Ptr into, Ptr from) const override {
    b_.ifThen(isEmpty(into), [&] { fractions_.store(group, into, fractions_.load(group, from)); });
    run("$MERGE_OCCURRENCES", group, into, {address(from + numbers_)});
  }
  bool isSmall() const override { return false; }

 private:
  Bool isEmpty(Ptr entry) const {
    return equal(b_.load<Int64>(entry + numbers_), 0);
  }  // its root, and the count that waits
  Datum run(std::string_view name, Ptr group, Ptr entry, Datums arguments,
            const ir::Type& result = ir::Type::boolean()) const {
    arguments.insert(arguments.begin(), {address(group), address(entry + numbers_)});
    return call(stage_, onlyOverload(name), arguments, result, described_.location);
  }

  int64_t numbers_;
  StoredValue fractions_;
};

}  // namespace

std::unique_ptr<Accumulator> makeHoldingAccumulator(const Accumulator::Setting& setting, Layout& layout) {
  using Kind = ir::Accumulator::Kind;
  switch (setting.described.kind) {
    case Kind::Min:
    case Kind::Max:
    case Kind::Multiset: return std::make_unique<Tally>(setting, layout);
    case Kind::Percentiles: return std::make_unique<Percentiles>(setting, layout);
    default: return std::make_unique<Sequence>(setting, layout);
  }
}

}  // namespace headrace::codegen
