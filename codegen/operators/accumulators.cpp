#include "codegen/operators/accumulators.h"

#include <algorithm>
#include <utility>

#include "codegen/expression.h"
#include "codegen/operators/accumulator.h"
#include "codegen/stored_set.h"

namespace headrace::codegen {
namespace {

Bool passes(Builder& b, const std::optional<int>& filter, const Datums& columns) {
  return filter ? columns[*filter].isTrue() : b.boolean(true);
}

/// Runs `body` with the argument, unless that is a NULL to be ignored or `wanted` is false.
void withArgument(const ir::Accumulator& described, const Datums& columns, Bool wanted,
                  absl::FunctionRef<void(const Datum&)> body) {
  Builder& b = *wanted.builder;
  if (!described.argument) return b.ifThen(wanted, [&] { body({}); });
  const Datum& argument = columns[*described.argument];
  if (described.keepsNulls) return b.ifThen(wanted, [&] { body(argument); });
  b.ifThen(wanted & !argument.isNull(b), [&] { body(argument.present()); });
}

}  // namespace

struct Accumulators::Member {
  const ir::Accumulator* described;
  std::unique_ptr<Accumulator> accumulator;
};

/// The values of one DISTINCT argument. Each accumulator over it has a mark in every value's slot, since
/// their filters may differ, and gets a value's first arrival and its last retraction.
class Accumulators::Distinct {
 public:
  Distinct(const ir::Accumulator& first, const ir::Type& type, bool retracts, Layout& layout)
      : first_(&first),
        type_(type),
        retracts_(retracts),
        begin_(layout.size()),
        seen_(layout, type),
        end_(layout.size()) {}

  bool serves(const ir::Accumulator& described) const {
    return described.argument == first_->argument && described.keepsNulls == first_->keepsNulls;
  }
  void markColumns(Layout& layout) const { layout.markColumns(columns_, begin_, end_); }
  void addReader(const Member& member, int column) {
    columns_.push_back(column);
    readers_.push_back({member.accumulator.get(), member.described->filter,
                        seen_.slot.add(retracts_ ? sizeof(int64_t) : sizeof(bool))});
  }

  void update(Ptr group, Ptr entry, const Datums& columns, Int64 weight) const {
    Builder& b = *entry.builder;
    Bool wanted = b.boolean(false);
    for (const Reader& reader : readers_) wanted = wanted | passes(b, reader.filter, columns);
    withArgument(*first_, columns, wanted, [&](const Datum& value) {
      const StoredSet::Found found = seen_.findOrInsert(group, entry, value.as(b, type_));
      std::vector<Bool> counts;
      Bool anyCounts = b.boolean(false), held = b.boolean(!retracts_);
      for (const Reader& reader : readers_) {
        counts.push_back(
            mark(reader, found.slot, select(passes(b, reader.filter, columns), weight, b.int64(0))));
        anyCounts = anyCounts | counts.back();
        if (retracts_) held = held | !equal(copies(reader, found.slot), 0);
      }
      b.ifThen(anyCounts, [&] {
        for (size_t index = 0; index < readers_.size(); ++index)
          b.ifThen(counts[index], [&] { readers_[index].accumulator->add(group, entry, value, weight); });
      });
      if (retracts_) b.ifThen(!held, [&] { seen_.erase(group, entry, found); });
    });
  }

  void prefetch(Ptr group, Ptr entry, const Datums& columns) const {
    Builder& b = *entry.builder;
    const Datum& value = columns[*first_->argument];
    seen_.prefetch(group, entry, (first_->keepsNulls ? value : value.present()).as(b, type_));
  }

  void merge(Ptr group, Ptr into, Ptr from) const {
    Builder& b = *into.builder;
    seen_.reserveLike(group, into, from);
    for (const Reader& reader : readers_) {
      reader.accumulator->forEach(group, from, [&](const Datum& value) {
        b.ifThen(equal(copies(reader, seen_.findOrInsert(group, into, value).slot), 0),
                 [&] { reader.accumulator->add(group, into, value, b.int64(1)); });
      });
    }
    seen_.forEach(group, from, [&](Ptr source, const Datum& value) {
      const Ptr slot = seen_.findOrInsert(group, into, value).slot;
      for (const Reader& reader : readers_) {
        const Bool isNew = mark(reader, slot, copies(reader, source));
        if (!reader.accumulator->hasOrder())
          b.ifThen(isNew, [&] { reader.accumulator->add(group, into, value, b.int64(1)); });
      }
    });
  }

  void subtract(Ptr group, Ptr into, Ptr from) const {
    Builder& b = *into.builder;
    seen_.forEach(group, from, [&](Ptr source, const Datum& value) {
      const StoredSet::Found found = seen_.findOrInsert(group, into, value);
      Bool held = b.boolean(false);
      for (const Reader& reader : readers_) {
        b.ifThen(mark(reader, found.slot, copies(reader, source) * -1),
                 [&] { reader.accumulator->add(group, into, value, b.int64(-1)); });
        held = held | !equal(copies(reader, found.slot), 0);
      }
      b.ifThen(!held, [&] { seen_.erase(group, into, found); });
    });
  }

  void release(Ptr group, Ptr entry) const { seen_.release(group, entry); }

 private:
  struct Reader {
    const Accumulator* accumulator;
    std::optional<int> filter;
    int64_t mark;  // a count of copies with retractions, and otherwise a flag
  };

