#include "ir/nodes/accumulator.h"

#include <fmt/core.h>

#include <array>

#include "base/check.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace headrace::ir {
namespace {

using Kind = Accumulator::Kind;

constexpr std::array<std::string_view, 11> kAccumulatorNames{"count", "sum",          "min",        "max",
                                                             "terms", "sum_of_terms", "first",      "last",
                                                             "list",  "multiset",     "percentiles"};

Type valueType(const Accumulator& accumulator, const Schema& input) {
  if (accumulator.kind == Kind::Count) return Type::bigint().notNull();
  HEADRACE_CHECK(accumulator.argument && static_cast<size_t>(*accumulator.argument) < input.size());
  const Type& argument = input[*accumulator.argument].type;
  switch (accumulator.kind) {
    case Kind::Terms: return Type(TypeKind::VarBinary, Type::kUnlimited).notNull();
    case Kind::SumOfTerms: return Type(TypeKind::Double);
    case Kind::List: return Type::array(argument);
    case Kind::Multiset: return Type::multiset(argument).notNull();
    case Kind::Percentiles: return Type::array(Type(TypeKind::Double));
    default: return argument.withNullable(true);
  }
}

bool isSample(const Type& type) {
  const Schema& fields = type.fields();
  return type.kind() == TypeKind::Row && fields.size() == 3 && fields[0].type.kind() == TypeKind::Double &&
         fields[1].type.kind() == TypeKind::BigInt && fields[2].type.kind() == TypeKind::Array &&
         fields[2].type.fields().front().type.kind() == TypeKind::Double;
}

}  // namespace

bool Accumulator::operator==(const Accumulator& other) const {
  return kind == other.kind && argument == other.argument && distinct == other.distinct &&
         filter == other.filter && keepsNulls == other.keepsNulls;
}

void checkAccumulator(const Node& node, const Accumulator& accumulator) {
  const Kind kind = accumulator.kind;
  if (accumulator.argument) {
    const Type& type = requireColumn(node, *accumulator.argument);
    const auto* aggregate = node.as<Aggregate>();
    require(kind != Kind::Sum || isNumeric(type.kind()), node, "a sum takes numbers");
    require(kind != Kind::Terms || (type.kind() == TypeKind::Double && aggregate != nullptr &&
                                    aggregate->emit == Aggregate::Emit::Partial),
            node, "only a partial one lists terms, and only of DOUBLE");
    require(kind != Kind::SumOfTerms || isBinary(type.kind()), node, "a sum of terms takes lists of terms");
    require(kind != Kind::Percentiles || isSample(type), node,
            "percentiles take a ROW<DOUBLE, BIGINT, ARRAY<DOUBLE>>");
  } else {
    require(!accumulator.distinct, node, "a distinct accumulator needs an argument");
  }
  require(!accumulator.keepsNulls || kind == Kind::First || kind == Kind::Last || kind == Kind::List, node,
          "only first, last and list keep NULLs");
  if (accumulator.filter) {
    require(requireColumn(node, *accumulator.filter).kind() == TypeKind::Boolean, node,
            "an accumulator's filter must be BOOLEAN");
  }
}

void printAccumulator(const Accumulator& accumulator, const Scope& input, Printer& out) {
  out.text(kAccumulatorNames[static_cast<size_t>(accumulator.kind)])
      .text(accumulator.distinct ? "(distinct " : "(");
  if (accumulator.argument) out.column(*accumulator.argument, input);
  if (accumulator.keepsNulls) out.text(" with nulls");
  if (accumulator.filter) out.text(accumulator.argument ? " if " : "if ").column(*accumulator.filter, input);
  out.text(")");
}

Accumulator parseAccumulator(Parser& in, const Scope& input) {
  Accumulator accumulator{.location = in.location()};
  accumulator.kind = static_cast<Accumulator::Kind>(in.choice(kAccumulatorNames));
  in.expect("(");
  accumulator.distinct = in.accept("distinct");
  if (accumulator.kind != Accumulator::Kind::Count || !(in.at(")") || in.at("if"))) {
    accumulator.argument = in.column(input);
  }
  accumulator.keepsNulls = in.accept("with");
  if (accumulator.keepsNulls) in.expect("nulls");
  if (in.accept("if")) accumulator.filter = in.column(input);
  in.expect(")");
  return accumulator;
}

Schema accumulatorSchema(const std::vector<Accumulator>& accumulators, const Schema& input) {
  Schema schema;
  for (const Accumulator& accumulator : accumulators)
    schema.push_back({fmt::format("${}", schema.size()), valueType(accumulator, input)});
  return schema;
}

}  // namespace headrace::ir
