#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/expr.h"

namespace headrace::ir {

struct Option {
  std::string value;
  Location keyLocation;
  Location valueLocation;
};

/// Where a program that uses the Table API gives or takes a table's rows itself.
struct ProgramEnd;

/// The kinds of change that a node can emit, besides +I.
struct ChangelogMode {
  bool updates = false;  // -U and +U
  bool deletes = false;  // -D
  /// There is no -U: a +I or +U replaces any row of its key, and a -D may hold just the key.
  bool upserts = false;

  bool retracts() const { return updates || deletes; }
  bool operator==(const ChangelogMode&) const = default;
};

/// What a connector stores: the physical and metadata columns of a CREATE TABLE.
struct Table {
  std::string name;
  Schema columns;
  std::map<std::string, Option> options;
  Location location;
  std::shared_ptr<ProgramEnd> program = nullptr;  // in place of a connector
  /// The connector's key for each metadata column, by the column's name. Its value is cast to or from that
  /// column's type.
  std::map<std::string, Option> metadata = {};
  /// What reading it gives. One that gives upserts also takes them.
  ChangelogMode changes = {};
  std::vector<std::string> primaryKey = {};
  std::vector<std::string> partitionKeys = {};
  /// For one INSERT: it replaces the partitions that it writes to, and this one even if it writes nothing.
  bool overwrite = false;
  std::vector<std::string> fixedPartition = {};  // a value for each key, or none
  /// What an OPTIONS hint has changed, without secrets: " (path = other)". A checkpoint takes it for another
  /// table.
  std::string hint = {};
};
using TablePtr = std::shared_ptr<const Table>;

/// Columns on which no two of a node's rows agree, whichever of its changes have been applied.
struct UniqueKey {
  std::vector<int> columns;  // ascending; with none there is at most one row
  /// Each -U is followed by a new row of the same key, which says all that the -U does.
  bool upsert = false;

  bool operator==(const UniqueKey&) const = default;
};

enum class Clock : uint8_t { Event, Processing };

/// What a column's values say of how far a stream has come.
struct TimeAttribute {
  enum class Role : uint8_t { None, Time, WindowStart, WindowEnd };
  Role role = Role::None;
  Clock clock = Clock::Event;
  /// A window's bound, in the session's zone, for a clock that counts instants.
  bool local = false;

  bool isTime() const { return role == Role::Time; }
  bool is(Clock wanted) const { return isTime() && clock == wanted; }
  bool operator==(const TimeAttribute&) const = default;
};

/// The milliseconds after its last write at which state is forgotten. Zero is never; nothing leaves it to
/// 'table.exec.state.ttl'.
using Ttl = std::optional<int64_t>;

/// What ir/passes/name_state.cpp has given an operator, or empty.
using StateName = std::string;

/// Reads a table. `columns` is a subset of the table's, in the table's order and matched by name; a ROW
/// in it may hold just some of its fields, or none. Only rows that pass every filter are emitted. Filters
/// refer to `columns` and run in order, each as soon as its own columns are converted.
struct Scan {
  TablePtr table;
  Schema columns;
  Exprs filters;
};

/// Fixed rows, of expressions without columns.
struct Values {
  Schema columns;
  std::vector<Exprs> rows;
};

struct Filter {
  ExprPtr condition;
};

struct Project {
  Exprs values;
  std::vector<std::string> names;
};

/// Makes a column the event time, which must not be NULL, and tells the job that each row's `value` has been
/// reached in that row's file or partition. Only projections lie between it and its Scan.
struct Watermark {
  int column;
  ExprPtr value;
};

/// Adds a column with the watermark that each row meets, which is NULL before the first.
struct CurrentWatermark {
  int time;  // the event time, whose type the column has
};

/// Gives each row once for each window that it lies in, with window_start, window_end and window_time. A row
/// without a time lies in none. Lengths are in milliseconds.
struct Windows {
  enum class Kind : uint8_t {
    Tumble,    // of `size`, one after another
    Hop,       // of `size`, one starting at each `step`
    Cumulate,  // one starting at each `size`, and from there one ending at each `step`
    Session,   // of the rows with the same `keys` that are at most `size` apart
  };
  Kind kind;
  std::optional<int> time;  // a column; without it, the processing time
  int64_t size;
  int64_t step = 0;
  int64_t offset = 0;
  std::vector<int> keys = {};
  StateName stateName = {};
};

/// What an aggregate keeps for each group. AVG is not among them: it is a result over a Sum and a Count.
struct Accumulator {
  enum class Kind : uint8_t {
    Count,  // of rows, or of the argument's non-NULL values; BIGINT NOT NULL
    Sum,    // has the argument's type, made nullable: NULL when there is no value. So have Min and Max.
    Min,
    Max,
    // A Sum of DOUBLEs in two steps, which adds the same terms in the same order.
    Terms,       // in a Partial: the argument's non-NULL values, packed as BYTES NOT NULL
    SumOfTerms,  // of such lists; DOUBLE
    // These go by the order of arrival. A retraction takes away the oldest equal value.
    First,
    Last,
    List,      // an ARRAY of the values; NULL when there is none
    Multiset,  // a MULTISET of the values; NOT NULL
    /// Of a ROW<number DOUBLE, frequency BIGINT, fractions ARRAY<DOUBLE>>, in which no field is NULL. An
    /// ARRAY<DOUBLE> with a percentile for each of the first row's fractions.
    Percentiles,
  };
  Kind kind;
  std::optional<int> argument;  // an input column
  bool distinct = false;
  std::optional<int> filter;  // a BOOLEAN input column that must be TRUE
  Location location;
  bool keepsNulls = false;  // a First, Last or List takes NULL as a value

