#pragma once

#include "ir/nodes/rules.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

// What ends the line of an operator with state: "ttl 60000 merging".
namespace headrace::ir {

inline void printTtl(const Ttl& ttl, std::string_view word, Printer& out) {
  if (ttl) out.text(" ").text(word).text(" ").integer(*ttl);
}

inline Ttl parseTtl(Parser& in, std::string_view word) { return in.accept(word) ? Ttl(in.integer()) : Ttl(); }

template <typename Op>
void printStateOptions(const Op& op, Printer& out) {
  printTtl(op.ttl, "ttl", out);
  if (op.merges) out.text(" merging");
}

template <typename Op>
void parseStateOptions(Parser& in, Op& op) {
  op.ttl = parseTtl(in, "ttl");
  op.merges = in.accept("merging");
}

}  // namespace headrace::ir
