#include "ir/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ir/keys.h"
#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

constexpr std::string_view kSecretWords[] = {
    "password", "passwd",       "secret",      "token",        "credential", "jaas",
    "auth",     "apikey",       "api-key",     "access-key",   "access.key", "account.key",
    "private",  "keystore.key", "service-key", "http-headers", "key.pem"};

/// By its key, or as a URL that carries a password: "scheme://user:password@host" or "...?password=".
bool looksSecret(const std::string& key, const std::string& value) {
  const auto mentionsSecret = [](const std::string& text, std::string_view suffix) {
    const std::string lower = absl::AsciiStrToLower(text);
    return std::ranges::any_of(kSecretWords, [&](std::string_view word) {
      return absl::StrContains(lower, std::string(word).append(suffix));
    });
  };
  if (mentionsSecret(key, "") || mentionsSecret(value, "=")) return true;
  const size_t scheme = value.find("://");
  return scheme != std::string::npos && value.find('@', value.find(':', scheme + 1)) != std::string::npos;
}

std::string modeText(ChangelogMode mode) {
  return fmt::format("[+I{}{}]", mode.updates ? (mode.upserts ? " +U" : " -U +U") : "",
                     mode.deletes ? " -D" : "");
}

const Table* tableOf(const Node& node) {
  if (const auto* scan = node.as<Scan>()) return scan->table.get();
  if (const auto* lookup = node.as<LookupJoin>()) return lookup->scan.table.get();
  const auto* sink = node.as<Sink>();
  return sink != nullptr ? sink->table.get() : nullptr;
}

void printTable(const Table& table, Printer& out) {
  out.text("  table ").table(table).text(" ").schema(table.columns);
  if (table.changes.retracts()) out.text(table.changes.upserts ? " upserts" : " changes");
  if (!table.primaryKey.empty())
    out.text(" key ").list(table.primaryKey, [&](const std::string& name) { out.name(name); });
  if (!table.metadata.empty()) {
    out.text(" metadata ").list(table.metadata, [&](const auto& entry) {
      out.name(entry.first).text(" = ").string(entry.second.value);
    });
  }
  if (!table.partitionKeys.empty())
    out.text(" partitioned ").list(table.partitionKeys, [&](const std::string& key) { out.name(key); });
  if (table.overwrite)
    out.text(" overwrite ").list(table.fixedPartition, [&](const std::string& value) { out.string(value); });
  if (!table.options.empty()) {
    out.text(" with ").list(table.options, [&](const auto& entry) {
      const auto& [key, option] = entry;
      out.string(key).text(" = ").string(maskedValue(key, option.value));
    });
  }
  out.text("\n");
}

void printKeys(const Node& node, Printer& out) {
  const Scope scope(node.schema);
  for (const UniqueKey& key : node.keys)
    out.text(key.upsert ? " upsert " : " unique ").list(key.columns, [&](int column) {
      out.column(column, scope);
    });
}

constexpr std::string_view kRoleNames[] = {"", "time", "start", "end"};

void printTimes(const Node& node, Printer& out) {
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(node.times); ++column) {
    if (node.times[column].role != TimeAttribute::Role::None) columns.push_back(column);
  }
  if (columns.empty()) return;
  const Scope scope(node.schema);
  out.text(" attributes ").list(columns, [&](int column) {
    out.column(column, scope).text(" = ").text(kRoleNames[static_cast<size_t>(node.times[column].role)]);
  });
}

void printDetails(const Node& node, Printer& out) {
  rulesOf(node.op).print(node, out);
  if (node.changes.retracts()) out.text(" ").text(modeText(node.changes));
}

class PlanParser {
 public:
  explicit PlanParser(Parser& in) : in_(in) {
    for (const OperatorRules* rules : allOperatorRules()) operatorNames_.push_back(rules->name);
  }

  Plan plan() {
    Plan plan;
    in_.forgetTables();
    in_.expect("plan");
    in_.expect("@");
    plan.name = in_.name();
    in_.expect("{");
    while (!in_.accept("}")) {
      if (in_.accept("table")) {
        table();
      } else if (in_.at("%")) {
        definition();
      } else {
        plan.sinks.push_back(node());
      }
    }
    for (const auto& [label, node] : nodes_) {
      if (!used_.contains(label)) throw Diagnostic(node->location, fmt::format("nothing reads %{}", label));
    }
    return plan;
  }

 private:
  void table() {
    Table& table = in_.declareTable();
    table.columns = in_.schema();
    const bool upserts = in_.accept("upserts");
    if (upserts || in_.accept("changes"))
      table.changes = {.updates = true, .deletes = true, .upserts = upserts};
    if (in_.accept("key")) in_.list([&] { table.primaryKey.push_back(in_.name()); });
    if (in_.accept("metadata")) options(table.metadata, &Parser::name);
    if (in_.accept("partitioned")) in_.list([&] { table.partitionKeys.push_back(in_.name()); });
    table.overwrite = in_.accept("overwrite");
    if (table.overwrite) in_.list([&] { table.fixedPartition.push_back(in_.string()); });
    if (in_.accept("with")) options(table.options, &Parser::string);
  }

