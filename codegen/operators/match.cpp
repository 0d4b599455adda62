// MATCH_RECOGNIZE. Input and output: insert-only. A partition's rows are put in order, and then go through
// the automaton of runtime/state/pattern_search.h, whose transitions are generated here.
//
// State: the rows that the watermark has not reached, and for each partition those from the earliest at which
// a match may still begin. A partition without such rows has no entry.
//
// As in Flink:
// - Of the matches that begin at one row, the first to end wins, and then the one whose early variables have
// the
//   most rows. It is emitted once no match that begins earlier is possible.
// - A greedy variable never gives a row back.
// - A row that the watermark has reached is dropped (time-late-rows/match-recognize-drops-them).
//   PATTERN (A+ B), SKIP TO NEXT ROW    in: a1 a2 b3 b4    out: (a1 a2 b3) (a2 b3)
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "codegen/operators/operators.h"
#include "codegen/operators/pattern_formula.h"
#include "codegen/time_order.h"
#include "derived/intrinsics.h"
#include "runtime/state/pattern_search.h"

namespace headrace::codegen {
namespace {

using Skip = ir::Match::Skip;

/// What the conditions of `current` and of the variables after it need to know of a path that is in
/// `current`.
rt::PatternVariable describeVariable(const ir::Match& match, int current) {
  const ir::Match::Variable& own = match.pattern[current];
  rt::PatternVariable rules{.countsUpTo =
                                own.most == ir::Match::kUnlimited ? std::max(own.least, 1) : own.most};
  const auto read = [&](int bound) {
    if (bound <= current) rules.reads |= uint64_t{1} << std::clamp(bound, 0, 63);
  };
  const auto readBoth = [&](int variable) {
    read(variable);
    if (variable != ir::Match::kWholeMatch) read(variable + 1);
  };
  for (const ir::Match::Variable& later : std::span(match.pattern).subspan(current)) {
    for (const ir::Match::Summary& summary : later.condition.summaries) readBoth(summary.variable);
    for (const ir::Match::Lookup& lookup : later.condition.lookups) {
      if (!lookup.fromLast) {
        readBoth(lookup.variable);
      } else if (lookup.variable == current) {
        rules.countsUpTo = std::max(int64_t{rules.countsUpTo}, int64_t{lookup.offset} + 1);
      } else if (lookup.variable != ir::Match::kWholeMatch) {
        lookup.offset < match.pattern[lookup.variable].least ? read(lookup.variable + 1)
                                                             : readBoth(lookup.variable);
      }
    }
  }
  return rules;
}

/// An rt::Pattern and its variables.
Ptr describePattern(Builder& b, const ir::Match& match, int64_t rowBytes) {
  int64_t lookBack = 0;
  for (const ir::Match::Variable& variable : match.pattern) {
    for (const ir::Match::Lookup& lookup : variable.condition.lookups) {
      if (lookup.fromLast && lookup.variable == ir::Match::kWholeMatch)
        lookBack = std::max<int64_t>(lookBack, lookup.offset);
    }
  }
  std::vector<Scalar> words = {b.int64(match.within.value_or(0)), b.int64(lookBack), b.int64(rowBytes),
                               b.int64(std::ssize(match.pattern))};
  int64_t states = 0;
  for (int number = 0; number < std::ssize(match.pattern); ++number) {
    const rt::PatternVariable rules = describeVariable(match, number);
    words.insert(words.end(),
                 {b.int64(rules.countsUpTo), b.int64(states), b.int64(static_cast<int64_t>(rules.reads))});
    states += rules.countsUpTo;
  }
  return b.constantBytes(words);
}

std::vector<ir::OrderKey> tiesOf(const ir::Match& match) {
  return {match.order.begin() + (match.batch ? 0 : 1), match.order.end()};
}

class Matcher {
 public:
  Matcher(StageBuilder& stage, const ir::Node& node, const ir::Match& match)
      : stage_(stage),
        b_(stage.b),
        node_(node),
        match_(match),
        timers_(stage, node),
        order_(stage, timers_, node.input().schema, match.keys, tiesOf(match)),
        partitions_(stage.addStateTable(), typesOf(node.input().schema, match.keys)),
        search_(partitions_.layout.add(sizeof(rt::PatternSearch))),
        wakesAt_(partitions_.layout),
        row_(rowLayout_, typesOf(node.input().schema, otherColumns(node.input().schema.size(), {}))),
        measures_(stage, node, match.measures, match.skip != Skip::PastLastRow, partitions_.layout) {
    for (const ir::Match::Variable& variable : match.pattern)
      conditions_.emplace_back(stage, node, variable.condition, false, partitions_.layout);
  }

