#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/plan.h"

// The one syntax tree. SQL and the Table APIs build it, so it says what was asked for and where, never
// how it was spelt. Names are not resolved and nothing but a literal has a type. Nodes are immutable.
namespace headrace::frontend::ast {

/// How deep parentheses, subqueries, views and types may nest. Each level takes stack.
constexpr int kMaxNesting = 500;

/// Beyond ir::kMaxExprSize, since a long IN list binds to few nodes.
constexpr uint32_t kMaxTreeSize = 4 * ir::kMaxExprSize;

/// Throws a Diagnostic when `depth` is past kMaxNesting.
void checkNesting(int depth, const ir::Location& location);

struct Identifier {
  std::string text;
  ir::Location location;
};
using Identifiers = std::vector<Identifier>;

/// The parts of a dotted name.
using Name = Identifiers;

std::string toString(const Name& name);

// Expressions

/// A column, perhaps after its table and before fields of its ROW: `id`, `t.id`, `t.address.city`.
struct Reference {
  Name name;
};

/// `*`, `t.*` or `address.*` in a select list, and the argument of COUNT(*).
struct Star {
  Name qualifier;
};

struct Literal {
  ir::Type type;
  ir::Constant value;
};

/// DATE '2024-02-29' and its kin.
struct TemporalLiteral {
  TypeKind kind;
  std::string text;
};

/// A function, an aggregate or an operator on the operands, in any letter case. Operators go by their
/// symbols or words: "+", "AND", "IS NULL", "BETWEEN", "IN", "ROW", "ARRAY", "MAP", and "ITEM" for `a[i]`. A
/// negated one is a "NOT" around it.
struct Call {
  std::string name;
  bool distinct = false;
  /// The last operand is not an argument but the condition of FILTER (WHERE ...).
  bool filtered = false;
  std::optional<bool> ignoresNulls = std::nullopt;  // IGNORE NULLS or RESPECT NULLS
};

struct Cast {
  ir::Type type;
  bool orNull = false;  // TRY_CAST
};

/// A field of the operand, which is a ROW.
struct FieldAccess {
  Identifier field;
};

/// The operands are the subject if there is one, each When, and last the value of ELSE.
struct Case {
  bool hasSubject = false;
};

/// The operands are a condition, or the values that the Case's subject is compared with, then the result.
struct When {};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;
using Exprs = std::vector<ExprPtr>;
struct Query;
using QueryPtr = std::shared_ptr<const Query>;

/// A query as a value. With Any and All, the operand is compared with each of its rows; IN is `= ANY`.
struct Subquery {
  enum class Kind : uint8_t { Scalar, Exists, Any, All };
  Kind kind;
  QueryPtr query;
  std::string comparison = {};
};

struct Direction {
  bool descending = false;
  std::optional<bool> nullsLast;
};

struct OrderItem {
  ExprPtr value;
  Direction direction;
};

/// ROWS or RANGE BETWEEN two edges.
struct Frame {
  struct Edge {
    enum class Side : uint8_t { Preceding, Current, Following };
    Side side = Side::Current;
    ExprPtr distance;  // null for UNBOUNDED and for the current row
  };
  bool rows;
  Edge start;
  Edge end;
  ir::Location location;
};

struct Window {
  std::optional<Identifier> base;  // a name from the WINDOW clause
  Exprs partition;
  std::vector<OrderItem> order;
  std::optional<Frame> frame = std::nullopt;
};

/// The operand is the Call that runs over the window.
struct Over {
  Window window;
};

struct Expr {
  using Form = std::variant<Reference, Star, Literal, TemporalLiteral, Call, Cast, FieldAccess, Case, When,
                            Subquery, Over>;

  Form form;
  Exprs operands;
  ir::Location location;
  uint32_t depth = 1;
  /// Nodes when written out as a tree. An API may use one operand in many places.
  uint32_t size = 1;

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&form);
  }
  bool isCall(std::string_view name) const { return as<Call>() != nullptr && as<Call>()->name == name; }
};

/// Throws a Diagnostic when the tree would be deeper than the IR allows, or past kMaxTreeSize.
ExprPtr makeExpr(Expr::Form form, Exprs operands, const ir::Location& location);
ExprPtr makeCall(std::string name, Exprs operands, const ir::Location& location);
ExprPtr makeNull(const ir::Location& location);
/// An argument such as EXTRACT's YEAR, in upper case.
ExprPtr makeKeyword(std::string word, const ir::Location& location);
/// A CHAR of just that many characters.
ExprPtr makeText(std::string text, const ir::Location& location);

// Queries

/// A table, a view or a name given by WITH.
struct TableName {
  Name name;
  std::map<std::string, ir::Option> options = {};  // of an OPTIONS hint
};

/// `query AS name (columns)`. With no columns, the query's own names stay.
struct Alias {
  QueryPtr query;
  Identifier name;
  Identifiers columns;
};

struct SelectItem {
  ExprPtr value;
  std::optional<Identifier> alias;
};

struct NamedWindow {
  Identifier name;
  Window window;
};

/// In `/*+ NAME('key' = 'value', word) */`. A lone word is a key with an empty value.
struct Hint {
  Identifier name;
  std::map<std::string, ir::Option> options;
};

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items;
  QueryPtr from;  // may be null, like `where` and `having`
  ExprPtr where;
  std::optional<Exprs> groupBy;
  /// For ROLLUP, CUBE and GROUPING SETS: the positions in `groupBy` of each set's keys.
  std::vector<std::vector<size_t>> groupingSets;
  ExprPtr having;
  std::vector<NamedWindow> windows;
  ExprPtr qualify;
  std::vector<Hint> hints;
};

struct Values {
  std::vector<Exprs> rows;
};

