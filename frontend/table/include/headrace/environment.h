#pragma once

#include <optional>
#include <string>
#include <vector>

#include "headrace/table.h"

namespace headrace::table {
struct ConfigurationState;
struct Streams;
class Session;
}  // namespace headrace::table

namespace headrace::inline api {

/// Settings under Flink's keys. A value is checked when a job is planned with it.
class Configuration : public Handle<table::ConfigurationState> {
 public:
  using Handle::Handle;
  Configuration();

  Configuration set(const std::string& key, std::string value, Location where = {}) const;
  Configuration setString(const std::string& key, std::string value, Location where = {}) const {
    return set(key, std::move(value), where);
  }
  /// Copies every setting of `other`.
  Configuration addAll(const Configuration& other) const;
  /// False if it was not set here.
  bool remove(const std::string& key) const;

  /// A table environment's settings lie over its stream environment's, and these see both.
  std::optional<std::string> get(const std::string& key) const;
  /// Of a duration such as "1 h".
  std::optional<int64_t> getMillis(const std::string& key, Location where = {}) const;
  Options toMap() const;
};

class TableConfig : public Configuration {
 public:
  explicit TableConfig(const Configuration& configuration) : Configuration(configuration) {}

  Configuration getConfiguration() const { return *this; }
  void setLocalTimeZone(std::string zone, Location where = {}) const {
    set("table.local-time-zone", std::move(zone), where);
  }
};

enum class RuntimeExecutionMode : uint8_t { Streaming, Batch };
enum class CheckpointingMode : uint8_t { ExactlyOnce, AtLeastOnce };

/// Which changes a stream may hold. Upsert leaves out -U.
enum class ChangelogMode : uint8_t { All, Upsert, InsertOnly };

struct EnvironmentSettings {
  /// Both `EnvironmentSettings::inBatchMode()` and `newInstance().inBatchMode().build()` work.
  struct Builder;
  static Builder newInstance();
  static EnvironmentSettings inStreamingMode(Location where = {});
  static EnvironmentSettings inBatchMode(Location where = {});

  Configuration configuration;
  /// Starting an insert never waits, even under 'table.dml-sync': for a binding that waits in its own way.
  bool callerWaits = false;
};

struct EnvironmentSettings::Builder {
  Builder& inStreamingMode(Location where = {}) {
    return withConfiguration(EnvironmentSettings::inStreamingMode(where).configuration);
  }
  Builder& inBatchMode(Location where = {}) {
    return withConfiguration(EnvironmentSettings::inBatchMode(where).configuration);
  }
  Builder& withConfiguration(const Configuration& more) {
    configuration.addAll(more);
    return *this;
  }
  Builder& useBlinkPlanner() { return *this; }
  EnvironmentSettings build() const { return {Configuration().addAll(configuration)}; }

  Configuration configuration;
};

/// Holds settings, and the sinks of streams until `execute`. An environment, with its tables and streams,
/// is for one thread at a time.
class StreamExecutionEnvironment : public Handle<table::Streams> {
 public:
  using Handle::Handle;
  /// A new environment, with a copy of the settings.
  static StreamExecutionEnvironment getExecutionEnvironment(const Configuration& configuration = {});

  /// The environment's own: setting a key here is the same as calling its method.
  Configuration getConfiguration() const;
  StreamExecutionEnvironment setParallelism(int threads, Location where = {}) const;
  StreamExecutionEnvironment setMaxParallelism(int keyGroups, Location where = {}) const;
  StreamExecutionEnvironment setRuntimeMode(RuntimeExecutionMode mode, Location where = {}) const;
  StreamExecutionEnvironment enableCheckpointing(int64_t intervalMillis,
                                                 CheckpointingMode mode = CheckpointingMode::ExactlyOnce,
                                                 Location where = {}) const;
  /// What a job would run with now.
  int getParallelism(Location where = {}) const;
  int getMaxParallelism(Location where = {}) const;

  /// Copies the elements, which must be of `type`. With a ROW type they are Rows, and the stream has their
  /// fields as its columns. Without a type, the elements' own is taken.
  DataStream fromCollection(const std::vector<Value>& elements, const std::optional<DataType>& type = {},
                            Location where = {}) const;
  /// Of a container of numbers, strings, Rows, tuples, or whatever else makes a Value.
  template <class Container>
    requires std::convertible_to<typename Container::value_type, Value>
  DataStream fromCollection(const Container& elements, const std::optional<DataType>& type = {},
                            Location where = {}) const {
    return fromCollection(std::vector<Value>(elements.begin(), elements.end()), type, where);
  }

