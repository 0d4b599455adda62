#!/usr/bin/env python3
"""Times each family of functions beside DuckDB, on one core. README.md gives the method."""

from __future__ import annotations

import argparse
import math
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
from bench import run_headrace  # noqa: E402

# Each column's type in Flink SQL, and how DuckDB makes it from a random number h.
COLUMNS = {
    "n": ("BIGINT", "(h % 1000000)::BIGINT"),
    "x": ("DOUBLE", "(1 + h % 99991) / 100.0"),
    "price": ("DECIMAL(12, 2)", "((h >> 8) % 1000000 / 100)::DECIMAL(12, 2)"),
    "digits": ("STRING", "((h >> 16) % 100000000)::TEXT"),
    "word": (
        "STRING",
        "['Mill', 'harbour', 'Åsgård', 'north-quay'][1 + (h % 4)::INT] || ' ' || hex(h >> 30)",
    ),
    "url": (
        "STRING",
        "'https://example.com/' || lower(hex(h >> 40)) || '/item?id=' || (h % 99991) || '&page=2'",
    ),
    "ts": ("TIMESTAMP(3)", "epoch_ms((1700000000000 + (h >> 4) % 60000000000)::BIGINT)"),
    "day_text": ("STRING", "strftime(epoch_ms((1700000000000 + h % 60000000000)::BIGINT), '%d/%m/%Y %H:%M')"),
    "doc": (
        "STRING",
        "json_object('id', h % 1000, 'user', json_object('name', hex(h >> 44), 'age', h % 90))",
    ),
}

# Every expression gives a number, whose sum both engines must agree on. A pair is Flink's and DuckDB's.
FAMILIES: dict[str, list[str | tuple[str, str]]] = {
    "arithmetic": ["n * 3 + 7", "MOD(n, 97)", "x * x - x / 3", "ABS(n - 500000)"],
    "decimal": ["price * price", "price * (1 - 0.07) + 2.5", "ROUND(price, 1)", "FLOOR(price)"],
    "mathematics": ["SQRT(x)", "LN(x)", "EXP(x / 1000)", "POWER(x, 1.5)", "SIN(x)", "ROUND(x, 3)"],
    "conditional": [
        "CASE WHEN n < 1000 THEN 1 WHEN x > 500 THEN 2 ELSE 3 END",
        "GREATEST(n, 250000)",
        "COALESCE(NULLIF(n, 7), 0)",
        f"CASE WHEN n IN ({', '.join(str(37 * i) for i in range(200))}) THEN 1 ELSE 0 END",
    ],
    "casts": [
        "CAST(digits AS BIGINT)",
        "CAST(digits AS DOUBLE)",
        "LENGTH(CAST(n AS STRING))",
        "CAST(price AS DOUBLE)",
    ],
    "text": [
        "LENGTH(UPPER(word))",
        "LENGTH(SUBSTRING(word, 3, 6) || word)",
        "LENGTH(REPLACE(url, 'item', 'i'))",
        "POSITION('id=' IN url)",
        "LENGTH(LPAD(word, 24, '*'))",
        ("LENGTH(SPLIT_INDEX(url, '/', 3))", "LENGTH(split_part(url, '/', 4))"),
    ],
    "patterns": [
        "CASE WHEN url LIKE '%id=1%' THEN 1 ELSE 0 END",
        "LENGTH(REGEXP_EXTRACT(url, 'id=([0-9]+)', 1))",
        ("LENGTH(REGEXP_REPLACE(word, '[aeiou]', ''))", "LENGTH(regexp_replace(word, '[aeiou]', '', 'g'))"),
    ],
    "binary-hashes": [
        "ASCII(MD5(url))",
        "ASCII(SHA256(url))",
        ("LENGTH(TO_BASE64(url))", "LENGTH(to_base64(encode(url)))"),
        ("LENGTH(UUID() || url)", "LENGTH(uuid()::TEXT || url)"),
    ],
    "dates": [
        "EXTRACT(YEAR FROM ts)",
        "EXTRACT(HOUR FROM ts + INTERVAL '90' MINUTE)",
        ("EXTRACT(DOY FROM FLOOR(ts TO MONTH))", "EXTRACT(DOY FROM date_trunc('month', ts))"),
        ("ASCII(DATE_FORMAT(ts, 'HH:mm dd/MM/yyyy'))", "ASCII(strftime(ts, '%H:%M %d/%m/%Y'))"),
        (
            "MINUTE(TO_TIMESTAMP(day_text, 'dd/MM/yyyy HH:mm'))",
            "MINUTE(strptime(day_text, '%d/%m/%Y %H:%M'))",
        ),
    ],
    "collections": [
        ("CARDINALITY(SPLIT(url, '/'))", "len(string_split(url, '/'))"),
        ("ARRAY_SORT(ARRAY[n, MOD(n, 1000), 500])[2]", "list_sort([n, MOD(n, 1000), 500])[2]"),
        ("ARRAY_REVERSE(ARRAY[n, n + 1, 500])[2]", "list_reverse([n, n + 1, 500])[2]"),
        ("CAST(ARRAY[n, n + 1, 500] AS ARRAY<DOUBLE>)[2]", "CAST([n, n + 1, 500] AS DOUBLE[])[2]"),
        ("MAP['a', n, 'b', n + 1]['b']", "MAP {'a': n, 'b': n + 1}['b']"),
    ],
    "json": [
        ("LENGTH(JSON_VALUE(doc, '$.user.name'))", "LENGTH(json_extract_string(doc, '$.user.name'))"),
        ("LENGTH(JSON_QUERY(doc, '$.user'))", "LENGTH(json_extract(doc, '$.user'))"),
        ("LENGTH(JSON_OBJECT('n' VALUE n, 'w' VALUE word))", "LENGTH(json_object('n', n, 'w', word))"),
    ],
}


