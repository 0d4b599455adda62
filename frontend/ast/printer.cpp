#include "frontend/ast/printer.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "ir/text.h"
#include "ir/text/printer.h"

namespace headrace::frontend::ast {
namespace {

/// Names, strings and constants are spelt as in the IR's text.
class TreePrinter {
 public:
  std::string run(const Statement& statement) {
    std::visit([&](const auto& form) { print(form); }, statement.form);
    return out_.text("\n").take();
  }

 private:
  /// Starts a line. Those that start while it lives are its children.
  class Line {
   public:
    Line(TreePrinter& printer, std::string_view label) : depth_(printer.depth_) {
      if (depth_ > 0) printer.out_.text("\n" + std::string(2 * depth_, ' '));
      printer.out_.text(label);
      ++depth_;
    }
    Line(const Line&) = delete;
    ~Line() { --depth_; }

   private:
    size_t& depth_;
  };

  void name(const Name& parts) {
    out_.separated(parts, ".", [&](const Identifier& part) { out_.name(part.text); });
  }

  void columns(const Identifiers& names) {
    if (!names.empty()) out_.text(" ").list(names, [&](const Identifier& column) { out_.name(column.text); });
  }

  void head(const Reference& reference) { name(reference.name); }
  void head(const Cast& cast) { out_.text(cast.orNull ? "TRY_CAST:" : "CAST:").text(cast.type.toString()); }
  void head(const FieldAccess& access) { out_.text(".").name(access.field.text); }
  void head(const Case& /*form*/) { out_.text("CASE"); }
  void head(const When& /*form*/) { out_.text("WHEN"); }

  void head(const Subquery& subquery) {
    constexpr std::string_view kNames[] = {"SCALAR", "EXISTS", "ANY", "ALL"};
    out_.text(subquery.comparison).text(kNames[static_cast<size_t>(subquery.kind)]);
    print(subquery.query);
  }

  void head(const Over& over) {
    out_.text("OVER");
    print(over.window);
  }

  void print(const Window& window) {
    if (window.base) out_.text(" ").name(window.base->text);
    if (!window.partition.empty()) clause("partition by", window.partition);
    print(window.order);
    if (!window.frame) return;
    constexpr std::string_view kSides[] = {" preceding", " current", " following"};
    const Line frame(*this, window.frame->rows ? "rows" : "range");
    for (const Frame::Edge& edge : {window.frame->start, window.frame->end}) {
      if (edge.distance) {
        out_.text(" ");
        print(*edge.distance);
      }
      out_.text(kSides[static_cast<size_t>(edge.side)]);
    }
  }

  void print(const Unnest& unnest) {
    clause(unnest.withOrdinality ? "unnest with ordinality" : "unnest", {unnest.value});
  }

  void print(const std::vector<OrderItem>& order) {
    for (const auto& [value, direction] : order) {
      clause("order by", {value});
      if (direction.descending) out_.text(" desc");
      if (direction.nullsLast) out_.text(*direction.nullsLast ? " nulls last" : " nulls first");
    }
  }

  void head(const Star& star) {
    name(star.qualifier);
    out_.text(star.qualifier.empty() ? "*" : ".*");
  }

  void head(const Literal& literal) {
    // Text is a CHAR of its own length, which goes without saying.
    if (const auto* text = std::get_if<std::string>(&literal.value); text && isText(literal.type.kind())) {
      out_.string(*text);
    } else {
      out_.expr(*ir::makeLiteral(literal.type, literal.value), ir::Scope(noColumns_));
    }
  }

  void head(const TemporalLiteral& literal) {
    const std::string type = ir::Type(literal.kind).toString();
    out_.text(type.substr(0, type.find('('))).text(" ").string(literal.text);
  }

  void head(const Call& call) {
    out_.text(absl::AsciiStrToUpper(call.name));
    out_.text(call.distinct ? ":DISTINCT" : "").text(call.filtered ? ":FILTER" : "");
    if (call.ignoresNulls) out_.text(*call.ignoresNulls ? ":IGNORE_NULLS" : ":RESPECT_NULLS");
  }