  Int64 copies(const Reader& reader, Ptr slot) const {
    return toInt64(slot.builder->load(retracts_ ? Machine::Int64 : Machine::Bool, slot + reader.mark));
  }
  /// Gives whether the value has thereby come or gone.
  Bool mark(const Reader& reader, Ptr slot, Int64 change) const {
    Builder& b = *slot.builder;
    const Int64 before = copies(reader, slot), after = before + change;
    const Bool held = b.int64(0) < after;
    retracts_ ? b.store(select(held, after, b.int64(0)), slot + reader.mark)
              : b.store(held, slot + reader.mark);
    return equal(held, equal(before, 0));
  }

  const ir::Accumulator* first_;
  ir::Type type_;
  bool retracts_;
  int64_t begin_;
  StoredSet seen_;
  int64_t end_;
  std::vector<int> columns_;
  std::vector<Reader> readers_;
};

Accumulators::Accumulators(StageBuilder& stage, std::span<const ir::Accumulator> described,
                           const ir::Schema& input, bool retracts, Layout& layout, bool hasOneGroup)
    : stage_(stage), begin_(layout.size()) {
  for (const ir::Accumulator& one : described) {
    const int column = members_.size();
    const int32_t begin = layout.size();
    const ir::Type argument = one.argument ? input[*one.argument].type : ir::Type();
    const Accumulator::Setting setting{stage,
                                       one,
                                       one.keepsNulls ? argument : argument.notNull(),
                                       ir::accumulatorSchema({one}, input).front().type,
                                       retracts,
                                       hasOneGroup};
    // Which of the distinct values came last is known only to one that holds them in order.
    const bool needsOrder =
        one.distinct && (one.kind == ir::Accumulator::Kind::First || one.kind == ir::Accumulator::Kind::Last);
    std::unique_ptr<Accumulator> made = needsOrder ? nullptr : makeSmallAccumulator(setting, layout);
    members_.push_back({&one, made ? std::move(made) : makeHoldingAccumulator(setting, layout)});
    layout.markColumns({column}, begin, layout.size());
    if (!one.distinct) continue;
    const auto shared =
        std::ranges::find_if(distincts_, [&](const Distinct& set) { return set.serves(one); });
    (shared != distincts_.end() ? *shared : distincts_.emplace_back(one, setting.argument, retracts, layout))
        .addReader(members_.back(), column);
  }
  for (const Distinct& distinct : distincts_) distinct.markColumns(layout);
  end_ = layout.size();
}

Accumulators::~Accumulators() = default;

void Accumulators::update(Ptr group, Ptr entry, const Datums& columns, Int64 weight) const {
  for (const Member& member : members_) {
    if (member.described->distinct) continue;
    withArgument(*member.described, columns, passes(stage_.b, member.described->filter, columns),
                 [&](const Datum& argument) { member.accumulator->add(group, entry, argument, weight); });
  }
  for (const Distinct& distinct : distincts_) distinct.update(group, entry, columns, weight);
}

void Accumulators::prefetchFor(const ir::Node& node, const KeyedTable& table) const {
  if (distincts_.empty()) return table.prefetchFor(stage_, node);
  table.prefetchFor(stage_, node, [this](Ptr group, Ptr entry, const Row& row) {
    for (const Distinct& distinct : distincts_) distinct.prefetch(group, entry, row.columns);
  });
}

Datums Accumulators::values(Ptr group, Ptr entry) const {
  Datums values;
  for (const Member& member : members_) values.push_back(member.accumulator->value(group, entry));
  return values;
}

Datums Accumulators::results(Ptr group, Ptr entry, const ir::Exprs& results) const {
  const Datums row = values(group, entry);
  return Evaluator(stage_, row).evaluate(results);
}

void Accumulators::release(Ptr group, Ptr entry) const {
  for (const Member& member : members_) member.accumulator->release(group, entry);
  for (const Distinct& distinct : distincts_) distinct.release(group, entry);
  for (int64_t offset = begin_; offset < end_;) {
    const Machine machine = end_ - offset >= 8 ? Machine::Int64 : Machine::Int8;
    stage_.b.store(stage_.b.constant(machine, 0), entry + std::exchange(offset, offset + sizeOf(machine)));
  }
}

void Accumulators::merge(Ptr group, Ptr into, Ptr from) const {
  for (const Member& member : members_) {
    if (!member.described->distinct) member.accumulator->merge(group, into, from);
  }
  for (const Distinct& distinct : distincts_) distinct.merge(group, into, from);
}

void Accumulators::subtract(Ptr group, Ptr into, Ptr from) const {
  for (const Member& member : members_) {
    if (!member.described->distinct) member.accumulator->subtract(group, into, from);
  }
  for (const Distinct& distinct : distincts_) distinct.subtract(group, into, from);
}

bool Accumulators::canSubtract(std::span<const ir::Accumulator> described, const ir::Schema& input) {
  using enum ir::Accumulator::Kind;
  return std::ranges::all_of(described, [&](const ir::Accumulator& one) {
    if (one.kind == Sum) return !isFloating(input[*one.argument].type.kind());
    return one.kind == Count || one.kind == Min || one.kind == Max || one.kind == Multiset;
  });
}

bool Accumulators::mergesInConstantTime() const {
  return distincts_.empty() &&
         std::ranges::all_of(members_, [](const Member& member) { return member.accumulator->isSmall(); });
}

}  // namespace headrace::codegen