struct Union {
  std::vector<QueryPtr> inputs;
  bool all = true;
};

/// INTERSECT, or else EXCEPT.
struct SetDifference {
  QueryPtr left;
  QueryPtr right;
  bool intersect;
  bool all;
};

/// Stands only in FROM. With no condition and no shared columns, every two rows are a pair.
struct Join {
  ir::Join::Kind kind;  // one that gives pairs
  QueryPtr left;
  QueryPtr right;
  bool lateral = false;
  bool natural = false;
  Identifiers shared;  // USING
  ExprPtr condition;
  ExprPtr asOf;  // FOR SYSTEM_TIME AS OF, after `right`
};

/// TUMBLE, HOP, CUMULATE or SESSION as a table function.
struct WindowTable {
  ir::Windows::Kind kind;
  QueryPtr input;
  Exprs partition;
  ExprPtr time;
  /// In the order of SQL's arguments.
  Exprs intervals;
};

/// ORDER BY, OFFSET and LIMIT, any of which may be missing.
struct Limit {
  QueryPtr input;
  std::vector<OrderItem> order;
  std::optional<int64_t> count;
  int64_t offset = 0;
};

/// Each definition sees the ones before it, and the body sees them all.
struct With {
  std::vector<Alias> definitions;
  QueryPtr body;
};

/// MATCH_RECOGNIZE.
struct Match {
  struct Variable {
    Identifier name;
    int32_t least = 1;
    int32_t most = 1;
    bool reluctant = false;
  };

  QueryPtr input;
  Exprs partition;
  std::vector<OrderItem> order;
  std::vector<SelectItem> measures;
  ir::Match::Skip skip = ir::Match::Skip::ToNextRow;
  std::optional<Identifier> skipTarget;
  std::vector<Variable> pattern;
  ExprPtr within;
  /// Each alias is a variable.
  std::vector<SelectItem> definitions;
};

/// A row for each item of a collection. In a Join, `value` may read the columns on its left.
struct Unnest {
  ExprPtr value;
  bool withOrdinality = false;
};

/// A Table of the Table API. It was bound when it was made, and keeps what its names meant then.
struct Bound {
  ir::NodePtr node;
  ir::Schema columns;
};

struct Query {
  using Form = std::variant<TableName, Alias, Select, Values, Union, SetDifference, Join, WindowTable, Limit,
                            With, Match, Unnest, Bound>;

  Form form;
  ir::Location location;
};

QueryPtr makeQuery(Query::Form form, const ir::Location& location);

// Statements

struct Metadata {
  /// What the connector calls it: the column's name, unless FROM gives another.
  Identifier key;
  /// It is only read, and an INSERT leaves it out.
  bool isVirtual = false;
};

struct ColumnDefinition {
  Identifier name;
  ir::Type type;
  ExprPtr computed;  // if set, the type comes from it
  std::optional<Metadata> metadata;
};

struct Watermark {
  Name column;
  ExprPtr value;
};

/// What CREATE and DROP act on.
struct Target {
  Name name;
  bool temporary = false;
  /// IF NOT EXISTS, or IF EXISTS: there being nothing to do is no error.
  bool lenient = false;
};

/// The table that a definition builds on, and what is done with each kind of its features.
struct Like {
  enum class Feature : uint8_t { Constraints, Generated, Metadata, Options, Partitions, Watermarks };
  enum class Merge : uint8_t { Including, Excluding, Overwriting };

  Name table;
  std::map<Feature, Merge> merges;
};

struct CreateTable {
  Target target;
  std::vector<ColumnDefinition> columns;
  Identifiers primaryKey;
  std::optional<Watermark> watermark;
  std::map<std::string, ir::Option> options;
  /// CREATE TABLE AS: gives the columns and fills the table.
  QueryPtr query;
  /// What CONSTRAINT calls the primary key.
  std::optional<Identifier> keyName = {};
  Identifiers partitionKeys = {};
  std::optional<Like> like = {};
  /// As in ir::Table.
  std::string hint = {};
};

struct AlterTable {
  enum class Action : uint8_t {
    Add,
    Modify,
    DropColumns,
    DropKey,
    DropWatermark,
    RenameColumn,
    Rename,
    Set,
    Reset
  };
  /// FIRST, AFTER a column, or neither.
  struct Position {
    bool first = false;
    std::optional<Identifier> after;
  };

  Action action;
  /// The table, and what is added, modified or set. For DROP CONSTRAINT, `keyName`.
  CreateTable parts;
  std::vector<Position> positions;  // of the columns in `parts`
  /// The columns that are dropped, a column's old and new name, the table's new Name, or the keys that are
  /// reset.
  Identifiers names;
};

struct CreateView {
  Target target;
  Identifiers columns;
  QueryPtr query;
};

struct Drop {
  Target target;
  bool view = false;
};

struct Insert {
  Name table;
  Identifiers columns;
  QueryPtr query;
  bool overwrite = false;
  /// PARTITION (key = literal). Each alias is a key.
  std::vector<SelectItem> partition = {};
  std::map<std::string, ir::Option> options = {};  // of an OPTIONS hint
};

/// One job: a lone INSERT or a statement set.
struct Inserts {
  std::vector<Insert> inserts;
};

struct Explain {
  std::variant<QueryPtr, Inserts> subject;
};

struct Set {
  std::string key;
  ir::Option option;
};

/// With no key, of every setting.
struct Reset {
  std::optional<std::string> key;
};

struct Statement {
  using Form =
      std::variant<QueryPtr, Inserts, CreateTable, AlterTable, CreateView, Drop, Set, Reset, Explain>;

  Form form;
  ir::Location location;
};

}  // namespace headrace::frontend::ast
