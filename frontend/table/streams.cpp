#include <fmt/core.h>

#include <utility>

#include "frontend/binder/tables.h"
#include "frontend/table/job.h"
#include "frontend/table/state.h"

namespace headrace {
namespace {

namespace ast = frontend::ast;
using Element = table::StreamState::Element;
using Take = std::function<bool(std::string_view)>;
using table::checked;
using table::locate;

constexpr size_t kRowsPerBatch = 1024;

ir::TablePtr programTable(std::string name, ir::Schema columns, ir::ProgramEnd end,
                          const ir::Location& location, bool retracts = false) {
  return std::make_shared<const ir::Table>(
      ir::Table{.name = std::move(name),
                .columns = std::move(columns),
                .options = {{"connector", {.value = std::string(connectors::kProgramConnector)}}},
                .location = location,
                .program = std::make_shared<ir::ProgramEnd>(std::move(end)),
                .changes = {.updates = retracts, .deletes = retracts}});
}

/// The columns of the rows that a sink gets.
ir::Schema packedColumns(const frontend::Relation& rows) {
  ir::Schema columns = rows.node->schema;
  const frontend::Names names = frontend::madeUnique(frontend::namesOf(rows.columns));
  for (size_t index = 0; index < columns.size(); ++index) columns[index].name = names[index];
  return columns;
}

Take withoutUpdateBefore(Take take, const ir::Schema& columns) {
  return [take = std::move(take), unpacker = table::Unpacker(columns), row = Row(),
          kept = std::string()](std::string_view packed) mutable {
    kept.clear();
    while (!packed.empty()) {
      const char* start = packed.data();
      unpacker.read(packed, row);
      if (row.kind != RowKind::UpdateBefore) kept.append(start, packed.data());
    }
    return kept.empty() || take(kept);
  };
}

void addPackedSink(const table::StreamState& stream, Take take, Location where) {
  if (stream.upserts) take = withoutUpdateBefore(std::move(take), packedColumns(stream.rows));
  const ir::NodePtr sink =
      checked(where, [&] { return table::sinkInto(stream.rows, std::move(take), locate(where)); });
  stream.streams->sinks.push_back({sink, stream.configuration});
}

DataStream streamOf(const table::Session& session, const Table& rows, Element element, bool upserts = false) {
  return DataStream(std::make_shared<const table::StreamState>(session.streams, session.configuration.state(),
                                                               rows.state()->rows(), element, upserts));
}

table::engine::Parallelism parallelismOf(const table::Streams& streams, Location where) {
  return checked(where,
                 [&] { return table::engine::parallelismOf(streams.configuration.state()->merged()); });
}

}  // namespace

ir::NodePtr table::sinkInto(const Relation& rows, Take take, const ir::Location& location) {
  return ir::makeNode(
      ir::Sink{programTable("query", packedColumns(rows), {.take = std::move(take)}, location)}, {rows.node},
      location);
}

StreamExecutionEnvironment StreamExecutionEnvironment::getExecutionEnvironment(
    const Configuration& configuration) {
  return StreamExecutionEnvironment(std::make_shared<table::Streams>(Configuration().addAll(configuration)));
}

Configuration StreamExecutionEnvironment::getConfiguration() const { return state()->configuration; }

StreamExecutionEnvironment StreamExecutionEnvironment::setParallelism(int threads, Location where) const {
  getConfiguration().set("parallelism.default", std::to_string(threads), where);
  return *this;
}

StreamExecutionEnvironment StreamExecutionEnvironment::setMaxParallelism(int keyGroups,
                                                                         Location where) const {
  getConfiguration().set("pipeline.max-parallelism", std::to_string(keyGroups), where);
  return *this;
}

StreamExecutionEnvironment StreamExecutionEnvironment::setRuntimeMode(RuntimeExecutionMode mode,
                                                                      Location where) const {
  getConfiguration().set("execution.runtime-mode",
                         mode == RuntimeExecutionMode::Batch ? "batch" : "streaming", where);
  return *this;
}

StreamExecutionEnvironment StreamExecutionEnvironment::enableCheckpointing(int64_t intervalMillis,
                                                                           CheckpointingMode mode,
                                                                           Location where) const {
  getConfiguration()
      .set("execution.checkpointing.interval", fmt::format("{} ms", intervalMillis), where)
      .set("execution.checkpointing.mode",
           mode == CheckpointingMode::ExactlyOnce ? "EXACTLY_ONCE" : "AT_LEAST_ONCE", where);
  return *this;
}

int StreamExecutionEnvironment::getParallelism(Location where) const {
  return parallelismOf(*state(), where).threads;
}
int StreamExecutionEnvironment::getMaxParallelism(Location where) const {
  return parallelismOf(*state(), where).keyGroups;
}

DataStream StreamExecutionEnvironment::fromCollection(const std::vector<Value>& elements,
                                                      const std::optional<DataType>& type,
                                                      Location where) const {
  if (elements.empty() && !type) table::refuse(where, "an empty collection needs a type");
  return checked(where, [&] {
    const ir::Type element = type ? *type->state() : table::commonTypeOf(elements);
    const bool plain = element.kind() != TypeKind::Row;
    const ir::Schema columns = plain ? ir::Schema{{"f0", element}} : element.fields();
    if (columns.empty()) table::refuse(where, "a table needs at least one column");
    const bool retracts = std::ranges::any_of(elements, [](const Value& value) {
      return std::holds_alternative<Row>(value.variant) &&
             std::get<Row>(value.variant).kind != RowKind::Insert;
    });
    const ir::TablePtr source = programTable("collection", columns, {.rows = table::pack(elements, element)},
                                             locate(where), retracts);
    const ir::NodePtr scan =
        ir::makeNode(ir::Scan{.table = source, .columns = columns}, {}, source->location);
    return DataStream(std::make_shared<const table::StreamState>(state(), state()->configuration.state(),
                                                                 frontend::relationOf(scan),
                                                                 plain ? Element::Plain : Element::Row));
  });
}

void StreamExecutionEnvironment::execute(const std::string& jobName, Location where) const {
  table::awaitAll(executeAsync(jobName, where));
}

std::vector<JobClient> StreamExecutionEnvironment::executeAsync(const std::string& jobName,
                                                                Location where) const {
  return state()->executeAsync(jobName, where);
}

Table StreamTableEnvironment::fromDataStream(const DataStream& stream, Location where) const {
  const frontend::Relation& rows = stream.state()->rows;
  if (rows.node->changes.retracts())
    table::refuse(where, "fromDataStream takes a stream that only appends; use fromChangelogStream");
  return table::makeTable(state(), ast::makeQuery(ast::Bound{rows.node, rows.columns}, locate(where)), where);
}

Table StreamTableEnvironment::fromChangelogStream(const DataStream& stream, const Schema& schema,
                                                  ChangelogMode mode, Location where) const {
  if (mode == ChangelogMode::InsertOnly) return fromDataStream(stream, where);
  const bool upserts = mode == ChangelogMode::Upsert || stream.state()->upserts;
  if (upserts && schema.key.empty())
    table::refuse(where, "a stream of upserts needs a Schema with a primary key");
  frontend::Relation rows = stream.state()->rows;
  checked(where, [&] {
    const ir::Location location = locate(where);
    if (!schema.columns.empty() || schema.eventTime)
      ir::notSupportedYet(location, "a stream's Schema with more than a primary key");
    if (frontend::emitFor(state()->binder().settings()) != ir::Aggregate::Emit::Changes)
      throw ir::Diagnostic(location, "batch mode cannot read a changelog stream; use streaming mode");
    ir::Restate normalize{ir::Restate::Kind::Normalize, {}};
    const frontend::Names names = frontend::namesOf(rows.columns);
    for (const std::string& name : schema.key) {
      if (std::ranges::count(names, name) == 0) frontend::unknownName("column", {name, location}, names);
      normalize.keys.push_back(std::ranges::find(names, name) - names.begin());
    }
    if (upserts) rows.node = ir::makeNode(std::move(normalize), {rows.node}, location);
  });
  return table::makeTable(state(), ast::makeQuery(ast::Bound{rows.node, rows.columns}, locate(where)), where);
}

DataStream StreamTableEnvironment::toDataStream(const Table& table, Location where) const {
  return toChangelogStream(table, ChangelogMode::InsertOnly, where);
}

DataStream StreamTableEnvironment::toAppendStream(const Table& table, Location where) const {
  return toDataStream(table, where);
}

DataStream StreamTableEnvironment::toChangelogStream(const Table& table, ChangelogMode mode,
                                                     Location where) const {
  if (mode == ChangelogMode::InsertOnly) {
    checked(where, [&] {
      frontend::refuseUpdates(*table.state()->rows().node,
                              "unlike a changelog or retract stream, this stream", locate(where));
    });
  }
  return streamOf(*state(), table, Element::Row, mode == ChangelogMode::Upsert);
}

DataStream StreamTableEnvironment::toRetractStream(const Table& table, Location /*where*/) const {
  return streamOf(*state(), table, Element::Pair);
}

DataType DataStream::getType() const {
  const ir::Schema columns = packedColumns(state()->rows);
  return table::dataType(state()->element == Element::Plain ? columns.front().type : ir::Type::row(columns));
}

void DataStream::print(std::string label, Location where) const {
  if (!label.empty()) label += "> ";
  auto take = [label, element = state()->element, unpacker = table::Unpacker(packedColumns(state()->rows)),
               row = Row(), lines = std::string()](std::string_view packed) mutable {
    lines.clear();
    while (!packed.empty()) {
      unpacker.read(packed, row);
      lines += label;
      if (element == Element::Pair) lines += row.adds() ? "(true," : "(false,";
      element == Element::Plain ? table::appendPrinted(lines, row.values.front())
                                : table::appendPrinted(lines, row);
      lines += element == Element::Pair ? ")\n" : "\n";
    }
    return table::engine::print(lines);
  };
  addPackedSink(*state(), std::move(take), where);
}

void DataStream::addSink(std::function<void(const Row&)> sink, Location where) const {
  addBatchSink(
      [sink = std::move(sink)](std::span<const Row> rows) {
        for (const Row& row : rows) sink(row);
      },
      where);
}

void DataStream::addBatchSink(std::function<void(std::span<const Row>)> sink, Location where) const {
  auto take = [sink = std::move(sink), unpacker = table::Unpacker(packedColumns(state()->rows)),
               rows = std::vector<Row>(kRowsPerBatch)](std::string_view packed) mutable {
    while (!packed.empty()) {
      size_t count = 0;
      while (count < rows.size() && !packed.empty()) unpacker.read(packed, rows[count++]);
      sink({rows.data(), count});
    }
    return true;
  };
  addPackedSink(*state(), std::move(take), where);
}

RowIterator DataStream::executeAndCollect(Location where) const {
  const auto job = std::make_shared<table::Job>();
  addPackedSink(
      *state(), [taker = job.get()](std::string_view packed) { return taker->offer(packed); }, where);
  checked(where, [&] {
    job->start(state()->streams->takeJob(""), state()->streams->program, table::Job::AtExit::Cancel);
  });
  return RowIterator(std::make_shared<table::RowReader>(job, packedColumns(state()->rows)));
}

}  // namespace headrace
