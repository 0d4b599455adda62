#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "headrace/descriptors.h"
#include "headrace/over.h"
#include "headrace/result.h"

namespace headrace::table {
struct TableState;
struct GroupingState;
struct OverWindowedState;
struct InsertsState;
struct StreamState;
}  // namespace headrace::table

namespace headrace::inline api {

/// What `explain` shows, as for `headrace explain --emit`.
enum class Explain : uint8_t { Ir, Optimized, Stages, Llvm, Asm };

class GroupedTable;
class GroupWindowedTable;
struct GroupWindow;
class OverWindowedTable;
class TablePipeline;

// Lets `name(a, b, c)` stand for `name({a, b, c})`.
#define HEADRACE_VARIADIC(name)                                        \
  template <std::convertible_to<Expression>... More>                   \
  auto name(const Expression& first, const More&... more) const {      \
    return name(Expression::listOf(first, more...), first.location()); \
  }

/// A query. Each operation checks its names and types at once, and gives a new Table. Nothing runs until
/// it is executed.
class Table : public Handle<const table::TableState> {
 public:
  using Handle::Handle;

  ResolvedSchema getResolvedSchema() const;
  void printSchema() const;
  std::string explain(Explain form = Explain::Optimized, Location where = {}) const;
  /// A name by which SQL can read it: `sqlQuery("SELECT * FROM " + table.toString())`.
  std::string toString() const;

  Table select(const Expressions& values, Location where = {}) const;
  Table filter(const Expression& condition, Location where = {}) const;
  Table where(const Expression& condition, Location where = {}) const { return filter(condition, where); }
  GroupedTable groupBy(const Expressions& keys, Location where = {}) const;
  /// See windows.h.
  GroupWindowedTable window(const GroupWindow& window) const;
  /// What is selected from it may use `over` with these windows' names.
  OverWindowedTable overWindow(const std::vector<OverWindow>& windows, Location where = {}) const;
  OverWindowedTable overWindow(const OverWindow& window, Location where = {}) const;
  Table distinct(Location where = {}) const;

  /// Renames the first columns.
  Table as(const std::vector<std::string>& names, Location where = {}) const;
  Table addColumns(const Expressions& values, Location where = {}) const;
  Table addOrReplaceColumns(const Expressions& values, Location where = {}) const;
  /// Each is `col("old").as("new")`.
  Table renameColumns(const Expressions& renamings, Location where = {}) const;
  Table dropColumns(const Expressions& columns, Location where = {}) const;

  /// The two tables' columns must all have different names.
  Table join(const Table& right, Location where = {}) const;
  Table join(const Table& right, const Expression& condition, Location where = {}) const;
  Table leftOuterJoin(const Table& right, const Expression& condition, Location where = {}) const;
  Table rightOuterJoin(const Table& right, const Expression& condition, Location where = {}) const;
  Table fullOuterJoin(const Table& right, const Expression& condition, Location where = {}) const;

  Table unionAll(const Table& other, Location where = {}) const;
  /// Flink's `union`.
  Table unionDistinct(const Table& other, Location where = {}) const;
  Table intersect(const Table& other, Location where = {}) const;
  Table intersectAll(const Table& other, Location where = {}) const;
  Table minus(const Table& other, Location where = {}) const;
  Table minusAll(const Table& other, Location where = {}) const;

  /// A key may end in `asc()` or `desc()`. In streaming mode, `fetch` must follow.
  Table orderBy(const Expressions& keys, Location where = {}) const;
  Table offset(int64_t rows, Location where = {}) const;
  Table fetch(int64_t rows, Location where = {}) const;
  Table limit(int64_t rows, Location where = {}) const { return fetch(rows, where); }

  /// Starts the query.
  TableResult execute(Location where = {}) const;
  TablePipeline insertInto(std::string_view path, Location where = {}) const;
  TablePipeline insertInto(const TableDescriptor& sink, Location where = {}) const;
  /// With `overwrite`, as INSERT OVERWRITE.
  TablePipeline insertInto(std::string_view path, bool overwrite, Location where = {}) const;
  TablePipeline insertInto(const TableDescriptor& sink, bool overwrite, Location where = {}) const;
  /// Starts the insert, and returns while it runs.
  TableResult executeInsert(std::string_view path, Location where = {}) const;
  TableResult executeInsert(const TableDescriptor& sink, Location where = {}) const;

