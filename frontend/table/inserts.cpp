#include <utility>

#include "frontend/binder/partitions.h"
#include "frontend/binder/tables.h"
#include "frontend/table/state.h"

namespace headrace {
namespace {

namespace ast = frontend::ast;
using table::checked;
using table::locate;

TablePipeline pipelineOf(const Table& rows, const ir::NodePtr& sink) {
  const std::shared_ptr<table::Session>& session = rows.state()->session;
  session->unclaimed.push_back(sink);
  return TablePipeline(std::make_shared<table::InsertsState>(session, std::vector{sink}));
}

const std::vector<ir::NodePtr>& claim(const table::InsertsState& pipeline) {
  std::erase(pipeline.session->unclaimed, pipeline.sinks.front());
  return pipeline.sinks;
}

std::vector<ir::NodePtr>& sinksOf(table::InsertsState& set, Location where) {
  if (set.sinks.empty()) table::refuse(where, "this statement set has no insert");
  return set.sinks;
}

}  // namespace

TablePipeline Table::insertInto(std::string_view path, Location where) const {
  return insertInto(path, false, where);
}

TablePipeline Table::insertInto(const TableDescriptor& sink, Location where) const {
  return insertInto(sink, false, where);
}

TablePipeline Table::insertInto(std::string_view path, bool overwrite, Location where) const {
  const ast::Inserts insert{{{table::parsePath(path, where), {}, state()->bound(), overwrite}}};
  return pipelineOf(*this, checked(where, [&] {
    return state()->session->binder().bind({insert, locate(where)})->plan.sinks.front();
  }));
}

TablePipeline Table::insertInto(const TableDescriptor& sink, bool overwrite, Location where) const {
  TableDescriptor described = sink;
  if (!described.definition) {
    Schema& schema = described.definition.emplace();
    for (const Field& column : getResolvedSchema().columns)
      schema.column(column.name, column.type.root() == TypeRoot::Null ? DataTypes::STRING() : column.type);
  }
  const ast::Identifier name{"anonymous", locate(where)};
  const ast::CreateTable definition = table::definitionOf({{name}}, described, where);
  return pipelineOf(*this, checked(where, [&] {
    const frontend::Settings& settings = state()->session->binder().settings();
    return frontend::bindInsert(frontend::defineTable(definition, settings),
                                {.table = {name}, .overwrite = overwrite}, state()->rows(), settings);
  }));
}

TableResult Table::executeInsert(std::string_view path, Location where) const {
  return insertInto(path, where).execute(where);
}

TableResult Table::executeInsert(const TableDescriptor& sink, Location where) const {
  return insertInto(sink, where).execute(where);
}

TableResult TablePipeline::execute(Location where) const {
  return checked(where, [&] { return state()->session->startInserts(claim(*state())); });
}

std::string TablePipeline::explain(Explain form, Location where) const {
  return checked(where, [&] { return table::explain(state()->session->jobOf(claim(*state())), form); });
}

StatementSet StatementSet::add(const TablePipeline& pipeline, Location /*where*/) const {
  // A copy, since a job knows each sink by its node, and a pipeline may be added twice.
  state()->sinks.push_back(std::make_shared<const ir::Node>(*claim(*pipeline.state()).front()));
  return *this;
}

StatementSet StatementSet::addInsert(std::string_view path, const Table& rows, Location where) const {
  return add(rows.insertInto(path, where), where);
}

StatementSet StatementSet::addInsert(const TableDescriptor& sink, const Table& rows, Location where) const {
  return add(rows.insertInto(sink, where), where);
}

StatementSet StatementSet::addInsertSql(std::string_view statement, Location where) const {
  const ast::Statement parsed = table::parseStatement(statement, where);
  if (!std::holds_alternative<ast::Inserts>(parsed.form))
    table::refuse(where, "addInsertSql takes an INSERT");
  const frontend::BoundJob job = checked(where, [&] { return *state()->session->binder().bind(parsed); });
  state()->sinks.insert(state()->sinks.end(), job.plan.sinks.begin(), job.plan.sinks.end());
  return *this;
}

TableResult StatementSet::execute(Location where) const {
  return checked(where,
                 [&] { return state()->session->startInserts(std::exchange(sinksOf(*state(), where), {})); });
}

void StatementSet::attachAsDataStream(Location where) const {
  const table::Session& session = *state()->session;
  for (ir::NodePtr& sink : std::exchange(sinksOf(*state(), where), {}))
    session.streams->sinks.push_back({std::move(sink), session.configuration.state()});
}

std::string StatementSet::explain(Explain form, Location where) const {
  return checked(where,
                 [&] { return table::explain(state()->session->jobOf(sinksOf(*state(), where)), form); });
}

}  // namespace headrace