  void print(const Expr& expr) {
    const bool list = !expr.operands.empty() || expr.as<Call>() != nullptr;
    out_.text(list ? "(" : "");
    std::visit([&](const auto& form) { head(form); }, expr.form);
    for (const ExprPtr& operand : expr.operands) {
      out_.text(" ");
      print(*operand);
    }
    out_.text(list ? ")" : "");
  }

  void clause(std::string_view label, const Exprs& exprs) {
    const Line line(*this, label);
    for (const ExprPtr& expr : exprs) {
      out_.text(" ");
      print(*expr);
    }
  }

  void print(const QueryPtr& query) {
    std::visit([&](const auto& form) { print(form); }, query->form);
  }

  void print(const TableName& table) {
    const Line line(*this, "table ");
    name(table.name);
    if (!table.options.empty()) print(Hint{{.text = "OPTIONS"}, table.options});
  }

  void print(const Hint& hint) {
    const Line options(*this, "hint " + hint.name.text + " ");
    out_.list(hint.options,
              [&](const auto& option) { out_.string(option.first).text(" = ").string(option.second.value); });
  }

  void print(const Alias& alias) {
    const Line line(*this, "as ");
    out_.name(alias.name.text);
    columns(alias.columns);
    print(alias.query);
  }

  void print(const Select& select) {
    const Line line(*this, select.distinct ? "select distinct" : "select");
    for (const Hint& hint : select.hints) print(hint);
    named("item", select.items);
    if (select.from) {
      const Line from(*this, "from");
      print(select.from);
    }
    if (select.where) clause("where", {select.where});
    if (select.groupBy) clause("group by", *select.groupBy);
    for (const std::vector<size_t>& set : select.groupingSets) {
      const Line keys(*this, "grouping set ");
      out_.list(set, [&](size_t key) { out_.integer(key); });
    }
    if (select.having) clause("having", {select.having});
    for (const NamedWindow& named : select.windows) {
      const Line window(*this, "window ");
      out_.name(named.name.text);
      print(named.window);
    }
    if (select.qualify) clause("qualify", {select.qualify});
  }

  void print(const SetDifference& form) {
    const Line line(*this,
                    fmt::format("{}{}", form.intersect ? "intersect" : "except", form.all ? " all" : ""));
    print(form.left);
    print(form.right);
  }

  void print(const Join& join) {
    constexpr std::string_view kNames[] = {"inner", "left", "right", "full"};
    const Line line(*this,
                    fmt::format("{}{} join{}", join.natural ? "natural " : "",
                                kNames[static_cast<size_t>(join.kind)], join.lateral ? " lateral" : ""));
    columns(join.shared);
    print(join.left);
    print(join.right);
    if (join.asOf) clause("as of", {join.asOf});
    if (join.condition) clause("on", {join.condition});
  }

  void print(const WindowTable& table) {
    constexpr std::string_view kNames[] = {"tumble", "hop", "cumulate", "session"};
    const Line line(*this, std::string(kNames[static_cast<size_t>(table.kind)]));
    print(table.input);
    if (!table.partition.empty()) clause("partition by", table.partition);
    clause("on", {table.time});
    clause("intervals", table.intervals);
  }

  void print(const Values& values) {
    const Line line(*this, "values");
    for (const Exprs& row : values.rows) clause("row", row);
  }

  void print(const Union& form) {
    const Line line(*this, form.all ? "union all" : "union");
    for (const QueryPtr& input : form.inputs) print(input);
  }

  void print(const Limit& limit) {
    const Line line(*this, limit.count ? fmt::format("limit {}", *limit.count) : "limit all");
    if (limit.offset > 0) out_.text(" offset ").integer(limit.offset);
    print(limit.order);
    print(limit.input);
  }

  void print(const With& with) {
    const Line line(*this, "with");
    for (const Alias& definition : with.definitions) print(definition);
    print(with.body);
  }

  void named(std::string_view label, const std::vector<SelectItem>& items) {
    for (const SelectItem& item : items) {
      clause(label, {item.value});
      if (item.alias) out_.text(" as ").name(item.alias->text);
    }
  }