  /// Runs the sinks of all streams as one job, and waits for it and for the inserts that are running.
  void execute(const std::string& jobName = "", Location where = {}) const;
  /// Gives all that `execute` would wait for, the new job last.
  std::vector<JobClient> executeAsync(const std::string& jobName = "", Location where = {}) const;
};

class ConnectTableDescriptor;

class TableEnvironment : public Handle<table::Session> {
 public:
  using Handle::Handle;
  static TableEnvironment create(const EnvironmentSettings& settings = {});

  TableConfig getConfig() const;

  /// One statement. A query or an insert starts, and this returns while it runs.
  TableResult executeSql(std::string_view statement, Location where = {}) const;
  Table sqlQuery(std::string_view query, Location where = {}) const;
  /// Of a query or an insert.
  std::string explainSql(std::string_view statement, Explain form = Explain::Optimized,
                         Location where = {}) const;

  /// A path is a name as in SQL: "sensors", "`my table`", "default_database.sensors".
  Table from(std::string_view path, Location where = {}) const;
  Table from(const TableDescriptor& source, Location where = {}) const;
  /// The same as a table of StreamExecutionEnvironment::fromCollection.
  Table fromValues(const std::vector<Value>& rows, const std::optional<DataType>& type = {},
                   Location where = {}) const;

  void createTable(std::string_view path, const TableDescriptor& table, Location where = {}) const;
  void createTemporaryTable(std::string_view path, const TableDescriptor& table, Location where = {}) const;
  void createTemporaryView(std::string_view path, const Table& view, Location where = {}) const;
  ConnectTableDescriptor connect(const FileSystem& connector) const;
  /// False if there is none.
  bool dropTemporaryTable(std::string_view path, Location where = {}) const;
  bool dropTemporaryView(std::string_view path, Location where = {}) const;
  /// Tables and views, sorted.
  std::vector<std::string> listTables() const;

  StatementSet createStatementSet() const;

  /// As StreamExecutionEnvironment's, with every `insertInto` that nothing was done with in the job too.
  void execute(const std::string& jobName = "", Location where = {}) const;
  std::vector<JobClient> executeAsync(const std::string& jobName = "", Location where = {}) const;
};

class StreamTableEnvironment : public TableEnvironment {
 public:
  using TableEnvironment::TableEnvironment;
  /// Settings of `streams`, whenever they are made, apply unless this environment has its own.
  static StreamTableEnvironment create(const StreamExecutionEnvironment& streams,
                                       const EnvironmentSettings& settings = {});

  /// The stream must only append.
  Table fromDataStream(const DataStream& stream, Location where = {}) const;
  /// The stream's rows have kinds. Of `schema`, only the primary key may be set, which Upsert needs.
  Table fromChangelogStream(const DataStream& stream, const Schema& schema = {},
                            ChangelogMode mode = ChangelogMode::All, Location where = {}) const;
  using TableEnvironment::createTemporaryView;
  void createTemporaryView(std::string_view path, const DataStream& stream, Location where = {}) const {
    createTemporaryView(path, fromDataStream(stream, where), where);
  }

  /// These two refuse a table that updates its rows.
  DataStream toDataStream(const Table& table, Location where = {}) const;
  DataStream toAppendStream(const Table& table, Location where = {}) const;
  DataStream toChangelogStream(const Table& table, ChangelogMode mode = ChangelogMode::All,
                               Location where = {}) const;
  /// A changelog stream that prints as pairs. Row::adds gives the flag.
  DataStream toRetractStream(const Table& table, Location where = {}) const;
};

/// `connect(FileSystem().path(p)).withFormat(Csv()).withSchema(schema).createTemporaryTable(name)`
class ConnectTableDescriptor {
 public:
  ConnectTableDescriptor(const TableEnvironment& tables, Options connector)
      : tables_(tables), table_{std::move(connector), {}} {}

  ConnectTableDescriptor& withFormat(const OlderFormat& format) {
    for (const auto& [key, value] : format.options) table_.option(key, value);
    return *this;
  }
  ConnectTableDescriptor& withSchema(Schema schema) {
    table_.schema(std::move(schema));
    return *this;
  }
  ConnectTableDescriptor& inAppendMode() { return *this; }
  void createTemporaryTable(std::string_view path, Location where = {}) const {
    tables_.createTemporaryTable(path, table_, where);
  }

 private:
  TableEnvironment tables_;
  TableDescriptor table_;
};

}  // namespace headrace::inline api
