#include "ir/state_names.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "ir/nodes/accumulator.h"
#include "ir/nodes/rules.h"
#include "ir/passes/join_sides.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

using Texts = std::vector<std::string>;

std::string digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Texts are built from each other, and would otherwise double with each operator.
std::string bounded(const std::string& text) {
  constexpr size_t kLongest = 160, kShown = 60;
  if (text.size() <= kLongest) return text;
  size_t end = kShown;
  while ((text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "..." + digest(text);
}

std::string textOf(const Expr& expr, const Schema& row) {
  const std::string text = Printer(Printer::Columns::AsNamed).expr(expr, Scope(row)).take();
  return expr.kind == ExprKind::Column ? text : bounded("(" + text + ")");
}

/// Where a node's rows come from.
struct Lineage {
  std::string origin;
  std::set<std::string> filters;  // since the origin
  std::set<std::string> predicates;
  Schema columns;
  /// The operators before it that add columns. It tells a count from a count of those counts.
  int level = 0;

  std::string rows() const { return digest(origin + absl::StrJoin(filters, "\n")); }
};

template <typename Op>
auto& coreOf(Op& op) {
  if constexpr (std::same_as<Op, WindowAggregate>) {
    return op.aggregate;
  } else if constexpr (std::same_as<Op, IntervalJoin>) {
    return op.join;
  } else {
    return op;
  }
}

template <typename Core>
Core* coreAs(Operator& op) {
  return std::visit(
      [](auto& one) -> Core* {
        if constexpr (std::same_as<decltype(coreOf(one)), Core&>) return &coreOf(one);
        return nullptr;
      },
      op);
}

/// One node, over inputs whose columns are named by their lineage.
class Derivation {
 public:
  Derivation(const Node& node, std::vector<Lineage> inputs) : node_(node), inputs_(std::move(inputs)) {
    const bool twoSides = inputs_.size() == 2 && node.as<Union>() == nullptr;
    for (size_t index = 0; index < inputs_.size(); ++index) {
      const std::string side = twoSides ? (index == 0 ? "left." : "right.") : "";
      const std::string branch = inputs_.size() == 1 ? "" : fmt::format("input {}: ", index + 1);
      auto renamed = std::make_shared<Node>(*node.inputs[index]);
      renamed->schema = inputs_[index].columns;
      for (Field& column : renamed->schema) column.name = bounded(side + column.name);
      read_.insert(read_.end(), renamed->schema.begin(), renamed->schema.end());
      node_.inputs[index] = std::move(renamed);
      for (const std::string& test : inputs_[index].predicates)
        own_.predicates.insert(bounded(branch + test));
      own_.level = std::max(own_.level, inputs_[index].level);
    }
  }

  StateMeaning meaning() {
    StateMeaning meaning{.name = name(), .shape = text(Detail::Shape)};
    for (const NodePtr& input : node_.inputs)
      meaning.shape += input->changes.retracts() ? " of changes" : " of rows";
    meaning.predicates.assign(own_.predicates.begin(), own_.predicates.end());
    const Aggregate* aggregate = coreAs<Aggregate>(node_.op);
    for (const Field& column : aggregate != nullptr ? accumulatorsOf(*aggregate) : read_)
      meaning.columns.push_back(column.name + ": " + column.type.toString());
    if (aggregate != nullptr) {
      for (const int key : aggregate->keys) meaning.shape += ", " + read_[key].type.toString();
    }
    return meaning;
  }

  Lineage lineage() {
    const Texts names = std::visit([&](const auto& op) { return derive(op); }, node_.op);
    own_.columns = node_.schema;
    for (size_t index = 0; index < own_.columns.size(); ++index)
      own_.columns[index].name =
          index < names.size() ? names[index] : added(text(Detail::Name), index - names.size());
    if (own_.origin.empty()) own_.origin = name();
    return std::move(own_);
  }

 private:
  enum class Detail : uint8_t { Name, Shape };

  std::string name() {
    if (const std::string* given = stateNameOf(node_.op); given != nullptr && !given->empty()) return *given;
    std::string all = text(Detail::Name);
    for (const Lineage& input : inputs_) all += input.rows();
    return digest(all);
  }

  std::string print(const Operator& op) const {
    Printer out(Printer::Columns::AsNamed);
    rulesOf(op).print({.op = op, .inputs = node_.inputs, .schema = node_.schema}, out.text(rulesOf(op).name));
    return out.take();
  }

  std::string text(Detail detail) const {
    Operator op = node_.op;
    Texts keys;
    const auto onlyWhether = [&](Ttl& ttl) { ttl = detail == Detail::Shape && ttl > 0 ? Ttl(1) : Ttl(); };
    std::visit(
        [&]<typename Op>(Op& one) {
          auto& core = coreOf(one);
          using Core = std::remove_reference_t<decltype(core)>;
          if constexpr (std::same_as<Core, Join>) {
            std::ranges::for_each(core.ttl, onlyWhether);
            if (detail == Detail::Shape && core.kind == Join::Kind::Inner) core.condition = nullptr;
          } else if constexpr (requires { core.ttl; }) {
            onlyWhether(core.ttl);
          }
          if constexpr (std::same_as<Core, Aggregate>) {
            for (const int key : core.keys) keys.push_back(read_[key].name);
            core = {.emit = core.emit, .ttl = core.ttl, .merges = core.merges};
          } else if constexpr (std::same_as<Op, TemporalJoin>) {
            if (detail == Detail::Shape) one.condition = nullptr;
          } else if constexpr (std::same_as<Op, Over>) {
            if (detail == Detail::Name) one.functions.clear();
          } else if constexpr (std::same_as<Op, TopN>) {
            one.rank.reset();
          } else if constexpr (std::same_as<Op, Match>) {
            if (detail == Detail::Name) one.measures = {};
            one.names.assign(one.keys.size() + one.measures.values.size(), "measure");
          }
        },
        op);
    return print(op) + (keys.empty() ? "" : " by " + absl::StrJoin(keys, ", "));
  }

  std::string added(const std::string& how, size_t index) const {
    return bounded(fmt::format("({}).{}{}", how, index, mark()));
  }
  std::string mark() const { return own_.level < 2 ? "" : fmt::format("@{}", own_.level); }

  /// Each with its argument's type.
  Schema accumulatorsOf(const Aggregate& aggregate) const {
    Schema all;
    const Scope input(read_);
    for (const Accumulator& accumulator : aggregate.accumulators) {
      Printer out(Printer::Columns::AsNamed);
      printAccumulator(accumulator, input, out);
      all.push_back(
          {bounded(out.take()), accumulator.argument ? read_[*accumulator.argument].type : Type::bigint()});
    }
    return all;
  }

  void keepRows() {
    own_.origin = inputs_.front().origin;
    own_.filters = inputs_.front().filters;
  }
  void passed(const ExprPtr& condition, const Schema& row) {
    for (const ExprPtr& test : conjunctsOf(condition)) {
      own_.predicates.insert(textOf(*test, row));
      if (!own_.origin.empty()) own_.filters.insert(textOf(*test, row));
    }
  }

  // Each of these names the first of the node's columns. Any others go by the operator's text.

  template <typename Op>
  Texts derive(const Op& op) {
    if constexpr (requires { op.condition; } && !std::same_as<Op, Unnest> && !std::same_as<Op, LookupJoin>)
      passed(op.condition, read_);
    ++own_.level;
    return fieldNames(read_);
  }

  template <typename Op>
    requires std::same_as<Op, Exchange> || std::same_as<Op, Watermark>
  Texts derive(const Op& /*op*/) {
    keepRows();
    return fieldNames(read_);
  }

  Texts derive(const Scan& scan) {
    own_.origin = scan.table->name + scan.table->hint;
    Schema row = scan.columns;
    for (Field& column : row)
      column.name = Printer().name(scan.table->name).text(".").name(column.name).take();
    for (const ExprPtr& filter : scan.filters) passed(filter, row);
    return fieldNames(row);
  }

  /// By name, since pruning drops some.
  Texts derive(const Values& values) { return fieldNames(values.columns); }

  Texts derive(const Filter& filter) {
    keepRows();
    passed(filter.condition, read_);
    return fieldNames(read_);
  }

  Texts derive(const Project& project) {
    keepRows();
    Texts names;
    for (const ExprPtr& value : project.values) names.push_back(textOf(*value, read_));
    return names;
  }

  Texts derive(const Union& /*op*/) {
    Texts names(node_.schema.size());
    for (size_t index = 0; index < read_.size(); ++index) {
      std::string& name = names[index % names.size()];
      name = name.empty() ? read_[index].name : bounded(name + " | " + read_[index].name);
    }
    return names;
  }

  Texts derive(const Aggregate& aggregate) {
    ++own_.level;
    Texts names;
    for (const int key : aggregate.keys) names.push_back(read_[key].name);
    Schema values = accumulatorsOf(aggregate);
    for (Field& value : values) value.name += mark();
    for (const ExprPtr& result : aggregate.results) names.push_back(textOf(*result, values));
    return names;
  }
  Texts derive(const WindowAggregate& windowed) { return derive(windowed.aggregate); }

  Texts derive(const Join& join) {
    ++own_.level;
    passed(join.condition, read_);
    return fieldNames(join.pairs() ? read_ : node_.inputs[join.keep(0) != Join::Keep::None ? 0 : 1]->schema);
  }
  Texts derive(const IntervalJoin& interval) { return derive(interval.join); }

  Texts derive(const LookupJoin& join) {
    own_.origin = digest(name() + join.scan.table->hint);
    Schema looked = join.scan.columns, row = read_;
    for (Field& column : looked)
      column.name = Printer().name(join.scan.table->name).text(".").name(column.name).take();
    ++own_.level;
    for (const ExprPtr& value : join.table.values)
      row.push_back({textOf(*value, looked) + mark(), value->type});
    passed(join.condition, row);
    for (const ExprPtr& filter : join.scan.filters) passed(filter, looked);
    return fieldNames(row);
  }

  Texts derive(const Over& over) {
    ++own_.level;
    Texts names = fieldNames(read_);
    for (const Over::Function& function : over.functions)
      names.push_back(added(print(Over{over.emit, over.keys, over.order, {function}}), 0));
    return names;
  }

  Texts derive(const Match& match) {
    ++own_.level;
    Texts names;
    for (const int key : match.keys) names.push_back(read_[key].name);
    const std::string whole = text(Detail::Shape);
    while (names.size() < match.names.size()) names.push_back(added(whole, names.size()));
    return names;
  }

  Node node_;
  std::vector<Lineage> inputs_;
  Schema read_;  // the inputs' columns, side by side
  Lineage own_;
};

void forEachDerivation(const Plan& plan, const std::function<void(const Node&, Derivation&)>& visit) {
  std::unordered_map<const Node*, Lineage> lineages;
  for (const Node* node : nodesInOrder(plan)) {
    std::vector<Lineage> inputs;
    for (const NodePtr& input : node->inputs) inputs.push_back(lineages.at(input.get()));
    Derivation derivation(*node, std::move(inputs));
    visit(*node, derivation);
    lineages[node] = derivation.lineage();
  }
}

}  // namespace

std::string* stateNameOf(Operator& op) {
  return std::visit(
      [](auto& one) -> std::string* {
        if constexpr (requires { coreOf(one).stateName; }) return &coreOf(one).stateName;
        return nullptr;
      },
      op);
}

std::unordered_map<const Node*, StateMeaning> describeStates(const Plan& plan) {
  std::unordered_map<const Node*, StateMeaning> meanings;
  forEachDerivation(plan, [&](const Node& node, Derivation& derivation) {
    if (!node.inputs.empty()) meanings[&node] = derivation.meaning();
  });
  return meanings;
}

std::string fingerprint(const Plan& plan) {
  const std::unordered_map<const Node*, StateMeaning> meanings = describeStates(plan);
  std::multiset<std::string> inserts;
  for (const NodePtr& sink : plan.sinks) {
    const StateMeaning& meaning = meanings.at(sink.get());
    inserts.insert(meaning.name + absl::StrJoin(meaning.columns, "\n"));
  }
  return digest(absl::StrJoin(inserts, "\n"));
}

}  // namespace headrace::ir
