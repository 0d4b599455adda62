#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/binder/binder.h"
#include "frontend/table/engine.h"
#include "frontend/table/errors.h"
#include "headrace/environment.h"

// What the API's handles refer to. Call its functions inside `checked`.
namespace headrace::table {

using frontend::Relation;
using frontend::Settings;

struct ExpressionState {
  ast::ExprPtr tree;
  /// The caller's, even where the tree was parsed from text.
  ir::Location place;
  std::optional<ast::Identifier> alias = {};
  bool descending = false;
};

struct ConfigurationState {
  Settings own;
  std::shared_ptr<const ConfigurationState> beneath;

  Settings merged() const;
};

/// A sink of the job that a StreamExecutionEnvironment is putting together.
struct PendingSink {
  ir::NodePtr node;
  /// Of the environment that made its rows.
  std::shared_ptr<const ConfigurationState> configuration;
};

struct Streams {
  Configuration configuration;
  std::vector<PendingSink> sinks;
  /// The inserts of its table environments, until they settle.
  std::vector<std::shared_ptr<Job>> inserts;
  bool insertedSinceExecute = false;
  std::shared_ptr<engine::Program> program = {};

  /// Takes the sinks.
  frontend::BoundJob takeJob(const std::string& name);
  std::vector<JobClient> executeAsync(const std::string& name, Location where);
};

/// A table environment.
class Session {
 public:
  Session(std::shared_ptr<Streams> streams, const EnvironmentSettings& initial);

  /// With the settings as they are now.
  frontend::Binder& binder();
  frontend::BoundJob jobOf(std::vector<ir::NodePtr> sinks);

  TableResult startQuery(const Relation& rows, Location where);
  TableResult startInserts(std::vector<ir::NodePtr> sinks);

  const std::shared_ptr<Streams> streams;
  const Configuration configuration;
  /// Of each `insertInto` that nothing has been done with.
  std::vector<ir::NodePtr> unclaimed;
  int unnamedTables = 0;

 private:
  frontend::Binder binder_{{}};
  bool callerWaits_;
};

struct TableState {
  std::shared_ptr<Session> session;
  /// Its last operation, whose inputs are ast::Bound.
  ast::QueryPtr query;
  Relation relation;
  /// Why it cannot be read as it is: a stream's `orderBy` waits for its `fetch`. Then only its columns count.
  std::string unfinished = {};
  mutable std::string viewName = {};

  const Relation& rows() const {
    if (!unfinished.empty()) throw ValidationException(unfinished);
    return relation;
  }
  /// For a query that reads it.
  ast::QueryPtr bound() const {
    return ast::makeQuery(ast::Bound{rows().node, rows().columns}, query->location);
  }
};

struct GroupingState {
  Table input;
  Expressions keys;
};

struct OverWindowState {
  frontend::ast::NamedWindow named;
};

struct OverWindowedState {
  Table input;
  std::vector<frontend::ast::NamedWindow> windows;
};

struct InsertsState {
  std::shared_ptr<Session> session;
  std::vector<ir::NodePtr> sinks;
};

struct StreamState {
  enum class Element : uint8_t { Row, Plain, Pair };

  std::shared_ptr<Streams> streams;
  std::shared_ptr<const ConfigurationState> configuration;
  Relation rows;
  Element element = Element::Row;
  bool upserts = false;
};

struct ResultState {
  ir::Schema columns;
  std::shared_ptr<Job> job;  // may be null
  std::shared_ptr<RowReader> reader;
  bool isQuery = false;
  Settings settings = {};
  bool taken = false;
};

// session.cpp
Table makeTable(const std::shared_ptr<Session>& session, const ast::QueryPtr& query, Location where);
/// Of a statement that moves no rows: "OK", or a plan.
TableResult textResult(const std::string& text);
/// Checks that the plan was bound in the runtime mode that the settings have now.
frontend::BoundJob makeJob(ir::Plan plan, Settings settings);
std::string explain(const frontend::BoundJob& job, Explain form);
void awaitAll(std::vector<JobClient> jobs);

// streams.cpp
/// A sink whose packed rows go to `take`. They have the types of `rows.node`.
ir::NodePtr sinkInto(const Relation& rows, std::function<bool(std::string_view)> take,
                     const ir::Location& location);

// environment.cpp
ast::CreateTable definitionOf(ast::Target target, const TableDescriptor& descriptor, Location where);

}  // namespace headrace::table
