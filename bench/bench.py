#!/usr/bin/env python3
"""Times headrace beside Flink (suite nexmark) or DuckDB, Polars and Hyper (suite files).

README.md gives the method.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE.parent / "flink"), str(HERE.parent / "conformance")]
import peers  # noqa: E402
from figures import Report, Row  # noqa: E402

from conformance import HEADRACE_RUN, difference  # noqa: E402
from flink import Flink, statements  # noqa: E402

SINKS = {
    "nexmark": "'connector' = 'blackhole'",
    "files": "'connector' = 'filesystem', 'path' = '${out}', 'format' = 'csv'",
}
SETTINGS = {
    "nexmark": "SET 'pipeline.object-reuse' = 'true';\nSET 'state.backend.type' = 'hashmap';\n",
    "files": "SET 'execution.runtime-mode' = 'batch';\n",
}
COLUMNS = {
    "nexmark": ["Flink, s", "Headrace, s", "× Flink", "× one core", "MiB", "Compiling, ms", "Cached, ms"],
    "files": [
        "DuckDB, s",
        "Polars, s",
        "Hyper, s",
        "Headrace, s",
        "× DuckDB",
        "× the faster",
        "× one core",
        "MiB",
    ],
}
DOCUMENTED_EVENTS = {"nexmark": 5_000_000, "files": 10_000_000}
CSV_TABLES = (HERE / "tables-csv.sql").read_text()
PROCESSORS = sorted(os.sched_getaffinity(0))
VERIFIED_EVENTS = 100_000
CLOCK_DEPENDENT = {"q12"}
CHECKED_IN_BATCH = {"q09"}  # Flink's streaming Top-1 leaves out its retractions here


def input_folder(root: Path, events: int, seed: int) -> Path:
    folder = root / f"{events}-{seed}"
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            ["c++", "-O2", "-std=c++17", "-o", root / "generate", HERE / "generate.cpp"], check=True
        )
        subprocess.run([root / "generate", folder, str(events), str(seed)], check=True)
        (folder / "complete").touch()
    return folder


def script(query: Path, form: str, data: Path, out: str | None) -> str:
    """The query's script: writing to the suite's sink, or printing its rows when `out` is None."""
    suite = query.parent.name
    *before, select = statements(query.read_text())
    if out is not None:
        has_sink = any("TABLE sink" in statement for statement in before)
        select = (
            "INSERT INTO sink\n" if has_sink else f"CREATE TABLE sink WITH ({SINKS[suite]}) AS\n"
        ) + select
    text = SETTINGS[suite] + (HERE / f"tables-{form}.sql").read_text() + ";\n".join([*before, select]) + ";\n"
    return text.replace("${data}", str(data)).replace("${out}", out or str(data / "unused"))


def run_headrace(command: str, text: str, cores: int, *flags: str) -> tuple[float, int, str]:
    """Whole-process seconds, peak MiB and standard output, with an empty code cache."""
    with tempfile.TemporaryDirectory() as folder:
        job, printed, peak = Path(folder, "job.sql"), Path(folder, "printed"), Path(folder, "peak")
        job.write_text(text)
        words = [
            *shlex.split(command),
            *flags,
            "-D",
            f"parallelism.default={cores}",
            "-D",
            "table.local-time-zone=UTC",
        ]
        # A child of this process would count this process's memory as its own peak.
        measured = ["time", "--format=%M", f"--output={peak}", *words, str(job)]
        with printed.open("w") as output:
            start = time.perf_counter()
            env = {**os.environ, "XDG_CACHE_HOME": folder}
            ended = subprocess.run(measured, stdout=output, stderr=subprocess.PIPE, text=True, env=env)
            seconds = time.perf_counter() - start
        if ended.returncode:
            raise RuntimeError(f"headrace ended with status {ended.returncode}: {ended.stderr[-300:]}")
        return seconds, int(peak.read_text()) // 1024, printed.read_text()


def summary(ratios: list[float], failed: int) -> str:
    speed = f"geomean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x, " if ratios else ""
    return f"{speed}{failed} failed"


def lines_written(folder: str) -> int:
    files = [file for file in Path(folder).rglob("*") if file.is_file() and file.name[0] not in "._"]
    return sum(file.read_bytes().count(b"\n") for file in files)


def pin(cores: int) -> None:
    os.sched_setaffinity(0, PROCESSORS[:cores])


def time_headrace(
    query: Path, form: str, data: Path, lines: int, command: str, cores: int
) -> tuple[float, int]:
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as out:
            runs.append(run_headrace(command, script(query, form, data, f"{out}/sink"), cores)[:2])
            if (written := lines_written(out)) != lines:
                raise RuntimeError(f"wrote {written} lines where the peer wrote {lines}")
    return sorted(runs)[1]


def time_compiling(query: Path, form: str, data: Path, command: str) -> Row:
    """On empty files, less what the process takes to do nothing. The best of three."""

    def milliseconds(cache: Path, *words: str) -> float:
        start = time.perf_counter()
        subprocess.run(
            words, env={**os.environ, "XDG_CACHE_HOME": str(cache)}, capture_output=True, check=True
        )
        return 1000 * (time.perf_counter() - start)

    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for file in data.iterdir():
                (folder / file.name).touch()
            job = ["-D", "headrace.compile.effort=high", "-e", script(query, form, folder, f"{folder}/sink")]
            words = shlex.split(command)
            runs.append(
                [milliseconds(folder, *each) for each in ([words[0], "--version"], words + job, words + job)]
            )
    idle, fresh, cached = map(min, zip(*runs, strict=True))
    return {"Compiling, ms": fresh - idle, "Cached, ms": cached - idle}


def run_flink(flink: Flink, text: str) -> tuple[float, list[str]]:
    outcome = flink.run(text, 3600)
    if outcome.error:
        raise RuntimeError(f"Flink: {outcome.error}")
    return outcome.seconds, outcome.lines


def time_flink(flink: Flink, query: Path, form: str, data: Path) -> tuple[float, int]:
    runs = []
    for _ in range(2):
        with tempfile.TemporaryDirectory() as out:
            runs.append((run_flink(flink, script(query, form, data, f"{out}/sink"))[0], lines_written(out)))
    return min(runs)


def sources_of(form: str, data: Path) -> list[peers.Source]:
    """The tables that Headrace is given, for the peers on files."""
    views = statements((HERE / f"tables-duckdb-{form}.sql").read_text().replace("${data}", str(data)))
    tables = re.findall(r"CREATE TABLE (\w+) \(\s*(.*?)(?:,\s*WATERMARK.*?)?\)\s*WITH", CSV_TABLES, re.S)
    return [
        peers.Source(name, data / f"{name}.csv", " ".join(columns.split()), duckdb_view=view)
        for name, columns in tables
        for view in views
        if view.startswith(f"CREATE VIEW {name} ")
    ]


def time_on_files(engine: str, query: Path, form: str, data: Path, cores: int) -> tuple[float, int]:
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as out:
            select = statements(query.read_text())[-1]
            seconds = peers.seconds_for(engine, sources_of(form, data), select, Path(out, "sink.csv"), cores)
            runs.append((seconds, lines_written(out)))
    return sorted(runs)[1]


def verify(flink: Flink, query: Path, form: str, small: Path, options: argparse.Namespace) -> None:
    text = script(query, form, small, None)
    recording = small / f"{query.stem}-{form}.expected"
    if not recording.exists():
        mode = SETTINGS["files"] if query.stem in CHECKED_IN_BATCH else ""
        recording.write_text("\n".join(run_flink(flink, mode + text)[1]))
    flags = ["--output", "changelog", "-D", "headrace.compile.effort=high"]
    printed = run_headrace(options.command, text, options.cores, *flags)[2]
    if fault := difference(recording.read_text().split("\n"), printed.split("\n")[:-1], in_order=False):
        raise RuntimeError(f"wrong result: {fault[:300]}")


def common_arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", default="", metavar="REGEX", help="the runs whose names match")
    parser.add_argument("--command", default=HEADRACE_RUN)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "headrace-bench"))
    return parser


def warm(data: Path, text: str) -> None:
    """Brings the files that a query reads into the page cache."""
    for file in data.iterdir():
        if file.name == "events.json" if "events.json" in text else file.suffix == ".csv":
            subprocess.run(["cat", file], stdout=subprocess.DEVNULL, check=True)


def measure(flink: Flink, query: Path, form: str, data: Path, options: argparse.Namespace) -> Row:
    peer_file = data / f"peer-{options.cores}.json"
    known = json.loads(peer_file.read_text()) if peer_file.exists() else {}
    row: Row = {}
    counts = set()
    for peer in (
        ["Flink"]
        if options.suite == "nexmark"
        else ["DuckDB", "Polars", "Hyper"][: 3 if form == "csv" else 1]
    ):
        key = f"{query.stem}/{form}/{peer}"
        if not (options.reuse_peer and key in known):
            warm(data, script(query, form, data, None))
            known[key] = (
                time_flink(flink, query, form, data)
                if peer == "Flink"
                else time_on_files(peer.lower(), query, form, data, options.cores)
            )
            peer_file.write_text(json.dumps(known))
        row[f"{peer}, s"] = known[key][0]
        counts.add(known[key][1])
    if len(counts) > 1:
        raise RuntimeError(f"the peers wrote different numbers of lines: {counts}")
    if options.peer_only:
        return row

    warm(data, script(query, form, data, None))
    timed = partial(time_headrace, query, form, data, counts.pop(), options.command)
    seconds, mebibytes = timed(options.cores)
    row |= {f"× {peer}": row[f"{peer}, s"] / seconds for peer in ("Flink", "DuckDB") if f"{peer}, s" in row}
    if "Hyper, s" in row:
        row["× the faster"] = min(row["Polars, s"], row["Hyper, s"]) / seconds
    if options.suite == "nexmark":
        row |= time_compiling(query, form, data, options.command)
    if options.cores == 1 and len(PROCESSORS) > 1:
        pin(2)
        try:
            row["× one core"] = seconds / timed(2)[0]
        finally:
            pin(1)
    return row | {"Headrace, s": seconds, "MiB": mebibytes}


def main() -> int:
    parser = common_arguments(__doc__)
    parser.add_argument("suite", choices=SINKS)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--reuse-peer", action="store_true", help="take the peers' last times on this machine"
    )
    parser.add_argument("--peer-only", action="store_true")
    parser.add_argument("--record", action="store_true", help="rewrite the table in docs/performance.md")
    options = parser.parse_args()
    as_documented = (options.events, options.cores) == (DOCUMENTED_EVENTS[options.suite], 1)
    if options.record and (options.peer_only or not as_documented):
        parser.error(f"the docs have one core and {DOCUMENTED_EVENTS[options.suite]} events")

    data = input_folder(options.data, options.events, options.seed)
    small = input_folder(options.data, VERIFIED_EVENTS, options.seed)
    pin(options.cores)
    # Only Nexmark times Flink. For the files it just gives the answers.
    heap = ["-Xms12g", "-Xmx12g", "-XX:+AlwaysPreTouch"] if options.suite == "nexmark" else []
    flink = Flink(*heap, "-XX:+UseParallelGC")
    report = Report(options.suite, COLUMNS[options.suite], as_documented)
    for query in sorted((HERE / options.suite).glob("*.sql")):
        for form in ("csv", "json"):
            name = f"{query.stem}/{form}"
            has_json = options.suite == "nexmark" or query.stem.startswith("bid-")
            if not re.search(options.only, name) or (form == "json" and not has_json):
                continue
            try:
                if not options.peer_only and query.stem not in CLOCK_DEPENDENT:
                    verify(flink, query, form, small, options)
                report.add(name, measure(flink, query, form, data, options))
            except (RuntimeError, OSError) as error:
                report.fail(name, error)
    flink.close()
    return report.finish(options.record)


if __name__ == "__main__":
    sys.exit(main())
