#!/usr/bin/env python3
"""Times the 22 TPC-H queries beside DuckDB, and compares the answers. README.md gives the method."""

from __future__ import annotations

import json
import math
import os
import re
import statistics
import subprocess
import sys
import time
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

import duckdb

sys.dont_write_bytecode = True
from bench import SETTINGS, common_arguments, run_headrace, summary  # noqa: E402

Columns = list[tuple[str, str]]
Rows = list[tuple[object, ...]]


def prepare(folder: Path, scale: float) -> None:
    """Writes the tables, and `tpch.json` with their columns and the queries."""
    if (folder / "tpch.json").exists():
        return
    subprocess.run(["tpchgen-cli", "csv", "-s", str(scale), f"--output-dir={folder}"], check=True)
    extension = next(Path(str(files("duckdb_extension_tpch"))).rglob("*.duckdb_extension"))
    with duckdb.connect() as database:
        database.execute(f"LOAD '{extension}'; CALL dbgen(sf = 0)")
        tables = {
            table: [column[:2] for column in database.execute(f"DESCRIBE {table}").fetchall()]
            for (table,) in database.execute("SHOW TABLES").fetchall()
        }
        queries = {
            f"q{number:02}": text for number, text in database.execute("FROM tpch_queries()").fetchall()
        }
    (folder / "tpch.json").write_text(json.dumps({"tables": tables, "queries": queries}))


def script(folder: Path, tables: dict[str, Columns], query: str) -> str:
    text = SETTINGS["files"]
    for table, columns in tables.items():
        declared = ", ".join(f"{name} {kind.replace('VARCHAR', 'STRING')}" for name, kind in columns)
        text += f"""CREATE TABLE {table} ({declared}) WITH ('connector' = 'filesystem',
          'path' = '{folder / table}.csv', 'format' = 'csv', 'csv.ignore-first-line' = 'true');\n"""
    # Flink reserves VALUE, and has no aliases in GROUP BY.
    query = re.sub(r"GROUP BY\s+supplier_no", "GROUP BY l_suppkey", query)
    return text + re.sub(r"\bvalue\b", "`value`", query)


def run_duckdb(folder: Path, tables: dict[str, Columns], query: str, cores: int) -> tuple[float, Rows]:
    with duckdb.connect(config={"threads": cores}) as database:
        database.execute("SET enable_progress_bar = false")
        for table, columns in tables.items():
            database.execute(
                f"CREATE VIEW {table} AS FROM read_csv('{folder / table}.csv', header = true, "
                f"auto_detect = false, delim = ',', quote = '\"', columns = {dict(columns)})"
            )
        start = time.perf_counter()
        rows = database.execute(query).fetchall()
        return time.perf_counter() - start, rows


def agrees(theirs: object, ours: str) -> bool:
    # DuckDB's averages and quotients are DOUBLE, where Flink's are DECIMAL with six places.
    if isinstance(theirs, float):
        return math.isclose(theirs, float(ours), rel_tol=1e-12, abs_tol=1e-6)
    if isinstance(theirs, Decimal):
        return theirs == Decimal(ours)
    return ours == ("\\N" if theirs is None else str(theirs))


def compare(expected: Rows, printed: str) -> None:
    rows = [line.split("\t")[1:] for line in printed.splitlines()[1:]]
    if len(rows) != len(expected):
        raise RuntimeError(f"{len(rows)} rows where DuckDB has {len(expected)}")
    for theirs, ours in zip(expected, rows, strict=True):
        if len(theirs) != len(ours) or not all(map(agrees, theirs, ours)):
            raise RuntimeError(f"{ours} where DuckDB has {theirs}")


def main() -> int:
    parser = common_arguments(__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--prepare", action="store_true", help="only take the data and queries from their packages"
    )
    options = parser.parse_args()

    folder = options.data / f"tpch-{options.scale:g}"
    if options.prepare:
        prepare(folder, options.scale)
        return 0
    suite = json.loads((folder / "tpch.json").read_text())
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    ratios, failed = [], 0
    print(f"{'query':8}{'peer s':>9}{'ours s':>9}{'ratio':>8}{'MiB':>7}")
    for name, query in suite["queries"].items():
        if not re.search(options.only, name):
            continue
        text = script(folder, suite["tables"], query)
        try:
            theirs = [run_duckdb(folder, suite["tables"], query, options.cores) for _ in range(options.runs)]
            ours = sorted(
                run_headrace(options.command, text, options.cores, "--output", "changelog")
                for _ in range(options.runs)
            )
            seconds, mebibytes, printed = ours[options.runs // 2]
            compare(theirs[0][1], printed)
            peer_seconds = statistics.median(run[0] for run in theirs)
            ratios.append(peer_seconds / seconds)
            print(f"{name:8}{peer_seconds:9.2f}{seconds:9.2f}{ratios[-1]:8.1f}{mebibytes:7}", flush=True)
        except RuntimeError as error:
            failed += 1
            print(f"{name:8}FAIL {error}", flush=True)
    print(f"tpch, beside DuckDB {duckdb.__version__}: {summary(ratios, failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