  void options(std::map<std::string, Option>& all, std::string (Parser::*parseKey)()) {
    in_.list([&] {
      const Location keyLocation = in_.location();
      Option& option = all[(in_.*parseKey)()];
      in_.expect("=");
      option.keyLocation = keyLocation;
      option.valueLocation = in_.location();
      option.value = in_.string();
    });
  }

  const Token& label() {
    in_.expect("%");
    if (in_.peek().kind != Token::Kind::Number && in_.peek().kind != Token::Kind::Word)
      in_.fail("expected a label");
    return in_.take();
  }

  void definition() {
    const Token& own = label();
    in_.expect("=");
    if (!nodes_.emplace(own.text, node()).second) {
      throw Diagnostic(own.location, fmt::format("%{} is defined twice", own.text));
    }
  }

  NodePtr input() {
    const Token& wanted = label();
    const auto entry = nodes_.find(wanted.text);
    if (entry == nodes_.end())
      throw Diagnostic(wanted.location, fmt::format("%{} is not defined above", wanted.text));
    used_.insert(wanted.text);
    return entry->second;
  }

  NodePtr node() {
    const Location location = in_.location();
    const OperatorRules& rules = *allOperatorRules()[in_.choice(operatorNames_)];
    std::vector<NodePtr> inputs;
    while (!rules.takes(inputs.size()) || (rules.arity == OperatorRules::Arity::Many && in_.at(","))) {
      if (!inputs.empty()) in_.expect(",");
      inputs.push_back(input());
    }
    Operator op = rules.parse(in_, inputs);
    NodePtr made = makeNode(std::move(op), std::move(inputs), location);
    if (in_.at("[")) checkMode(made->changes);
    while (in_.at("upsert") || in_.at("unique")) checkKey(*made);
    if (in_.accept("attributes")) in_.list([&] { checkTime(*made); });
    return made;
  }

  void checkMode(ChangelogMode derived) {
    const Location location = in_.location();
    std::string stated;
    while (!stated.ends_with(']')) {
      if (in_.peek().kind == Token::Kind::End) in_.expect("]");
      stated += in_.take().text;
    }
    std::string expected = modeText(derived);
    std::erase(expected, ' ');
    if (stated != expected) throw Diagnostic(location, "this node emits " + modeText(derived));
  }

  void checkTime(const Node& node) {
    const Location location = in_.location();
    const int column = in_.column(Scope(node.schema));
    in_.expect("=");
    if (in_.choice(std::span(kRoleNames).subspan(1)) + 1 != static_cast<size_t>(node.times[column].role))
      throw Diagnostic(location, "this column is not known to be that");
  }

  void checkKey(const Node& node) {
    const Location location = in_.location();
    const bool upsert = in_.take().text == "upsert";
    const Scope scope(node.schema);
    std::vector<int> columns;
    in_.list([&] { columns.push_back(in_.column(scope)); });
    if (!(upsert ? isUpsertKey(node, columns) : isUnique(node, columns)))
      throw Diagnostic(location, "this node is not known to have that key");
  }

  Parser& in_;
  std::vector<std::string_view> operatorNames_;
  std::map<std::string, NodePtr> nodes_;
  std::set<std::string> used_;
};

}  // namespace

std::string maskedValue(const std::string& key, const std::string& value) {
  return looksSecret(key, value) ? "******" : value;
}

std::string print(const Plan& plan) {
  const std::vector<const Node*> nodes = nodesInOrder(plan);
  Printer out;
  out.text("plan @").name(plan.name).text(" {\n");
  std::set<const Table*> declared;
  for (const Node* node : nodes) {
    const Table* table = tableOf(*node);
    if (table != nullptr && declared.insert(table).second) printTable(*table, out);
  }
  const bool keysMatter =
      std::ranges::any_of(declared, [](const Table* table) { return !table->primaryKey.empty(); });
  std::map<const Node*, int64_t> labels;
  for (const Node* node : nodes) {
    out.text("  ");
    if (node->as<Sink>() == nullptr) {
      const auto label = std::ssize(labels);
      labels[node] = label;
      out.text("%").integer(label).text(" = ");
    }
    out.text(rulesOf(node->op).name).separated(node->inputs, ",", [&](const NodePtr& input) {
      out.text(" %").integer(labels[input.get()]);
    });
    printDetails(*node, out);
    if (keysMatter) printKeys(*node, out);
    printTimes(*node, out);
    out.text("\n");
  }
  return out.text("}\n").take();
}

std::string printOperator(const Node& node) {
  Printer out;
  printDetails(node, out.text(rulesOf(node.op).name));
  return out.take();
}

std::vector<Plan> parse(const std::shared_ptr<const SourceFile>& file) {
  Parser in(file);
  std::vector<Plan> plans;
  while (in.peek().kind != Token::Kind::End) plans.push_back(PlanParser(in).plan());
  return plans;
}

}  // namespace headrace::ir