  /// Locations aside.
  bool operator==(const Accumulator& other) const;
};

struct Aggregate {
  enum class Emit : uint8_t {
    Changes,  // streaming: a change whenever a group's output row changes
    Final,    // batch: each group once, at the end. Without keys, one row even for no input.
    Partial,  // each group of one block at that block's end, ahead of the exchange; none for no rows
    Windows,  // the keys hold a window's bounds: each group once, when that window closes
  };
  Emit emit;
  std::vector<int> keys;  // input columns
  std::vector<Accumulator> accumulators;
  /// The output is the keys, then these. Their input row is the accumulators' values. A Partial's results
  /// are just those values, in order.
  Exprs results;
  std::vector<std::string> names;  // of all output columns
  Ttl ttl = {};
  /// Mini-batch: an Emit::Changes gives one change for all that a run of its stage does to a group.
  bool merges = false;
  StateName stateName = {};
};

/// An Aggregate by `windows` and its own keys, in which a row is added once however many windows it lies in.
/// The output is the Aggregate's, then the windows' three columns.
struct WindowAggregate {
  Windows windows;
  Aggregate aggregate;
};

/// UNION ALL. The inputs' types differ at most in nullability, string length and field names.
struct Union {};

/// Skips `offset` rows and passes the next `count`.
struct Limit {
  int64_t count;
  int64_t offset = 0;
};

/// A column to order by. As in Flink, NULL is by default the least value.
struct OrderKey {
  int column;
  bool descending = false;
  bool nullsLast = false;

  bool operator==(const OrderKey&) const = default;
};

/// All rows in order, once the input has ended. Equal rows keep their order.
struct Sort {
  std::vector<OrderKey> order;
  StateName stateName = {};
};

/// In each partition, the `count` rows that follow the first `offset`. Rows that `order` does not tell apart
/// go by their arrival, so with no `order` this is deduplication, or a LIMIT that takes retractions.
struct TopN {
  enum class Emit : uint8_t { Changes, Final, Windows };  // as an Aggregate's
  Emit emit;
  int64_t count;
  int64_t offset = 0;
  std::vector<int> keys;
  std::vector<OrderKey> order;
  bool newestFirst = false;
  /// The name of one more column, with each row's rank from 1.
  std::optional<std::string> rank;
  Ttl ttl = {};
  /// Mini-batch: an Emit::Changes gives one change for all that a run of its stage does to a place.
  bool merges = false;
  StateName stateName = {};
};

/// Adds a column for each function of a row's place in its partition. Rows that `order` does not tell apart
/// are peers, and go by their arrival.
struct Over {
  /// In all but Final, no function may depend on the rows after a row's peers.
  enum class Emit : uint8_t {
    Changes,         // each row at once, and again whenever another change alters its values
    Final,           // batch
    EventTime,       // `order` is the event time: each row once, when the watermark reaches it
    ProcessingTime,  // no `order` and no peers: each row once, as it comes
  };
  static constexpr int64_t kMostRows = int64_t{1} << 60;

  /// The first or last row of a frame.
  struct Edge {
    enum class Kind : uint8_t {
      Unbounded,
      Rows,    // `offset` rows after the current one
      Peers,   // the first or last of the current row's peers
      Values,  // the first whose `key` is not before the current row's `limit`, or the last not after it
      Time,    // on a clock, a start: the first that is at least `offset` milliseconds after the current row
    };
    Kind kind;
    int64_t offset = 0;
    /// Columns of one type, which rise and fall with the only column of `order`.
    int key = 0;
    int limit = 0;