  const TimeOrder& order() const { return order_; }

  void consume(const Row& row) const {
    // In batch mode a partition's rows are all of one moment.
    if (match_.batch) return order_.hold(row, b_.int64(0));
    const Int64 time = requiredTime(stage_, timers_, node_, row.columns, match_.order.front().column);
    if (timers_.clock() == ir::Clock::Event || match_.order.size() > 1)
      return timers_.unlessLate(time, [&] { order_.hold(row, time); });
    const Datums keys = row.select(match_.keys);
    const Int64 hash = row.hash ? *row.hash : hashOf(b_, keys);
    const KeyedTable::Entry entry = partitions_.findOrInsert(stage_.keyGroup(hash), hash, keys);
    add(rowsOf(entry), row.columns, time);
    advance(entry, keys, time);
  }

  void take(const TimeOrder::Moment& moment) const {
    const KeyedTable::Entry entry = partitions_.findOrInsert(moment.group, moment.hash, moment.keys);
    order_.forEachRow(moment, [&](const Datums& columns) {
      add(rowsOf(entry), columns, match_.batch ? timeInBatch(columns) : moment.time);
    });
    advance(entry, moment.keys, match_.batch ? b_.int64(INT64_MAX) : moment.time);
  }

 private:
  PatternRows rowsOf(const KeyedTable::Entry& entry) const {
    return {entry.group, entry.data, entry.data + search_, describePattern(b_, match_, rowLayout_.size()),
            row_};
  }

  Int64 timeInBatch(const Datums& columns) const {
    if (match_.order.empty() || !isTimestamp(columns[match_.order.front().column].type.kind()))
      return b_.int64(0);
    const int column = match_.order.front().column;
    return match_.within ? requiredTime(stage_, timers_, node_, columns, column) : millisOf(columns[column]);
  }

  void add(const PatternRows& rows, const Datums& columns, Int64 time) const {
    row_.store(rows.group, runtime::addPatternRow(b_, rows.group, rows.search, rows.pattern, time), columns);
  }

  /// Tries the rows that have been added, and frees what no match can need any more.
  void advance(const KeyedTable::Entry& entry, const Datums& keys, Int64 now) const {
    const PatternRows rows = rowsOf(entry);
    b_.loop([&](const Exit& waits) {
      waits.when(!runtime::resumePattern(b_, rows.group, rows.search, rows.pattern, now));
      runtime::beginInputRow(b_, stage_.context);
      const Int64 cursor = runtime::patternCursor(b_, rows.search);
      const Int64 time = runtime::patternTime(b_, rows.group, rows.search, rows.pattern, cursor);
      b_.block([&](const Exit& matched) {
        b_.forRange(b_.int64(0), runtime::pathCount(b_, rows.search), [&](Int64 index) {
          const Ptr path = runtime::pathAt(b_, rows.group, rows.search, rows.pattern, index);
          const Int64 last = extend(rows, path, cursor, time);
          b_.ifThen(!(last < 0), [&] {
            const Ptr whole = runtime::extendPath(b_, rows.group, rows.search, rows.pattern, path, last);
            emit(rows, keys, {whole, cursor + 1, lastVariable(), cursor + 1}, match_.batch ? time : now);
            matched.now();
          });
        });
        runtime::stepPattern(b_, rows.group, rows.search, rows.pattern);
      });
    });

    b_.forRange(
        runtime::patternFirst(b_, rows.search), runtime::patternStart(b_, rows.search), [&](Int64 row) {
          row_.release(rows.group, runtime::patternRow(b_, rows.group, rows.search, rows.pattern, row));
        });
    b_.ifElse(
        runtime::trimPattern(b_, rows.group, rows.search, rows.pattern),
        [&] {
          measures_.release(rows);
          for (const PatternFormula& condition : conditions_) condition.release(rows);
          partitions_.erase(entry);
        },
        [&] {
          if (match_.within && !match_.batch) awaitExpiry(entry, keys, now);
        });
  }

  int lastVariable() const { return static_cast<int>(match_.pattern.size()) - 1; }

