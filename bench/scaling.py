#!/usr/bin/env python3
"""Shows how the cost of a change grows with the rows of its key, and how long large queries compile."""

from __future__ import annotations

import argparse
import random
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "conformance"))
from bench import run_headrace  # noqa: E402

from conformance import HEADRACE_RUN  # noqa: E402

ON_ONE_KEY = {
    "join": "SELECT v, name FROM changes JOIN (VALUES (1, 'one')) AS names (id, name) ON k = id",
    "Top-N": """SELECT v, n FROM (
      SELECT v, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS n FROM changes) WHERE n <= 10""",
    "MIN": "SELECT k, MIN(v) AS v FROM changes GROUP BY k",
}
DISCARD = "CREATE TABLE sink WITH ('connector' = 'blackhole') AS "


def table(name: str, columns: str, path: Path, form: str) -> str:
    return f"""CREATE TABLE {name} ({columns}) WITH (
      'connector' = 'filesystem', 'path' = '{path}', 'format' = '{form}');\n"""


def write_changes(path: Path, rows: int) -> None:
    """Inserts the rows under one key, and then deletes them in another order."""
    chance, values = random.Random(1), list(range(rows))
    with path.open("w") as file:
        for operation, image in (("c", "after"), ("d", "before")):
            chance.shuffle(values)
            file.writelines(f'{{"{image}":{{"k":1,"v":{value}}},"op":"{operation}"}}\n' for value in values)


def seconds(command: str, script: str, effort: str) -> float:
    return min(
        run_headrace(command, script, 1, "-D", f"headrace.compile.effort={effort}")[0] for _ in range(3)
    )


def large_queries(empty: Path) -> dict[str, str]:
    kinds = ["BIGINT", "STRING", "DOUBLE", "TIMESTAMP(3)", "DECIMAL(10, 2)"]
    wide = table("wide", ", ".join(f"c{n} {kinds[n % len(kinds)]}" for n in range(200)), empty, "csv")
    tables = "".join(
        table(f"t{n}", "id BIGINT, next_id BIGINT, name STRING", empty, "csv") for n in range(20)
    )
    joins = " ".join(f"JOIN t{n} ON t{n - 1}.next_id = t{n}.id" for n in range(1, 20))
    return {
        "200 columns": wide + "SELECT * FROM wide",
        "20-way join": tables + f"SELECT t0.name, t10.name, t19.name FROM t0 {joins}",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default=HEADRACE_RUN)
    command = parser.parse_args().command
    with tempfile.TemporaryDirectory() as folder:
        paths = {rows: Path(folder, f"{rows}.json") for rows in (0, 100_000, 1_000_000)}
        for rows, path in paths.items():
            write_changes(path, rows)
        for name, query in ON_ONE_KEY.items():
            times = {
                rows: seconds(
                    command,
                    table("changes", "k INT, v BIGINT", path, "debezium-json") + DISCARD + query,
                    "high",
                )
                for rows, path in paths.items()
            }
            costs = [
                f"{(time - times[0]) / (2 * rows) * 1e9:.0f} ns at {rows:,}"
                for rows, time in times.items()
                if rows
            ]
            print(f"{name:14}a change takes {', '.join(costs)} rows", flush=True)
        for name, script in large_queries(paths[0]).items():
            costs = [f"{seconds(command, script, effort):.2f} s at {effort}" for effort in ("low", "high")]
            print(f"{name:14}compiles in {', '.join(costs)} effort", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