    bool operator==(const Edge&) const = default;
  };
  struct Frame {
    Edge start;
    Edge end;

    bool operator==(const Frame&) const = default;
  };

  enum class Position : uint8_t { RowNumber, Rank, DenseRank };
  struct Framed {
    Accumulator accumulator;
    Frame frame;

    bool operator==(const Framed&) const = default;
  };
  /// The `value` of the row that is `rows` later, or that many `times`, which is a BIGINT column. Where there
  /// is no such row, the current row's `fallback` or NULL.
  struct Shift {
    int value;
    int64_t rows;
    std::optional<int> times = std::nullopt;
    std::optional<int> fallback = std::nullopt;

    bool operator==(const Shift&) const = default;
  };
  using Function = std::variant<Position, Framed, Shift>;

  Emit emit;
  std::vector<int> keys;
  std::vector<OrderKey> order;
  std::vector<Function> functions;
  Ttl ttl = {};
  StateName stateName = {};
};

Type typeOf(const Over::Function& function, const Schema& input);

/// Gives each row once for each item of a collection, with the element, or the key and the value, and then
/// the item's position from 1. A MULTISET's element comes as often as it occurs.
struct Unnest {
  int collection;
  /// A row without items is given once, with NULLs.
  bool outer = false;
  /// Over the output: which items count. May be null.
  ExprPtr condition = nullptr;
};

/// Two rows are partners when their keys are equal and the condition is TRUE. The four kinds that give pairs
/// have the left columns and then the right ones. The others have one side's rows, each at most once.
struct Join {
  enum class Emit : uint8_t {
    Changes,  // streaming: an unmatched row is given at once, and retracted when a partner comes
    Final,    // batch: the right input is read first and held, where the plan allows it
    Windows,  // the keys hold a window's bounds: as Final, and a window's rows are freed when it closes
  };
  /// A Mark join gives every row, with one more column that says whether it has a partner.
  enum class Kind : uint8_t { Inner, Left, Right, Full, Semi, Anti, Mark, RightSemi, RightAnti, RightMark };
  /// Which rows of a side are given on their own.
  enum class Keep : uint8_t { None, Unmatched, Matched, All };
  struct Key {
    std::array<int, 2> columns;  // of the left input and of the right; equal when their bits are
    bool nullsMatch = false;
  };

  Emit emit;
  Kind kind;
  std::vector<Key> keys;
  /// Over the joinedSchema of the inputs. May be null.
  ExprPtr condition;
  std::array<Ttl, 2> ttl = {};
  StateName stateName = {};

  bool pairs() const { return kind <= Kind::Full; }
  /// Side 0 is the left one.
  Keep keep(int side) const;
  std::vector<int> keyColumns(int side) const;
};

Schema joinedSchema(Schema left, const Schema& right);
std::vector<int> keyColumns(const std::vector<Join::Key>& keys, int side);

/// Gives the table that its input describes as other kinds of change, by a key.
struct Restate {
  enum class Kind : uint8_t {
    Normalize,    // upserts, or change events that may be repeated, as a full changelog
    Materialize,  // the newest of each key's rows, as upserts
    Upsert,       // rows that are unique in the key, as upserts; keeps no state
  };
  Kind kind;
  std::vector<int> keys;
  Ttl ttl = {};
  bool merges = false;
};

/// Gives each change once for each of its partners in a table that a connector looks up, with the columns of
/// `table` after its own. It keeps no state.
struct LookupJoin {
  bool outer;
  Scan scan;
  /// Over the scan's columns.
  Project table;
  std::vector<Join::Key> keys;
  /// Over the input's columns and the table's. May be null.
  ExprPtr condition;

  /// Of `table`.
  Schema schema() const;
};

/// Gives each left row with the version of its partner that held at its event time, once the watermark has
/// come that far. Each right row is a new version of its key, or the end of one.
struct TemporalJoin {
  bool outer;
  /// The key that has versions: its right columns whose equalities are still to be found, and the others.
  std::vector<int> unmatched;
  std::vector<Join::Key> keys;
  std::array<int, 2> times;
  /// Over the joinedSchema of the inputs. May be null.
  ExprPtr condition;
  Ttl ttl = {};
  StateName stateName = {};
};

/// A join of two streams that only insert, in which partners' times are also close: the right one less the
/// left one is from `least` to `most` milliseconds. An unmatched row is given once no partner can come.
struct IntervalJoin {
  Join join;  // one that gives pairs
  std::array<int, 2> times;
  int64_t least;
  int64_t most;
};

/// A stream's rows as its clock passes them. The first of `order` is a time attribute, ascending.
struct TimeSort {
  std::vector<OrderKey> order;
};

/// MATCH_RECOGNIZE: for each run of a partition's rows that fits the pattern, the keys and the measures.
struct Match {
  static constexpr int32_t kUnlimited = INT32_MAX;
  static constexpr int kWholeMatch = -1;  // in place of a variable

