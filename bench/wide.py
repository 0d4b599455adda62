#!/usr/bin/env python3
"""Times one job beside DuckDB on many shapes of input, and through each interface. See README.md."""

from __future__ import annotations

import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb
import peers
from bench import HERE, SETTINGS, common_arguments
from figures import Report, Row
from peers import Source, quoted
from shapes import SHAPES, source_of

GROUPS = """SELECT k, COUNT(*) AS n, SUM(v) AS total, MAX(x) AS top, COALESCE(MAX(LENGTH(note)), 0) AS longest
FROM t WHERE ts >= TIMESTAMP '2026-01-01 00:00:00.010' GROUP BY k"""
RESULT = "{k: 'TEXT', n: 'BIGINT', total: 'BIGINT', top: 'DOUBLE', longest: 'INT'}"
ROWS = "SELECT k, v, x, note FROM t WHERE v < 200000"
BUILD = HERE.parent / "build"
COLLECT = """import sys
from headrace.table import EnvironmentSettings, TableEnvironment
tables = TableEnvironment.create(EnvironmentSettings.in_batch_mode())
tables.execute_sql(sys.argv[1])
print(len(list(tables.execute_sql(sys.argv[2]).collect())))"""
FETCH = """import sys, duckdb
duckdb.execute(sys.argv[1])
print(len(duckdb.execute(sys.argv[2]).fetchall()))"""


def declared(source: Source) -> str:
    form = "json" if source.is_json else "csv"
    return (
        f"CREATE TABLE t ({source.columns}) "
        f"WITH ('connector' = 'filesystem', 'path' = {quoted(source.path)}, 'format' = '{form}')"
    )


def script(source: Source, query: str) -> str:
    return f"{SETTINGS['files']}{declared(source)};\n{query.replace('LENGTH', 'CHAR_LENGTH')}"


def timed(command: Sequence[str | Path], out: Path, piped_in: Path | None = None) -> float:
    """The whole process, with an empty code cache. What it prints goes through a pipe to `out`."""
    pipeline = f"{shlex.join(map(str, command))} | cat > {shlex.quote(str(out))}"
    if piped_in:
        pipeline = f"cat {shlex.quote(str(piped_in))} | {pipeline}"
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "XDG_CACHE_HOME": cache, "PYTHONPATH": str(BUILD / "python")}
        start = time.perf_counter()
        subprocess.run(["bash", "-o", "pipefail", "-c", pipeline], env=environment, check=True)
        return time.perf_counter() - start


def check_groups(ours: Path, theirs: Path) -> None:
    one, other = (
        f"FROM read_csv({quoted(path)}, header = {header}, auto_detect = false, columns = {RESULT})"
        for path, header in ((ours, True), (theirs, False))
    )
    if duckdb.execute(f"({one} EXCEPT ALL {other}) UNION ALL ({other} EXCEPT ALL {one}) LIMIT 1").fetchall():
        raise RuntimeError("the rows differ from DuckDB's")


def check_counts(ours: Path, theirs: Path) -> None:
    if ours.read_text() != theirs.read_text():
        raise RuntimeError("the count of rows differs from DuckDB's")


def check_lines(ours: Path, theirs: Path) -> None:
    if ours.read_bytes().count(b"\n") != theirs.read_bytes().count(b"\n") + 1:
        raise RuntimeError("the count of lines differs from DuckDB's")


Run = Callable[[Path], float]  # given a file for its output
Contest = tuple[Run, Run, Callable[[Path, Path], None]]


