#include "headrace/environment.h"

#include <algorithm>
#include <utility>

#include "connectors/options.h"
#include "frontend/binder/tables.h"
#include "frontend/table/state.h"

namespace headrace {
namespace {

namespace ast = frontend::ast;
using table::checked;
using table::locate;

EnvironmentSettings inMode(const char* mode, Location where) {
  return {Configuration().set("execution.runtime-mode", mode, where)};
}

void define(table::Session& session, ast::Statement::Form form, Location where) {
  checked(where, [&] { session.binder().bind({std::move(form), locate(where)}); });
}

bool dropTemporary(table::Session& session, std::string_view path, bool view, Location where) {
  const ast::Name name = table::parsePath(path, where);
  if (checked(where, [&] { return session.binder().catalog().findTemporary(name); }) == nullptr) return false;
  define(session, ast::Drop{{.name = name, .temporary = true}, view}, where);
  return true;
}

}  // namespace

Configuration::Configuration() : Handle(std::make_shared<table::ConfigurationState>()) {}

Configuration Configuration::set(const std::string& key, std::string value, Location where) const {
  state()->own[key] = {std::move(value), locate(where), locate(where)};
  return *this;
}

Configuration Configuration::addAll(const Configuration& other) const {
  for (const auto& [key, option] : other.state()->merged()) state()->own[key] = option;
  return *this;
}

bool Configuration::remove(const std::string& key) const { return state()->own.erase(key) != 0; }

std::optional<std::string> Configuration::get(const std::string& key) const {
  const Options all = toMap();
  return all.contains(key) ? std::optional(all.at(key)) : std::nullopt;
}

std::optional<int64_t> Configuration::getMillis(const std::string& key, Location where) const {
  const Options all = toMap();
  if (!all.contains(key)) return std::nullopt;
  const connectors::OptionSpec spec{key, connectors::OptionSpec::Kind::Duration, ""};
  if (const auto fault = connectors::checkValues({{key, all.at(key)}}, {&spec, 1}))
    table::refuse(where, fault->message);
  return connectors::durationOption(all, key)->count();
}

Options Configuration::toMap() const {
  Options all;
  for (const auto& [key, option] : state()->merged()) all[key] = option.value;
  return all;
}

EnvironmentSettings::Builder EnvironmentSettings::newInstance() { return {}; }
EnvironmentSettings EnvironmentSettings::inStreamingMode(Location where) {
  return inMode("streaming", where);
}
EnvironmentSettings EnvironmentSettings::inBatchMode(Location where) { return inMode("batch", where); }

TableDescriptor& TableDescriptor::format(const FormatDescriptor& format, const std::string& key) {
  // 'value.format' = 'csv' has the options 'value.csv.*'.
  const std::string prefix = key.substr(0, key.rfind('.') + 1) + format.name + ".";
  for (const auto& [name, value] : format.options) option(prefix + name, value);
  return option(key, format.name);
}

ast::CreateTable table::definitionOf(ast::Target target, const TableDescriptor& descriptor, Location where) {
  if (!descriptor.definition || descriptor.definition->columns.empty())
    refuse(where, "this table needs a schema with at least one column");
  const Schema& schema = *descriptor.definition;
  const ir::Location location = locate(where);
  ast::CreateTable table{.target = std::move(target)};
  for (const Schema::Column& column : schema.columns) {
    if (!column.type && !column.computed)
      refuse(where, "column '" + column.name + "' needs a type or an expression");
    ast::ColumnDefinition& definition = table.columns.emplace_back(ast::Identifier{column.name, location});
    if (column.type) definition.type = *column.type->state();
    if (column.computed) definition.computed = column.computed->state()->tree;
    if (column.metadata)
      definition.metadata = {{column.metadata->empty() ? column.name : *column.metadata, location},
                             column.isVirtual};
  }
  for (const std::string& name : schema.key) table.primaryKey.push_back({name, location});
  for (const std::string& name : descriptor.partitionKeys) table.partitionKeys.push_back({name, location});
  if (schema.eventTime)
    table.watermark = {{{schema.eventTime->column, location}}, schema.eventTime->value.state()->tree};
  for (const auto& [key, value] : descriptor.options) table.options[key] = {value, location, location};
  return table;
}

TableEnvironment TableEnvironment::create(const EnvironmentSettings& settings) {
  return StreamTableEnvironment::create(StreamExecutionEnvironment::getExecutionEnvironment(), settings);
}

StreamTableEnvironment StreamTableEnvironment::create(const StreamExecutionEnvironment& streams,
                                                      const EnvironmentSettings& settings) {
  return StreamTableEnvironment(std::make_shared<table::Session>(streams.state(), settings));
}

TableConfig TableEnvironment::getConfig() const { return TableConfig(state()->configuration); }

TableResult TableEnvironment::executeSql(std::string_view statement, Location where) const {
  const ast::Statement parsed = table::parseStatement(statement, where);
  table::Session& session = *state();
  table::Settings& settings = session.configuration.state()->own;
  return checked(where, [&] {
    if (const auto* query = std::get_if<ast::QueryPtr>(&parsed.form))
      return session.startQuery(session.binder().rowsOf(**query), where);
    if (const auto* set = std::get_if<ast::Set>(&parsed.form)) {
      frontend::emitFor({{set->key, set->option}});
      settings[set->key] = set->option;
    } else if (const auto* reset = std::get_if<ast::Reset>(&parsed.form)) {
      std::erase_if(settings,
                    [&](const auto& setting) { return !reset->key || setting.first == reset->key; });
    } else if (std::optional<frontend::BoundJob> job = session.binder().bind(parsed)) {
      if (std::exchange(job->onlyExplains, false))
        return table::textResult(table::explain(*job, Explain::Optimized));
      return session.startInserts(std::move(job->plan.sinks));
    }
    return table::textResult("OK");
  });
}

Table TableEnvironment::sqlQuery(std::string_view query, Location where) const {
  const ast::Statement parsed = table::parseStatement(query, where);
  if (!std::holds_alternative<ast::QueryPtr>(parsed.form))
    table::refuse(where, "sqlQuery takes a query; give any other statement to executeSql");
  // Bound as a whole, since only the API's own operations may be taken apart and bound again.
  const Table rows = table::makeTable(state(), std::get<ast::QueryPtr>(parsed.form), where);
  return table::makeTable(state(), rows.state()->bound(), where);
}

std::string TableEnvironment::explainSql(std::string_view statement, Explain form, Location where) const {
  const ast::Statement parsed = table::parseStatement(statement, where);
  if (!std::holds_alternative<ast::QueryPtr>(parsed.form) &&
      !std::holds_alternative<ast::Inserts>(parsed.form))
    table::refuse(where, "explainSql takes a query or an INSERT");
  return checked(where, [&] { return table::explain(*state()->binder().bind(parsed), form); });
}

Table TableEnvironment::from(std::string_view path, Location where) const {
  return table::makeTable(
      state(), ast::makeQuery(ast::TableName{table::parsePath(path, where)}, locate(where)), where);
}

Table TableEnvironment::from(const TableDescriptor& source, Location where) const {
  const ast::CreateTable definition = table::definitionOf({{{"anonymous", locate(where)}}}, source, where);
  const frontend::Relation rows =
      checked(where, [&] { return frontend::defineTable(definition, state()->binder().settings()).rows; });
  return table::makeTable(state(), ast::makeQuery(ast::Bound{rows.node, rows.columns}, locate(where)), where);
}

Table TableEnvironment::fromValues(const std::vector<Value>& rows, const std::optional<DataType>& type,
                                   Location where) const {
  const DataStream stream = StreamExecutionEnvironment(state()->streams).fromCollection(rows, type, where);
  return StreamTableEnvironment(state()).fromDataStream(stream, where);
}

void TableEnvironment::createTable(std::string_view path, const TableDescriptor& table,
                                   Location where) const {
  define(*state(), table::definitionOf({table::parsePath(path, where)}, table, where), where);
}

void TableEnvironment::createTemporaryTable(std::string_view path, const TableDescriptor& table,
                                            Location where) const {
  define(*state(),
         table::definitionOf({.name = table::parsePath(path, where), .temporary = true}, table, where),
         where);
}

void TableEnvironment::createTemporaryView(std::string_view path, const Table& view, Location where) const {
  define(
      *state(),
      ast::CreateView{{.name = table::parsePath(path, where), .temporary = true}, {}, view.state()->bound()},
      where);
}

ConnectTableDescriptor TableEnvironment::connect(const FileSystem& connector) const {
  return {*this, connector.options};
}

bool TableEnvironment::dropTemporaryTable(std::string_view path, Location where) const {
  return dropTemporary(*state(), path, false, where);
}

bool TableEnvironment::dropTemporaryView(std::string_view path, Location where) const {
  return dropTemporary(*state(), path, true, where);
}

std::vector<std::string> TableEnvironment::listTables() const {
  std::vector<std::string> names = checked({"", 0}, [&] { return state()->binder().catalog().names(); });
  std::ranges::sort(names);
  return names;
}

StatementSet TableEnvironment::createStatementSet() const {
  return StatementSet(std::make_shared<table::InsertsState>(state()));
}

void TableEnvironment::execute(const std::string& jobName, Location where) const {
  table::awaitAll(executeAsync(jobName, where));
}

std::vector<JobClient> TableEnvironment::executeAsync(const std::string& jobName, Location where) const {
  for (ir::NodePtr& sink : std::exchange(state()->unclaimed, {}))
    state()->streams->sinks.push_back({std::move(sink), state()->configuration.state()});
  return state()->streams->executeAsync(jobName, where);
}

}  // namespace headrace
