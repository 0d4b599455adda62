#include "codegen/stage_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_set>
#include <utility>

#include "codegen/formats/metadata.h"
#include "codegen/formats/partitions.h"
#include "ir/keys.h"
#include "ir/state_names.h"
#include "ir/text.h"

namespace headrace::codegen {
namespace {

using Input = rt::StageSpec::Input;

std::vector<rt::ColumnSpec> describeColumns(const ir::Schema& schema) {
  std::vector<rt::ColumnSpec> columns;
  for (const auto& [name, type] : schema) {
    columns.push_back({name, type.kind(), type.withNullable(true).toString(), type.precision(), type.scale(),
                       type.nullable(), describeColumns(type.fields())});
  }
  return columns;
}

rt::TableSpec describeTable(const ir::Table& table) {
  rt::TableSpec spec{.name = table.name,
                     .columns = describeColumns(withoutMetadata(table).columns),
                     .partitionKeys = describeColumns(folderKeys(table)),
                     .overwrite = table.overwrite,
                     .fixedPartition = table.fixedPartition,
                     .hint = table.hint};
  for (const std::string& key : table.primaryKey)
    spec.primaryKey.push_back(std::ranges::find(spec.columns, key, &rt::ColumnSpec::name) -
                              spec.columns.begin());
  for (const auto& [column, key] : table.metadata) spec.metadata.push_back(key.value);
  for (const auto& [key, option] : table.options) spec.options[key] = option.value;
  return spec;
}

rt::TableSpec describeLookup(const ir::LookupJoin& join) {
  ir::Table table = *join.scan.table;
  table.primaryKey.clear();
  for (const ir::Join::Key& key : ir::storedKeys(join))
    table.primaryKey.push_back(join.scan.columns[key.columns[1]].name);
  return describeTable(table);
}

/// Such an operator starts a stage, which the exchanges of both its inputs lead to.
bool hasTwoSides(const ir::Node& node) { return node.inputs.size() == 2 && node.as<ir::Union>() == nullptr; }

Input inputOf(const ir::Node& root) {
  const auto* exchange = (hasTwoSides(root) ? root.input() : root).as<ir::Exchange>();
  if (exchange == nullptr) return Input::Source;
  if (exchange->kind == ir::Exchange::Kind::Merge) return Input::Merge;
  return exchange->kind == ir::Exchange::Kind::Hash ? Input::Hash : Input::Single;
}

std::vector<const ir::Node*> exchangesInto(const ir::Node& root) {
  if (hasTwoSides(root)) return {root.inputs[0].get(), root.inputs[1].get()};
  return root.inputs.empty() ? std::vector<const ir::Node*>() : std::vector{&root};
}

// The sources of the right inputs of joins, each before those of the left ones, so that a join has to hold
// only its right input. A streaming join does not wait for either.
std::vector<const ir::Node*> readFirst(const ir::Plan& plan) {
  std::vector<const ir::Node*> sources;
  std::unordered_set<const ir::Node*> seen[2];
  const auto visit = [&](const auto& self, const ir::Node& node, bool awaited) -> void {
    if (!seen[awaited].insert(&node).second) return;
    if (node.inputs.empty() && awaited) sources.push_back(&node);
    const auto* join = node.as<ir::Join>();
    if (join != nullptr && join->emit == ir::Join::Emit::Final) self(self, *node.inputs[1], true);
    for (const ir::NodePtr& input : node.inputs) self(self, *input, awaited);
  };
  for (const ir::NodePtr& sink : plan.sinks) visit(visit, *sink, false);
  return sources;
}

const char* kindOfState(const ir::Node& node) {
  if (hasTwoSides(node)) return "join";
  if (node.as<ir::Aggregate>() != nullptr || node.as<ir::WindowAggregate>() != nullptr) return "GROUP BY";
  if (node.as<ir::TopN>() != nullptr) return "Top-N or deduplication";
  if (node.as<ir::Over>() != nullptr) return "OVER";
  if (node.as<ir::Match>() != nullptr) return "MATCH_RECOGNIZE";
  if (node.as<ir::Windows>() != nullptr) return "SESSION";
  if (node.as<ir::Restate>() != nullptr) return "PRIMARY KEY";
  return node.as<ir::Limit>() != nullptr ? "LIMIT" : "ORDER BY";
}

bool hasLocalTime(const ir::Node& node) { return std::ranges::any_of(node.times, &ir::TimeAttribute::local); }

rt::StateSpec describeState(const ir::Node& node, const ir::StateMeaning& meaning) {
  const std::string place = node.location.toString();
  return {.label = fmt::format("the {}{}{}", kindOfState(node), place.empty() ? "" : " at ", place),
          .name = meaning.name,
          .shape = meaning.shape,
          .columns = meaning.columns,
          .predicates = meaning.predicates,
          .isLocal = hasLocalTime(node) || hasLocalTime(node.input())};
}

const char* whereItRuns(Input input) {
  switch (input) {
    case Input::Source: return "for each block, on any worker";
    case Input::Hash: return "on the owner of each key group";
    case Input::Single: return "on one owner";
    default: return "on any worker";
  }
}

}  // namespace

StagePlan::StagePlan(ir::Plan plan) : plan_(std::move(plan)) {
  for (const ir::NodePtr& sink : plan_.sinks) channels_.emplace(sink.get(), channels_.size());
  for (const ir::Node* node : ir::nodesInOrder(plan_)) {
    readers_[node];
    for (const ir::NodePtr& input : node->inputs) readers_[input.get()].push_back(node);
    if (node->inputs.empty()) sources_.push_back(node);
    if (node->as<ir::LookupJoin>()) lookups_.push_back(node);
    if (node->as<ir::Exchange>()) channels_.emplace(node, channels_.size());
    if (node->inputs.empty() || node->as<ir::Exchange>() || hasTwoSides(*node)) stages_.push_back({node, {}});
  }
  std::erase_if(stages_, [&](const Stage& stage) {
    return stage.root->as<ir::Exchange>() && hasTwoSides(*readers(*stage.root).front());
  });
  for (Stage& stage : stages_) collect(*stage.root, stage.nodes);
}

void StagePlan::collect(const ir::Node& node, std::vector<const ir::Node*>& nodes) const {
  for (const ir::Node* reader : readers(node)) {
    nodes.push_back(reader);
    if (!channels_.contains(reader)) collect(*reader, nodes);
  }
}

rt::JobSpec StagePlan::describe(bool restorable) const {
  std::unordered_map<const ir::Node*, ir::StateMeaning> meanings;
  if (restorable) meanings = ir::describeStates(plan_);
  rt::JobSpec job{.name = plan_.name, .channels = static_cast<uint32_t>(channels_.size())};
  for (const ir::NodePtr& node : plan_.sinks) {
    const ir::TablePtr& table = node->as<ir::Sink>()->table;
    job.sinks.push_back(table ? describeTable(*table)
                              : rt::TableSpec{.name = "result",
                                              .columns = describeColumns(node->input().schema),
                                              .options = {{"connector", "result"}, {"format", "changelog"}}});
    job.sinks.back().updating = node->input().changes.retracts();
  }
  for (const ir::Node* node : lookups_) job.lookups.push_back(describeLookup(*node->as<ir::LookupJoin>()));
  for (const Stage& stage : stages_) {
    rt::StageSpec spec{.input = inputOf(*stage.root)};
    for (const ir::Node* exchange : exchangesInto(*stage.root)) spec.inputs.push_back(channel(*exchange));
    if (spec.input == Input::Source) {
      spec.source = job.sources.size();
      const auto* scan = stage.root->as<ir::Scan>();
      job.sources.push_back(scan ? describeTable(*scan->table)
                                 : rt::TableSpec{.name = "VALUES", .options = {{"connector", "values"}}});
    }
    for (const ir::Node* node : stage.nodes) {
      if (channels_.contains(node) && std::ranges::count(spec.outputs, channel(*node)) == 0)
        spec.outputs.push_back(channel(*node));
    }
    const auto* limit = stage.nodes.empty() ? nullptr : stage.nodes.front()->as<ir::Limit>();
    spec.limits = limit != nullptr && limit->count < std::numeric_limits<int64_t>::max() - limit->offset;
    if (spec.input == Input::Hash || spec.input == Input::Single) {
      const ir::Node* keeper = hasTwoSides(*stage.root) ? stage.root : stage.nodes.front();
      spec.state = describeState(*keeper, meanings[keeper]);
    }
    job.stages.push_back(spec);
  }
  for (const ir::Node* source : readFirst(plan_))
    job.readFirst.push_back(std::ranges::find(sources_, source) - sources_.begin());
  return job;
}

std::string StagePlan::toString() const {
  std::unordered_map<const ir::Node*, size_t> stageOfRoot;
  for (size_t index = 0; index < stages_.size(); ++index) {
    stageOfRoot[stages_[index].root] = index;
    for (const ir::Node* exchange : exchangesInto(*stages_[index].root)) stageOfRoot[exchange] = index;
  }
  std::string text;
  for (const Stage& stage : stages_) {
    text += fmt::format("stage{}, {}:\n", stageOfRoot[stage.root], whereItRuns(inputOf(*stage.root)));
    const auto print = [&](const auto& self, const ir::Node& node, size_t indent) -> void {
      text += std::string(indent, ' ') + ir::printOperator(node);
      if (&node != stage.root && node.as<ir::Exchange>()) {
        text += fmt::format(" -> stage{}\n", stageOfRoot[&node]);
        return;
      }
      text += '\n';
      for (const ir::Node* reader : readers(node)) {
        if (readers(node).size() > 1) text += std::string(indent, ' ') + "branch:\n";
        self(self, *reader, indent + (readers(node).size() > 1 ? 2 : 0));
      }
    };
    print(print, *stage.root, 2);
  }
  return text;
}

}  // namespace headrace::codegen
