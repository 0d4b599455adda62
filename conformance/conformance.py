#!/usr/bin/env python3
"""Holds headrace to results recorded from Apache Flink. README.md describes the case files."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Literal

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent / "flink"))
from flink import Flink  # noqa: E402
from known_failures import KnownFailures  # noqa: E402

HEADRACE_RUN = shlex.join([str(HERE.parent / "build/bin/headrace"), "run"])
MODES = ("result", "exact", "error")
DIGITS = {"DOUBLE": 11, "FLOAT": 5}  # libm and Java differ in the last bits
Row = tuple[str, ...]
Verdict = tuple[str, str | None]  # SUITE/NAME, and what is wrong with it


@dataclass
class Fault:
    kind: Literal["refused", "wrong", "broken"]  # a message and status 1; status 0; a crash or a hang
    text: str


@dataclass
class Case:
    name: str
    mode: str
    sections: dict[str, list[str]] = field(default_factory=dict)

    def text(self, section: str) -> str:
        return "".join(line + "\n" for line in self.sections.get(section, []))


@dataclass
class Suite:
    path: Path
    setup: Case
    cases: list[Case]

    @staticmethod
    def read(path: Path) -> Suite:
        cases: list[Case] = []
        lines: list[str] = []
        for line in path.read_text(encoding="utf-8").split("\n"):
            if line.startswith("=== "):
                name, _, mode = line[4:].strip().partition(" ")
                if (mode or "result") not in MODES or any(case.name == name for case in cases):
                    sys.exit(f"{path}: unknown mode or repeated name: {line}")
                cases.append(Case(name, mode or "result"))
                lines = cases[-1].sections.setdefault("sql", [])
            elif re.fullmatch(r"--- (sql|expected|file \S+)", line):
                lines = cases[-1].sections.setdefault(line[4:], [])
            else:
                lines.append(line)
        for case in cases:
            for lines in case.sections.values():
                while lines and not lines[-1]:
                    lines.pop()
        setup = cases.pop(0) if cases and cases[0].name == "setup" else Case("setup", "result")
        return Suite(path, setup, cases)

    def name_of(self, case: Case) -> str:
        return f"{self.path.stem}/{case.name}"

    def write(self) -> None:
        blocks = []
        for case in [self.setup, *self.cases]:
            mode = "" if case.mode == "result" else f" {case.mode}"
            others = "".join(f"--- {name}\n{case.text(name)}" for name in case.sections if name != "sql")
            if case.text("sql") or others:
                blocks.append(f"=== {case.name}{mode}\n{case.text('sql')}{others}")
        self.path.write_text("\n".join(blocks), encoding="utf-8")

    @contextmanager
    def laid_out(self, case: Case) -> Iterator[Path]:
        """Writes the case's files and its script, case.sql, into a new folder."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for part in (self.setup, case):
                for section in part.sections:
                    if section.startswith("file "):
                        file = folder / section[5:]
                        file.parent.mkdir(parents=True, exist_ok=True)
                        file.write_text(part.text(section), encoding="utf-8")
            script = (self.setup.text("sql") + case.text("sql")).replace("${dir}", name)
            (folder / "case.sql").write_text(script, encoding="utf-8")
            yield folder / "case.sql"


def read_suites(paths: list[Path]) -> list[Suite]:
    return [
        Suite.read(file)
        for path in paths
        for file in (sorted(path.rglob("*.cases")) if path.is_dir() else [path])
    ]


def changes(lines: list[str], types: list[str]) -> list[Row]:
    def cell(text: str, type_name: str) -> str:
        if type_name in DIGITS and re.fullmatch(r"-?\d+\.\d+(E-?\d+)?", text):
            return f"{float(text):.{DIGITS[type_name]}g}"
        return text

    rows = [line.split("\t") for line in lines]
    return [tuple(map(cell, row, types)) if len(row) == len(types) else tuple(row) for row in rows]


def final_rows(log: list[Row]) -> Counter[Row]:
    """Applies a changelog. Raises ValueError where it is malformed."""
    table: Counter[Row] = Counter()
    for change in log:
        op, row = change[0], change[1:]
        if op not in ("+I", "+U", "-U", "-D"):
            raise ValueError(f"not a change: {change}")
        table[row] += 1 if op[0] == "+" else -1
        if table[row] < 0:
            raise ValueError(f"retracts a row that is not there: {change}")
    return +table


def difference(expected: list[str], actual: list[str], in_order: bool) -> str | None:
    """Says how the printed lines differ from the recorded ones, whose first line has the types."""
    if actual[:1] != expected[1:2]:
        return f"header: expected {expected[1:2]}, got {actual[:1]}"
    types = expected[0].split("\t")
    want, got = changes(expected[2:], types), changes(actual[1:], types)
    if in_order:
        for number, (left, right) in enumerate(zip_longest(want, got), 1):
            if left != right:
                return f"change {number}: expected {left}, got {right}"
        return None
    try:
        missing, extra = final_rows(want) - final_rows(got), final_rows(got) - final_rows(want)
    except ValueError as error:
        return str(error)
    if missing or extra:
        return f"missing {list(missing)[:3]}, unexpected {list(extra)[:3]}"
    return None


