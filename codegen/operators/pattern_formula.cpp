#include "codegen/operators/pattern_formula.h"

#include <algorithm>

#include "codegen/expression.h"
#include "derived/intrinsics.h"

namespace headrace::codegen {
namespace {

ir::Schema argumentSchema(const ir::Match::Summary& summary) {
  ir::Schema schema;
  for (const ir::ExprPtr& argument : summary.arguments) schema.push_back({"", argument->type});
  return schema;
}

/// Whether taking the first rows out leaves just what the others give.
bool retractsExactly(const ir::Match::Summary& summary) {
  using Kind = ir::Accumulator::Kind;
  return std::ranges::all_of(summary.aggregate.accumulators, [&](const ir::Accumulator& one) {
    if (one.kind == Kind::Sum) return !isFloating(summary.arguments[*one.argument]->type.kind());
    return one.kind == Kind::Count || one.kind == Kind::Min || one.kind == Kind::Max;
  });
}

}  // namespace

Datums PatternRows::at(Int64 row) const {
  return layout.load(group, runtime::patternRow(*row.builder, group, search, pattern, row));
}

std::pair<Int64, Int64> Mapping::rowsOf(int variable) const {
  Builder& b = *cursor.builder;
  const auto bound = [&](int of) {
    return of > last ? end : runtime::pathBound(b, path, b.int64(of), cursor);
  };
  if (variable == ir::Match::kWholeMatch) return {bound(0), end};
  return {bound(variable), bound(variable + 1)};
}

PatternFormula::Summary::Summary(StageBuilder& stage, const ir::Match::Summary& described, bool slides,
                                 Layout& layout)
    : described(described),
      retracts(slides && retractsExactly(described)),
      begin(layout),
      end(layout),
      accumulators(stage, described.aggregate.accumulators, argumentSchema(described), retracts, layout) {}

PatternFormula::PatternFormula(StageBuilder& stage, const ir::Node& node, const ir::Match::Formula& formula,
                               bool slides, Layout& layout)
    : stage_(stage),
      b_(stage.b),
      formula_(formula),
      schema_(ir::formulaSchema(*node.as<ir::Match>(), formula, node.input().schema)) {
  for (const ir::Match::Summary& summary : formula.summaries)
    summaries_.emplace_back(stage, summary, slides, layout);
}

Datums PatternFormula::evaluate(const PatternRows& rows, const Mapping& mapping, Int64 time) const {
  Datums read = {Datum::literal(b_, schema_.front().type, ir::TimestampValue{})};
  read.front().parts.front().value = time;
  for (const ir::Match::Lookup& lookup : formula_.lookups)
    read.push_back(lookUp(lookup, schema_[read.size()].type, rows, mapping));
  for (const Summary& summary : summaries_) read.push_back(summarize(summary, rows, mapping));
  return Evaluator(stage_, read).evaluate(formula_.values);
}

Datum PatternFormula::lookUp(const ir::Match::Lookup& lookup, const ir::Type& type, const PatternRows& rows,
                             const Mapping& mapping) const {
  const auto [begin, end] = mapping.rowsOf(lookup.variable);
  const DatumVariable value(b_, type);
  b_.ifThen(begin + lookup.offset < end, [&] {
    value.set(rows.at(lookup.fromLast ? end - (lookup.offset + 1) : begin + lookup.offset)[lookup.column].as(
        b_, type));
  });
  return value.get();
}

Datum PatternFormula::summarize(const Summary& summary, const PatternRows& rows,
                                const Mapping& mapping) const {
  const auto [begin, end] = mapping.rowsOf(summary.described.variable);
  const auto update = [&](Int64 from, Int64 to, int64_t weight) {
    b_.forRange(from, to, [&](Int64 row) {
      const Datums columns = rows.at(row);
      summary.accumulators.update(rows.group, rows.entry,
                                  Evaluator(stage_, columns).evaluate(summary.described.arguments),
                                  b_.int64(weight));
    });
  };
  const Int64 heldBegin = summary.begin.load(rows.entry), heldEnd = summary.end.load(rows.entry);
  Bool reuses = equal(heldBegin, begin);
  if (summary.retracts) {
    const Bool stored = !(heldBegin < runtime::patternFirst(b_, rows.search));
    reuses = reuses | (stored & (heldBegin < begin) & (begin - heldBegin < heldEnd - begin));
  }
  reuses = reuses & !(end < heldEnd);
  b_.ifElse(
      reuses,
      [&] {
        if (summary.retracts) update(heldBegin, begin, -1);
      },
      [&] { summary.accumulators.release(rows.group, rows.entry); });
  update(select(reuses, heldEnd, begin), end, 1);
  summary.begin.store(rows.entry, begin);
  summary.end.store(rows.entry, end);
  return summary.accumulators.results(rows.group, rows.entry, summary.described.aggregate.results).front();
}

void PatternFormula::release(const PatternRows& rows) const {
  for (const Summary& summary : summaries_) summary.accumulators.release(rows.group, rows.entry);
}

}  // namespace headrace::codegen