  /// Makes the paths that the row at the cursor continues this one in. Gives the variable in which it
  /// completes a match, or -1.
  Int64 extend(const PatternRows& rows, Ptr path, Int64 cursor, Int64 time) const {
    const Int64 current = runtime::pathVariable(b_, path);
    const Variable<Bool> goesOn(b_.boolean(true));
    const Variable<Int64> completes(b_.int64(-1));
    for (int number = 0; number <= lastVariable(); ++number) {
      const ir::Match::Variable& variable = match_.pattern[number];
      const Mapping mapping{path, cursor, number, cursor + 1};
      const Int64 count = cursor - mapping.rowsOf(number).first;
      const Bool reached = goesOn.get() & !(b_.int64(number) < current);
      const Bool hasRoom =
          variable.most == ir::Match::kUnlimited ? reached : reached & (count < variable.most);
      b_.ifThen(variable.greedy ? reached : hasRoom, [&] {
        const Bool fits = conditions_[number].evaluate(rows, mapping, time).front().isTrue();
        b_.ifThen(fits & hasRoom, [&] {
          runtime::extendPath(b_, rows.group, rows.search, rows.pattern, path, b_.int64(number));
          if (std::ranges::any_of(std::span(match_.pattern).subspan(number + 1), &ir::Match::Variable::least))
            return;
          b_.ifThen((completes.get() < 0) & !(count + 1 < variable.least),
                    [&] { completes.set(b_.int64(number)); });
        });
        if (variable.greedy) goesOn.set(!fits);
      });
      goesOn.set(goesOn.get() & !(reached & (count < variable.least)));
    }
    return completes.get();
  }

  void emit(const PatternRows& rows, Datums columns, const Mapping& mapping, Int64 time) const {
    const Int64 nextStart = skip(mapping);
    for (const Datum& measure : measures_.evaluate(rows, mapping, time)) columns.push_back(measure);
    stage_.emitOutOfLine(node_, {columns, rowKind(b_, rt::RowKind::Insert)});
    runtime::restartPattern(b_, rows.search, nextStart);
  }

  Int64 skip(const Mapping& mapping) const {
    const auto [start, end] = mapping.rowsOf(ir::Match::kWholeMatch);
    if (match_.skip == Skip::PastLastRow) return end;
    if (match_.skip == Skip::ToNextRow) return start + 1;
    const auto [first, afterLast] = mapping.rowsOf(match_.skipTarget);
    const Int64 target = match_.skip == Skip::ToFirst ? first : afterLast - 1;
    const auto refuseIf = [&](Bool condition, std::string_view cause) {
      const std::string message =
          fmt::format("cannot skip to '{}' after a match: {}", match_.pattern[match_.skipTarget].name, cause);
      b_.ifThen(condition, [&] { stage_.fail(node_.location, message); }, Builder::Odds::Rare);
    };
    refuseIf(equal(first, afterLast), "it has no row in that match");
    refuseIf(equal(target, start), "that is the match's first row, so it would be found for ever");
    return target;
  }

  /// A wake that is still to come is for an earlier start, and will ask for the next.
  void awaitExpiry(const KeyedTable::Entry& entry, const Datums& keys, Int64 now) const {
    const PatternRows rows = rowsOf(entry);
    b_.ifThen(entry.isNew | !(now < wakesAt_.load(entry.data)), [&] {
      const Int64 began = runtime::patternTime(b_, rows.group, rows.search, rows.pattern,
                                               runtime::patternStart(b_, rows.search));
      wakesAt_.store(entry.data, began + *match_.within);
      order_.wake(keys, entry.hash, began + *match_.within);
    });
  }

  StageBuilder& stage_;
  Builder& b_;
  const ir::Node& node_;
  const ir::Match& match_;
  Timers timers_;
  TimeOrder order_;
  KeyedTable partitions_;
  int64_t search_;
  StoredCount wakesAt_;
  Layout rowLayout_;
  StoredRow row_;
  PatternFormula measures_;
  std::deque<PatternFormula> conditions_;
};

}  // namespace

void consume(StageBuilder& stage, const ir::Node& node, const ir::Match& match, const Row& row) {
  const auto matcher = std::make_shared<Matcher>(stage, node, match);
  matcher->consume(row);
  matcher->order().onDue([matcher](const TimeOrder::Moment& moment) { matcher->take(moment); });
}

}  // namespace headrace::codegen
