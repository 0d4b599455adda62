#!/usr/bin/env python3
"""Holds headrace to Flink, and its constant folding to its compiled code, on random expressions."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent / "flink"))
from conformance import changes  # noqa: E402
from random_sql.departures import Difference, explain  # noqa: E402
from random_sql.engines import Answer, CachedFlink, Engine, Headrace  # noqa: E402
from random_sql.generator import Expression, generate  # noqa: E402
from random_sql.inputs import ROWS  # noqa: E402

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "headrace-dev", "flink-answers")


def differing_rows(flink: Answer, ours: Answer, exact: bool) -> list[int | None]:
    """None stands for the whole answer: its type differs, or only one side fails."""
    if flink.error or ours.error:
        return [] if flink.error and ours.error and "crash" not in ours.error else [None]
    if flink.type != ours.type:
        return [None]
    want, got = (changes(answer.values, ["" if exact else flink.type]) for answer in (flink, ours))
    return [row for row in range(ROWS) if want[row] != got[row]]


def blame(expression: Expression, row: int | None, flink: Engine, ours: Engine) -> Difference:
    """Finds the innermost part that differs, so that both sides agree on its operands."""
    for operand in expression.operands:
        rows = differing_rows(flink.answers[operand.sql()], ours.answers[operand.sql()], exact=True)
        if None in rows or (rows and row is None):
            return blame(operand, rows[0], flink, ours)
        if row in rows:
            return blame(operand, row, flink, ours)
    operands = [flink.answers[operand.sql()] for operand in expression.operands]
    return Difference(
        expression, row, operands, flink.answers[expression.sql()], ours.answers[expression.sql()]
    )


def ask_both(texts: list[str], flink: Engine, ours: Engine) -> None:
    ours.evaluate(texts)
    # What fails here is likely to fail there, and would spoil a whole query.
    flink.evaluate([text for text in texts if ours.answers[text].error], batch=1)
    flink.evaluate(texts)


def compare_with_flink(expressions: list[Expression], options: argparse.Namespace, folder: Path) -> list[str]:
    flink, ours = CachedFlink(folder, options.cache), Headrace(folder, options.program, options.effort)
    try:
        ask_both([expression.sql() for expression in expressions], flink, ours)
        differing = [
            (expression, rows)
            for expression in expressions
            if (
                rows := differing_rows(flink.answers[expression.sql()], ours.answers[expression.sql()], False)
            )
        ]
        ask_both([part.sql() for expression, _ in differing for part in expression.parts()], flink, ours)
    finally:
        flink.flink.close()

    kinds: Counter[str] = Counter()
    unexplained: dict[str, str] = {}
    for expression, rows in differing:
        found = [blame(expression, row, flink, ours) for row in rows]
        names = list(map(explain, found))
        kinds.update({name or "unexplained" for name in names})
        for difference, name in zip(found, names, strict=True):
            if not name:
                unexplained.setdefault(difference.expression.sql(), str(difference))
    failing = sum(bool(flink.answers[e.sql()].error and ours.answers[e.sql()].error) for e in expressions)
    print(f"{flink.queries} queries on Flink and {ours.queries} on headrace")
    print(f"{len(differing)} expressions differ in some row, and {failing} fail on both sides")
    for name, count in kinds.most_common():
        print(f"{count:6} {name}")
    return sorted(unexplained.values())


def compare_folding(
    expressions: list[Expression], options: argparse.Namespace, folder: Path
) -> Iterator[str]:
    """Gives each row a share of the expressions."""
    for row in range(ROWS):
        share, source = expressions[row::ROWS], f"t WHERE id = {row}"
        folded = Headrace(folder, options.program, "low", "(VALUES (0)) AS v(id)")
        folded.evaluate([expression.sql(row) for expression in share])
        for effort in ("low", "high"):
            compiled = Headrace(folder, options.program, effort, source)
            compiled.evaluate([expression.sql() for expression in share])
            for expression in share:
                left, right = folded.answers[expression.sql(row)], compiled.answers[expression.sql()]
                if left != right or "crash" in (left.error or ""):
                    yield f"{expression.sql(row)}\n  folded: {left}\n  at {effort} effort: {right}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", choices=["flink", "folding"])
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", default=str(HERE.parent / "build/bin/headrace"))
    parser.add_argument("--effort", choices=["low", "high"], default="low", help="when comparing with Flink")
    parser.add_argument("--cache", type=Path, default=CACHE, help="the folder that keeps Flink's answers")
    options = parser.parse_args()

    compare = compare_with_flink if options.against == "flink" else compare_folding
    with tempfile.TemporaryDirectory() as folder:
        faults = list(compare(generate(options.seed, options.count), options, Path(folder)))
    for fault in faults:
        print(f"FAIL {fault}")
    print(f"expressions: {options.count} tried, {len(faults)} unexplained differences")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