  /// A column of one of a variable's rows, or NULL if it has too few.
  struct Lookup {
    int variable;
    int column;
    int32_t offset;
    bool fromLast;

    bool operator==(const Lookup&) const = default;
  };
  /// An Aggregate without keys and with one result, over a variable's rows, each projected to `arguments`.
  struct Summary {
    int variable;
    Exprs arguments;
    Aggregate aggregate;
  };
  /// The row that `values` read is the time of the match, the lookups, and then the summaries' results.
  struct Formula {
    std::vector<Lookup> lookups;
    std::vector<Summary> summaries;
    Exprs values;
  };
  struct Variable {
    std::string name;
    int32_t least;
    int32_t most;
    /// What follows it cannot begin at a row that meets its condition.
    bool greedy;
    /// Sees the row in question as the variable's last.
    Formula condition;
  };
  /// Where the search goes on after a match. The last two mean a row of `skipTarget`.
  enum class Skip : uint8_t { PastLastRow, ToNextRow, ToFirst, ToLast };

  /// The rows are put in order when the input has ended. Otherwise the order is as a TimeSort's.
  bool batch;
  std::vector<int> keys;
  std::vector<OrderKey> order;
  std::vector<Variable> pattern;
  Skip skip;
  int skipTarget = 0;
  /// A match's last row is less than this many milliseconds after its first.
  std::optional<int64_t> within;
  Formula measures;
  std::vector<std::string> names;  // of all output columns
};

/// Ends a stage. Rows keep their order across it.
struct Exchange {
  enum class Kind : uint8_t {
    Hash,    // to the owner of the keys' group; feeds a stateful operator with the same keys
    Single,  // all to one owner; feeds a stateful operator without keys
    Merge,   // to any worker; follows a Union, so that what comes after it is generated once
  };
  Kind kind;
  std::vector<int> keys;

  bool operator==(const Exchange&) const = default;
};

/// Writes to a table, whose columns the input matches in order and kind. With no table, the rows are the
/// statement's result, which the user sees.
struct Sink {
  TablePtr table;
};

/// Each has a file in ir/nodes, with all its rules.
using Operator = std::variant<Scan, Values, Filter, Project, Watermark, CurrentWatermark, Windows, Aggregate,
                              WindowAggregate, Union, Limit, Sort, TopN, Over, Unnest, Join, IntervalJoin,
                              TimeSort, Match, Restate, LookupJoin, TemporalJoin, Exchange, Sink>;

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// An operator and its inputs. Immutable. A node that several others use is computed once.
struct Node {
  Operator op;
  std::vector<NodePtr> inputs;
  Location location;
  // Derived by makeNode.
  Schema schema;
  ChangelogMode changes;
  /// By column. A `derive` may leave out those at the end that have none.
  std::vector<TimeAttribute> times;
  std::vector<UniqueKey> keys;  // none holds another, unless it alone is an upsert key
  uint32_t depth = 1;           // nodes on the longest way down to a source

  template <typename Op>
  const Op* as() const {
    return std::get_if<Op>(&op);
  }
  const Node& input() const { return *inputs.front(); }
};

constexpr uint32_t kMaxPlanDepth = 2'000;

/// Throws a Diagnostic past the limit on depth, and for an input that retracts where none may.
NodePtr makeNode(Operator op, std::vector<NodePtr> inputs, const Location& location);

/// Whether a TopN gives each key's earliest row by event time, which it can do without retractions.
bool keepsEarliest(const Node& node);

/// The row that the values of a Match's formula read.
Schema formulaSchema(const Match& match, const Match::Formula& formula, const Schema& input);

/// The row that an Aggregate's results read.
Schema accumulatorSchema(const std::vector<Accumulator>& accumulators, const Schema& input);

/// One job: a query, an INSERT or a statement set.
struct Plan {
  std::string name;
  std::vector<NodePtr> sinks;
};

/// Every node once, each after its inputs, in an order that depends only on the plan's shape.
std::vector<const Node*> nodesInOrder(const Plan& plan);

}  // namespace headrace::ir
