#!/usr/bin/env python3
"""Times headrace beside Flink (suite nexmark) or DuckDB (suite files). README.md gives the method."""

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
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE.parent / "flink"), str(HERE.parent / "conformance")]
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
            status = subprocess.call(measured, stdout=output, env={**os.environ, "XDG_CACHE_HOME": folder})
            seconds = time.perf_counter() - start
        if status:
            raise RuntimeError(f"headrace ended with status {status}")
        return seconds, int(peak.read_text()) // 1024, printed.read_text()


def summary(ratios: list[float], failed: int) -> str:
    speed = f"geomean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x, " if ratios else ""
    return f"{speed}{failed} failed"


def lines_written(folder: str) -> int:
    files = [file for file in Path(folder).rglob("*") if file.is_file() and file.name[0] not in "._"]
    return sum(file.read_bytes().count(b"\n") for file in files)


def time_headrace(
    query: Path, form: str, data: Path, lines: int, options: argparse.Namespace
) -> tuple[float, int]:
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as out:
            runs.append(
                run_headrace(options.command, script(query, form, data, f"{out}/sink"), options.cores)[:2]
            )
            if (written := lines_written(out)) != lines:
                raise RuntimeError(f"wrote {written} lines where the peer wrote {lines}")
    return sorted(runs)[1]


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


def time_duckdb(query: Path, form: str, data: Path, cores: int) -> tuple[float, int]:
    import duckdb

    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as out, duckdb.connect(config={"threads": cores}) as database:
            database.execute("SET enable_progress_bar = false")
            database.execute((HERE / f"tables-duckdb-{form}.sql").read_text().replace("${data}", str(data)))
            start = time.perf_counter()
            database.execute(f"COPY ({statements(query.read_text())[-1]}) TO '{out}/sink.csv' (HEADER false)")
            runs.append((time.perf_counter() - start, lines_written(out)))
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


def main() -> int:
    parser = common_arguments(__doc__)
    parser.add_argument("suite", choices=SINKS)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--reuse-peer", action="store_true", help="take the peer's last times on this machine"
    )
    parser.add_argument("--peer-only", action="store_true")
    options = parser.parse_args()

    data = input_folder(options.data, options.events, options.seed)
    small = input_folder(options.data, VERIFIED_EVENTS, options.seed)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    peer_file = data / f"peer-{options.cores}.json"
    peer_times = json.loads(peer_file.read_text()) if peer_file.exists() else {}
    # Only Nexmark times Flink. For the files it just gives the answers.
    heap = ["-Xms12g", "-Xmx12g", "-XX:+AlwaysPreTouch"] if options.suite == "nexmark" else []
    flink = Flink(*heap, "-XX:+UseParallelGC")
    ratios, failed = [], 0
    print(f"{'query':24}{'peer s':>9}{'ours s':>9}{'ratio':>8}{'MiB':>7}")
    for query in sorted((HERE / options.suite).glob("*.sql")):
        for form in ("csv", "json"):
            name = f"{query.stem}/{form}"
            has_json = options.suite == "nexmark" or query.stem.startswith("bid-")
            if not re.search(options.only, name) or (form == "json" and not has_json):
                continue
            try:
                if not options.peer_only and query.stem not in CLOCK_DEPENDENT:
                    verify(flink, query, form, small, options)
                if not (options.reuse_peer and name in peer_times):
                    peer_times[name] = (
                        time_flink(flink, query, form, data)
                        if options.suite == "nexmark"
                        else time_duckdb(query, form, data, options.cores)
                    )
                    peer_file.write_text(json.dumps(peer_times))
                peer_seconds, lines = peer_times[name]
                line = f"{name:24}{peer_seconds:9.2f}"
                if not options.peer_only:
                    seconds, mebibytes = time_headrace(query, form, data, lines, options)
                    ratios.append(peer_seconds / seconds)
                    line += f"{seconds:9.2f}{ratios[-1]:8.1f}{mebibytes:7}"
            except (RuntimeError, OSError) as error:
                line, failed = f"{name:24}FAIL {error}", failed + 1
            print(line, flush=True)
    flink.close()
    print(f"{options.suite}: {summary(ratios, failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