  HEADRACE_VARIADIC(select)
  HEADRACE_VARIADIC(groupBy)
  HEADRACE_VARIADIC(orderBy)
  HEADRACE_VARIADIC(addColumns)
  HEADRACE_VARIADIC(addOrReplaceColumns)
  HEADRACE_VARIADIC(renameColumns)
  HEADRACE_VARIADIC(dropColumns)

  /// A name, and the place where it was written.
  struct Name {
    Name(const std::convertible_to<std::string> auto& text, Location where = {}) : text(text), where(where) {}
    std::string text;
    Location where;
  };
  template <std::convertible_to<std::string>... More>
  Table as(const Name& first, const More&... more) const {
    return as(std::vector<std::string>{first.text, more...}, first.where);
  }
};

class GroupedTable : public Handle<const table::GroupingState> {
 public:
  using Handle::Handle;

  Table select(const Expressions& values, Location where = {}) const;
  HEADRACE_VARIADIC(select)
};

/// A window with its name.
struct GroupWindow {
  Expression definition;
};

class GroupWindowedTable {
 public:
  GroupWindowedTable(Table input, GroupWindow window)
      : input_(std::move(input)), window_(std::move(window)) {}

  /// One of the keys is the window's name. `select` can then use its `start()`, `end()` and `rowtime()`.
  GroupedTable groupBy(const Expressions& keys, Location where = {}) const;
  HEADRACE_VARIADIC(groupBy)

 private:
  Table input_;
  GroupWindow window_;
};

class OverWindowedTable : public Handle<const table::OverWindowedState> {
 public:
  using Handle::Handle;

  Table select(const Expressions& values, Location where = {}) const;
  HEADRACE_VARIADIC(select)
};

#undef HEADRACE_VARIADIC

/// An insert that has been checked and not started. If nothing is done with it, TableEnvironment::execute
/// runs it.
class TablePipeline : public Handle<table::InsertsState> {
 public:
  using Handle::Handle;

  TableResult execute(Location where = {}) const;
  std::string explain(Explain form = Explain::Optimized, Location where = {}) const;
};

/// Inserts that run as one job, and so read what they share once.
class StatementSet : public Handle<table::InsertsState> {
 public:
  using Handle::Handle;

  StatementSet add(const TablePipeline& pipeline, Location where = {}) const;
  StatementSet addInsert(std::string_view path, const Table& rows, Location where = {}) const;
  StatementSet addInsert(const TableDescriptor& sink, const Table& rows, Location where = {}) const;
  StatementSet addInsertSql(std::string_view statement, Location where = {}) const;

  /// Starts the job, and leaves the set empty.
  TableResult execute(Location where = {}) const;
  /// Leaves the inserts to the job of the StreamExecutionEnvironment instead.
  void attachAsDataStream(Location where = {}) const;
  std::string explain(Explain form = Explain::Optimized, Location where = {}) const;
};

/// Rows on their way. Its sinks join the one job that StreamExecutionEnvironment::execute runs.
/// A stream of plain values hands over rows of one field, "f0".
class DataStream : public Handle<const table::StreamState> {
 public:
  using Handle::Handle;

  /// Of an element: a ROW, unless it is a stream of plain values.
  DataType getType() const;

  /// One line for each element, on standard output: "label> +I[sensor_1, 35.8]". A retract stream's is
  /// "label> (true,+I[sensor_1, 1])".
  void print(std::string label = "", Location where = {}) const;
  /// The job's threads call `sink` in the order of the rows, one call at a time. What it throws fails the
  /// job.
  void addSink(std::function<void(const Row&)> sink, Location where = {}) const;
  /// Likewise, for the rows that are ready together.
  void addBatchSink(std::function<void(std::span<const Row>)> sink, Location where = {}) const;
  /// Starts the environment's job, with the sinks that it has so far and this one.
  RowIterator executeAndCollect(Location where = {}) const;
};

}  // namespace headrace::inline api