class Contests:
    """Each gives Headrace's run, DuckDB's, and the check of their outputs."""

    def __init__(self, command: str, cores: int, folder: Path) -> None:
        self.run = [*shlex.split(command), "--output", "csv", "-e"]
        self.cores = cores
        self.folder = folder

    def duckdb_setup(self, source: Source) -> str:
        return f"SET threads = {self.cores}; SET enable_progress_bar = false; {peers.duckdb_view(source)}"

    def duckdb_process(self, source: Source, query: str) -> list[str | Path]:
        return [
            "duckdb",
            "-c",
            f"{self.duckdb_setup(source)}; COPY ({query}) TO '/dev/stdout' (HEADER false)",
        ]

    def of_shape(self, source: Source) -> Contest:
        theirs = partial(peers.seconds_for, "duckdb", [source], GROUPS, cores=self.cores)
        return partial(timed, [*self.run, script(source, GROUPS)]), theirs, check_groups

    def as_processes(self, source: Source, query: str = GROUPS) -> Contest:
        ours = partial(timed, [*self.run, script(source, query)])
        check = check_groups if query == GROUPS else check_lines
        return ours, partial(timed, self.duckdb_process(source, query)), check

    def from_pipe(self, source: Source) -> Contest:
        ours = [*self.run, script(replace(source, path=Path("-")), GROUPS)]
        theirs = self.duckdb_process(replace(source, path=Path("/dev/stdin")), GROUPS)
        return (
            partial(timed, ours, piped_in=source.path),
            partial(timed, theirs, piped_in=source.path),
            check_groups,
        )

    def compiled(self, source: Source) -> Contest:
        job = self.folder / "job"
        job.with_suffix(".sql").write_text(script(source, GROUPS))
        subprocess.run([self.run[0], "compile", job.with_suffix(".sql"), "-o", job], check=True)
        return partial(timed, [job, "--output", "csv"]), *self.of_shape(source)[1:]

    def collected(self, source: Source, program: list[str | Path]) -> Contest:
        theirs: list[str | Path] = [sys.executable, "-c", FETCH, self.duckdb_setup(source), ROWS]
        return partial(timed, [*program, declared(source), ROWS]), partial(timed, theirs), check_counts

    def all(self) -> dict[str, tuple[str, Callable[[Source], Contest]]]:
        """By name, each with its shape."""
        return {
            **{name: (name, self.of_shape) for name in SHAPES},
            "CSV, 1,000 rows": ("CSV, 1,000 rows", self.as_processes),
            "CSV, from a pipe": ("CSV", self.from_pipe),
            "CSV, a compiled executable": ("CSV", self.compiled),
            "rows printed into a pipe": ("CSV", partial(self.as_processes, query=ROWS)),
            "rows collected in C++": ("CSV", partial(self.collected, program=[BUILD / "bin/bench-collect"])),
            "rows collected in Python": (
                "CSV",
                partial(self.collected, program=[sys.executable, "-c", COLLECT]),
            ),
        }


def measure(contest: Contest, source: Source, folder: Path, runs: int) -> Row:
    ours, theirs, check = contest
    outputs = folder / "ours.csv", folder / "theirs.csv"
    size = sum(len(Path(file).read_bytes()) for file in source.files())  # and they are in the page cache
    turns = [(ours(outputs[0]), theirs(outputs[1])) for _ in range(runs)]
    check(*outputs)
    own, peer = (statistics.median(seconds) for seconds in zip(*turns, strict=True))
    return {"MB": size / 1e6, "DuckDB, s": peer, "Headrace, s": own, "× DuckDB": peer / own}


def main() -> int:
    parser = common_arguments(__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--record", action="store_true", help="rewrite the table in docs/performance.md")
    options = parser.parse_args()
    columns = ["MB", "DuckDB, s", "Headrace, s", "× DuckDB", "Per byte, over plain"]
    with tempfile.TemporaryDirectory() as folder:
        contests = Contests(options.command, options.cores, Path(folder)).all()
        chosen = {name: contest for name, contest in contests.items() if re.search(options.only, name)}
        sources = {shape: source_of(shape, options.data) for shape, _ in chosen.values()}
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
        report = Report("wide", columns, comparable=options.cores == 1)
        for name, (shape, make) in chosen.items():
            try:
                row = measure(make(sources[shape]), sources[shape], Path(folder), options.runs)
            except (RuntimeError, subprocess.CalledProcessError) as error:
                report.fail(name, error)
                continue
            plain = {**report.before, **report.table, name: row}.get(name.split(",")[0])
            if plain and row["MB"] > 1 and not name.startswith("rows"):
                row["Per byte, over plain"] = (
                    row["Headrace, s"] / row["MB"] / (plain["Headrace, s"] / plain["MB"])
                )
            report.add(name, row)
    return report.finish(options.record and options.cores == 1)


if __name__ == "__main__":
    sys.exit(main())