def load(database: Any, rows: int, columns: list[str], file: Path) -> None:
    """Makes the table t in DuckDB's memory, and the same rows as a file."""
    values = ", ".join(f"{COLUMNS[name][1]} AS {name}" for name in columns)
    database.execute(
        f"CREATE OR REPLACE TABLE t AS SELECT {values} FROM (SELECT hash(range) AS h FROM range({rows}))"
    )
    database.execute(f"COPY t TO '{file}' (HEADER false, DELIMITER '|', QUOTE '')")


def time_headrace(command: str, file: Path, columns: list[str], statement: str) -> tuple[float, str]:
    schema = ", ".join(f"{name} {COLUMNS[name][0]}" for name in columns)
    script = f"""SET 'execution.runtime-mode' = 'batch';
        CREATE TABLE t ({schema})
        WITH ('connector' = 'filesystem', 'path' = '{file}', 'format' = 'csv', 'csv.field-delimiter' = '|',
              'csv.disable-quote-character' = 'true');
        CREATE TABLE nowhere ({schema}) WITH ('connector' = 'blackhole');
        {statement};"""
    seconds, _, printed = run_headrace(command, script, 1)
    return seconds, printed


def compare(label: str, pairs: list[tuple[str, str]], options: argparse.Namespace) -> bool:
    """Prints one line of the table, and says whether the sums agree."""
    import duckdb

    columns = [name for name in COLUMNS if any(re.search(rf"\b{name}\b", ours) for ours, _ in pairs)]
    sums = [f"SUM({ours})".replace("LENGTH(", "CHAR_LENGTH(") for ours, _ in pairs]
    rounds = []
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"threads": 1}) as database:
        file = Path(folder, "t.csv")
        database.execute("SET enable_progress_bar = false")
        load(database, options.rows, columns, file)
        for _ in range(options.runs):
            start = time.perf_counter()
            (expected,) = database.execute(
                f"SELECT {', '.join(f'SUM({theirs})' for _, theirs in pairs)} FROM t"
            ).fetchall()
            peer = time.perf_counter() - start
            whole, printed = time_headrace(options.command, file, columns, f"SELECT {', '.join(sums)} FROM t")
            # The sink makes the job convert every value. COUNT(column) would only have each one checked.
            reading, _ = time_headrace(options.command, file, columns, "INSERT INTO nowhere SELECT * FROM t")
            rounds.append((peer, whole, reading))
    peer, whole, reading = map(statistics.median, zip(*rounds, strict=True))
    got = printed.splitlines()[1].split("\t")[1:]
    wrong = [
        one
        for one, a, b in zip(sums, got, expected, strict=True)
        if not math.isclose(float(a), float(b), rel_tol=1e-9)
    ]
    verdict = f"  FAIL {wrong[0]} differs" if wrong else ""
    ours = whole - reading
    print(f"{label[:30]:32}{peer:10.3f}{ours:9.3f}{reading:11.3f}{peer / ours:8.1f}{verdict}", flush=True)
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="families whose name matches")
    parser.add_argument("--each", metavar="REGEX", help="time each expression that matches, alone")
    parser.add_argument("--command", default="build/bin/headrace run")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])

    agreed = []
    print(f"{'family':32}{'DuckDB s':>10}{'ours s':>9}{'reading s':>11}{'ratio':>8}")
    for family, expressions in FAMILIES.items():
        if not re.search(options.only, family):
            continue
        pairs = [(one, one) if isinstance(one, str) else one for one in expressions]
        if options.each is None:
            agreed.append(compare(family, pairs, options))
        else:
            agreed += [
                compare(pair[0], [pair], options) for pair in pairs if re.search(options.each, pair[0])
            ]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
