#pragma once

#include "codegen/stage_builder.h"

// One generator for each operator. `produce` writes the loop of a stage that starts with the operator, and
// `consume` writes what it does with one row. Both hand their rows on with StageBuilder::emit.
namespace headrace::codegen {

void produce(StageBuilder& stage, const ir::Node& node, const ir::Scan& scan);
void produce(StageBuilder& stage, const ir::Node& node, const ir::Values& values);
void produce(StageBuilder& stage, const ir::Node& node, const ir::Exchange& exchange);
void produce(StageBuilder& stage, const ir::Node& node, const ir::Join& join);
void produce(StageBuilder& stage, const ir::Node& node, const ir::IntervalJoin& join);
void produce(StageBuilder& stage, const ir::Node& node, const ir::TemporalJoin& join);

void consume(StageBuilder& stage, const ir::Node& node, const ir::Filter& filter, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Project& project, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Union& all, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Watermark& watermark, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::CurrentWatermark& current, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Windows& windows, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::WindowAggregate& windowed, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Limit& limit, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Sort& sort, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::TopN& top, const Row& row);
/// For a TopN of which ir::keepsEarliest holds.
void keepEarliest(StageBuilder& stage, const ir::Node& node, const ir::TopN& top, const Row& row);
void keepBest(StageBuilder& stage, const ir::Node& node, const ir::TopN& top, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::TimeSort& sort, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Match& match, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Over& over, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Unnest& unnest, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Aggregate& aggregate, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Restate& restate, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::LookupJoin& join, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Exchange& exchange, const Row& row);
void consume(StageBuilder& stage, const ir::Node& node, const ir::Sink& sink, const Row& row);

/// For an Aggregate that emits changes.
void aggregateChanges(StageBuilder& stage, const ir::Node& node, const Row& row);
/// For a TopN that merges.
/// Whether the Top-N after an exchange is already known to have no place for the row.
Bool isCutOff(StageBuilder& stage, const ir::Node& exchange, const Row& row);
void rankMerged(StageBuilder& stage, const ir::Node& node, const Row& row);
/// The loop over a block of the stage's source table.
void forEachScannedRow(StageBuilder& stage, const ir::Scan& scan, absl::FunctionRef<void(const Row&)> take);
/// The function that reads a block of a LookupJoin's table into its cache.
void fillLookup(StageBuilder& stage, const ir::Node& node);

}  // namespace headrace::codegen