def run_script(script: Path, options: argparse.Namespace) -> subprocess.CompletedProcess[bytes]:
    """How the last step ended, or the first that failed."""
    values = [f"parallelism.default={options.parallelism}", "table.local-time-zone=UTC", *options.settings]
    settings = [word for value in values for word in ("-D", value)]
    command = shlex.split(options.command)
    steps = [[*command, "--output", "changelog", *settings, str(script)]]
    if options.compiled:
        job = str(script.with_name("job"))
        steps = [
            [*command[:-1], "compile", str(script), "-o", job, *settings],
            [job, "--output", "changelog", *settings],
        ]
    for step in steps:
        done = subprocess.run(step, capture_output=True, stdin=subprocess.DEVNULL, timeout=30)
        if done.returncode != 0:
            break
    return done


def check_case(suite: Suite, case: Case, options: argparse.Namespace) -> Fault | None:
    with suite.laid_out(case) as script:
        try:
            done = run_script(script, options)
        except subprocess.TimeoutExpired:
            return Fault("broken", "no answer in 30 s")
        except OSError as error:
            return Fault("broken", str(error))
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode != 0:
        refused = done.returncode == 1 and message
        if refused and case.mode == "error" and "not supported yet" not in message:
            return None
        return Fault("refused" if refused else "broken", f"status {done.returncode}: {message[:300]}")
    if case.mode == "error":
        return Fault("wrong", "expected a diagnostic and status 1, got status 0")
    actual = done.stdout.decode(errors="replace").split("\n")[:-1]
    text = difference(case.sections["expected"], actual, case.mode == "exact" and options.parallelism == 1)
    return Fault("wrong", text) if text else None


def read_known_failures() -> KnownFailures:
    suites = {
        suite.path.stem: list(map(suite.name_of, suite.cases)) for suite in read_suites([HERE / "cases"])
    }
    return KnownFailures(HERE / "known-failures.txt", suites)


def check(chosen: list[tuple[Suite, Case]], options: argparse.Namespace) -> Iterator[Verdict]:
    """Known failures that fail as they should get no verdict."""
    known = read_known_failures() if options.known_failures else None
    if known and options.known_failures == "skip":
        chosen = [(suite, case) for suite, case in chosen if known.reason(suite.name_of(case)) is None]
    mended, excused = set(), 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = pool.map(lambda pair: check_case(pair[0], pair[1], options), chosen)
        for (suite, case), fault in zip(chosen, faults, strict=True):
            name = suite.name_of(case)
            reason = known.reason(name) if known else None
            if reason is None:
                yield name, fault.text if fault else None
            elif not fault and options.known_failures == "prune":
                mended.add(name)
                yield name, None
            elif not fault:
                yield name, "passes now; `--known-failures prune` takes it off the list"
            elif fault.kind == "refused" or (fault.kind == "wrong" and "Flink's bug" in reason):
                excused += 1
            else:
                yield name, f"even a known failure must be refused cleanly: {fault.text}"
    if known and mended:
        known.remove(mended)
        print(f"took {len(mended)} off the list of known failures")
    if excused:
        print(f"{excused} known failures are not counted")


def record_case(flink: Flink, suite: Suite, case: Case) -> str | None:
    """Fills in what Flink gives; where the case has a recording already, checks that it repeats."""
    with suite.laid_out(case) as script:
        try:
            outcome = flink.run(script.read_text(encoding="utf-8"), 120)
        except TimeoutError as timeout:
            return str(timeout)
        error = outcome.error and outcome.error.replace(str(script.parent), "${dir}")[:300]
    if case.mode == "error":
        if error:
            case.sections.setdefault("expected", ["rejected: " + error.partition(":")[0]])
        return None if error else "Flink accepts it"
    if error:
        return error
    expected = case.sections.setdefault("expected", outcome.lines)
    return difference(expected, outcome.lines[1:], case.mode == "exact")


def record(chosen: list[tuple[Suite, Case]], _: argparse.Namespace) -> Iterator[Verdict]:
    flink = Flink("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx2g")
    try:
        for suite, case in chosen:
            fault = record_case(flink, suite, case)
            suite.write()
            yield suite.name_of(case), fault
    finally:
        flink.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "record", "verify"])
    parser.add_argument("paths", nargs="*", type=Path, default=[HERE / "cases"], help="case files or folders")
    parser.add_argument("--command", default=HEADRACE_RUN, help="what runs a script")
    parser.add_argument("--parallelism", type=int, default=1)
    parser.add_argument("--only", default="", metavar="REGEX", help="cases whose SUITE/NAME matches")
    parser.add_argument("-D", dest="settings", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--compiled", action="store_true", help="run what `headrace compile` makes of a case")
    parser.add_argument(
        "--known-failures",
        choices=["expect", "skip", "prune"],
        help="expect the listed cases to fail, skip them, or take those that pass off the list",
    )
    options = parser.parse_intermixed_args()
    if options.compiled and shlex.split(options.command)[-1:] != ["run"]:
        parser.error("--compiled needs a --command that ends in `run`")

    chosen = [
        (suite, case)
        for suite in read_suites(options.paths)
        for case in suite.cases
        if re.search(options.only, suite.name_of(case))
        and ("expected" in case.sections) != (options.action == "record")
    ]
    passed = failed = 0
    for name, fault in (check if options.action == "check" else record)(chosen, options):
        if fault:
            failed += 1
            print(f"FAIL {name}: {fault}", flush=True)
        else:
            passed += 1
    print(f"conformance: {passed} passed, {failed} failed")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