  void print(const Match& match) {
    constexpr std::string_view kSkips[] = {"past last row", "to next row", "to first ", "to last "};
    const Line line(*this, "match");
    for (const auto& [variable, least, most, reluctant] : match.pattern) {
      out_.text(" ").name(variable.text).text("{").integer(least).text(",");
      if (most != ir::Match::kUnlimited) out_.integer(most);
      out_.text(reluctant ? "}?" : "}");
    }
    out_.text(" skip ").text(kSkips[static_cast<size_t>(match.skip)]);
    if (match.skipTarget) out_.name(match.skipTarget->text);
    print(match.input);
    if (!match.partition.empty()) clause("partition by", match.partition);
    print(match.order);
    if (match.within) clause("within", {match.within});
    named("define", match.definitions);
    named("measure", match.measures);
  }

  void print(const Bound& /*bound*/) { const Line line(*this, "bound"); }

  void target(const Target& target, std::string_view noun, std::string_view condition) {
    out_.text(target.temporary ? "temporary " : "").text(noun).text(target.lenient ? condition : " ");
    name(target.name);
  }

  void setting(std::string_view label, const std::string& key, const ir::Option& option) {
    const Line line(*this, label);
    out_.string(key).text(" = ").string(ir::maskedValue(key, option.value));
  }

  void print(const ColumnDefinition& column) {
    const Line line(*this, "column ");
    out_.name(column.name.text).text(column.computed ? " as " : " " + column.type.toString());
    if (column.metadata) {
      out_.text(" metadata ")
          .string(column.metadata->key.text)
          .text(column.metadata->isVirtual ? " virtual" : "");
    }
    if (column.computed) print(*column.computed);
  }

  void print(const CreateTable& table) {
    const Line line(*this, "create ");
    target(table.target, "table", " if not exists ");
    parts(table);
  }

  void print(const AlterTable& alter) {
    constexpr std::string_view kActions[] = {"add",           "modify", "drop", "drop key", "drop watermark",
                                             "rename column", "rename", "set",  "reset"};
    const Line line(*this, "alter ");
    target(alter.parts.target, "table", " if exists ");
    out_.text(" ").text(kActions[static_cast<size_t>(alter.action)]);
    columns(alter.names);
    parts(alter.parts);
  }

  void parts(const CreateTable& table) {
    if (table.like) {
      const Line like(*this, "like ");
      name(table.like->table);
    }
    for (const ColumnDefinition& column : table.columns) print(column);
    if (!table.primaryKey.empty()) {
      const Line key(*this, "primary key");
      columns(table.primaryKey);
    }
    if (table.watermark) {
      const Line watermark(*this, "watermark for ");
      name(table.watermark->column);
      out_.text(" as ");
      print(*table.watermark->value);
    }
    if (!table.partitionKeys.empty()) {
      const Line keys(*this, "partitioned by");
      columns(table.partitionKeys);
    }
    for (const auto& [key, option] : table.options) setting("option ", key, option);
    if (table.query) print(table.query);
  }

  void print(const CreateView& view) {
    const Line line(*this, "create ");
    target(view.target, "view", " if not exists ");
    columns(view.columns);
    print(view.query);
  }

  void print(const Drop& drop) {
    const Line line(*this, "drop ");
    target(drop.target, drop.view ? "view" : "table", " if exists ");
  }

  void print(const Inserts& inserts) {
    const Line line(*this, "insert");
    for (const Insert& insert : inserts.inserts) {
      const Line into(*this, insert.overwrite ? "overwrite " : "into ");
      name(insert.table);
      columns(insert.columns);
      named("partition", insert.partition);
      if (!insert.options.empty()) print(Hint{{.text = "OPTIONS"}, insert.options});
      print(insert.query);
    }
  }

  void print(const Explain& explain) {
    const Line line(*this, "explain");
    std::visit([&](const auto& subject) { print(subject); }, explain.subject);
  }

  void print(const Set& set) { setting("set ", set.key, set.option); }

  void print(const Reset& reset) {
    const Line line(*this, "reset");
    if (reset.key) out_.text(" ").string(*reset.key);
  }

  ir::Schema noColumns_;
  ir::Printer out_;
  size_t depth_ = 0;
};

}  // namespace

std::string print(const Statement& statement) { return TreePrinter().run(statement); }

}  // namespace headrace::frontend::ast
