"""Checks seeded random OVER windows and groups against a recomputation: over.py FOLDER FIRST_SEED COUNT."""

import math
import random
import shutil
import sys
from collections import Counter, namedtuple
from datetime import datetime, timedelta
from pathlib import Path

from changelogs import csv_table, fold, run, shown

Row = namedtuple("Row", "id k t n word")
DELAY = 20
COLUMNS = f"""id INT, k STRING, t INT, n INT, word STRING, ts TIMESTAMP(3),
    WATERMARK FOR ts AS ts - INTERVAL '{DELAY + 1}' SECOND, now AS PROCTIME()"""


def over(column, function, empty=None):
    def compute(rows):
        values = [value for row in rows if (value := getattr(row, column)) is not None]
        return function(values) if values else empty

    return compute


def median(values):
    values = sorted(values)
    return (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2


def variance(values):
    return (sum(value**2 for value in values) - sum(values) ** 2 // len(values)) // len(values)


def listed(rows):
    return "[" + ", ".join("NULL" if row.n is None else str(row.n) for row in rows) + "]" if rows else None


def multiset(values):
    return "{" + ", ".join(f"{value}={count}" for value, count in sorted(Counter(values).items())) + "}"


IN_ANY_ORDER = {
    "COUNT(*)": len,
    "SUM(n)": over("n", sum),
    "SUM(CAST(n AS DOUBLE))": over("n", lambda values: float(sum(values))),
    "MIN(n)": over("n", min),
    "MAX(word)": over("word", max),
    "COUNT(DISTINCT word)": over("word", lambda values: len(set(values)), 0),
    "COUNT(DISTINCT word) FILTER (WHERE id > 30)": lambda rows: len(
        {r.word for r in rows if r.id > 30} - {None}
    ),
    "SUM(DISTINCT n)": over("n", lambda values: sum(set(values))),
    "VAR_POP(n)": over("n", variance),
    "VAR_POP(DISTINCT n)": over("n", lambda values: variance(set(values))),
    "PERCENTILE(n, 0.5)": over("n", median),
    "COLLECT(word)": over("word", multiset, "{}"),
}
IN_ORDER = {
    "FIRST_VALUE(word)": over("word", lambda values: values[0]),
    "LAST_VALUE(n)": over("n", lambda values: values[-1]),
    "LISTAGG(word)": over("word", ",".join),
    "ARRAY_AGG(n)": listed,
}
# Of the partition's rows and the index of one. Those after the second need rows with distinct times.
BY_POSITION = {
    "RANK()": lambda rows, at: 1 + sum(row.t < rows[at].t for row in rows),
    "DENSE_RANK()": lambda rows, at: len({row.t for row in rows[: at + 1]}),
    "ROW_NUMBER()": lambda _, at: at + 1,
    "LAG(word, 2, 'none')": lambda rows, at: rows[at - 2].word if at >= 2 else "none",
}
LOOKING_AHEAD = {
    "LEAD(n, MOD(id, 3))": lambda rows, at: rows[to].n if (to := at + rows[at].id % 3) < len(rows) else None,
    "NTILE(4)": lambda rows, at: sorted(index % 4 + 1 for index in range(len(rows)))[at],
}


def random_rows(chance, ties):
    def sometimes(value):
        return None if chance.random() < 0.15 else value

    def word():
        return "é" * chance.choice([1, 12]) + str(chance.randrange(5))  # inline in state, and not

    count = chance.randint(1, 120)
    times = chance.choices(range(count), k=count) if ties else chance.sample(range(3 * count), count)
    return [
        Row(number, sometimes(chance.choice("ab")), t, sometimes(chance.randint(-9, 9)), sometimes(word()))
        for number, t in enumerate(sorted(times))
    ]


def declare(chance, folder, rows, files, shuffled):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    rows = sorted(rows, key=lambda row: row.t + (chance.randint(0, DELAY) if shuffled else 0))
    parts = [[] for _ in range(files)]
    for row in rows:
        chance.choice(parts).append((*row, datetime(2030, 1, 1) + timedelta(seconds=row.t)))
    tables = [csv_table("t", COLUMNS, folder / f"{number}.csv", part) for number, part in enumerate(parts)]
    return "SET 'pipeline.auto-watermark-interval' = '1 ms';" + tables[0].replace("/0.csv", "")


def random_frame(chance, kind, ties, order):
    """Gives its SQL, and a function from a partition's rows and an index to the frame's rows."""
    by_rows = kind == "processing" or (not ties and chance.random() < 0.5)
    start = chance.choice([-math.inf, -25, -7, -2, 0] + [2] * (kind == "batch"))
    ends = [-1, 0, 3, math.inf] if kind == "batch" else [0] + [-1] * (by_rows or kind == "changes")
    end = chance.choice([end for end in ends if end >= start])

    def edge(offset):
        distance = f"INTERVAL '{abs(offset)}' SECOND" if order == "ts" and not by_rows else abs(offset)
        side = "PRECEDING" if offset < 0 else "FOLLOWING"
        return "CURRENT ROW" if offset == 0 else f"{'UNBOUNDED' if math.isinf(offset) else distance} {side}"

    def frame(rows, at):
        offsets = (index - at if by_rows else row.t - rows[at].t for index, row in enumerate(rows))
        return [row for row, offset in zip(rows, offsets, strict=True) if start <= offset <= end]

    return f"{'ROWS' if by_rows else 'RANGE'} BETWEEN {edge(start)} AND {edge(end)}", frame


# Every row comes with a wrong time and number first, which are then retracted.
UPDATED = """(SELECT id, k, word, LAST_VALUE(t + 9 * wrong) AS t, LAST_VALUE(n + wrong) AS n
    FROM t, UNNEST(ARRAY[1, 0]) AS wrong GROUP BY id, k, word)"""


def random_over(chance, kind, rows, ties):
    order = {"event": "ts", "processing": "now", "changes": "t"}.get(kind) or chance.choice(["t", "ts"])
    window = f"PARTITION BY k ORDER BY {order}"
    functions = {}
    aggregates = IN_ANY_ORDER if ties else IN_ANY_ORDER | IN_ORDER
    for _ in range(chance.randint(1, 2)):
        sql, frame = random_frame(chance, kind, ties, order)
        for call, compute in chance.sample(sorted(aggregates.items()), 4):
            functions[f"{call} OVER ({window} {sql})"] = lambda *at, f=frame, c=compute: c(f(*at))
    others = list((BY_POSITION | LOOKING_AHEAD if kind == "batch" else BY_POSITION).items())
    for call, compute in chance.sample(others[:2] if ties else others, chance.choice([0, 0, 2])):
        functions[f"{call} OVER ({window})"] = compute
    source = chance.choice(["t", UPDATED]) if kind == "changes" else "t"
    expected = []
    for key in {row.k for row in rows}:
        own = [row for row in rows if row.k == key]
        expected += [(row.id, *(f(own, at) for f in functions.values())) for at, row in enumerate(own)]
    return f"SELECT id, {', '.join(functions)} FROM {source}", expected


def retracted_groups(rows):
    groups = [[row for row in rows if row.k == key] for key in {row.k for row in rows}]
    expected = [[compute(group) for compute in IN_ANY_ORDER.values()] for group in groups]
    return f"SELECT {', '.join(IN_ANY_ORDER)} FROM {UPDATED} GROUP BY k", expected


def merged_groups(rows):
    """The slices of overlapping windows are merged."""
    unique = over("word", lambda values: ",".join(dict.fromkeys(values)))
    functions = IN_ANY_ORDER | IN_ORDER | {"LISTAGG(DISTINCT word)": unique}
    groups = [[row for row in rows if start <= row.t < start + 30] for start in range(-20, 400, 10)]
    expected = [[compute(group) for compute in functions.values()] for group in groups if group]
    windows = "HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)"
    return f"SELECT {', '.join(functions)} FROM {windows} GROUP BY window_start, window_end", expected


KINDS = ["batch", "event", "changes", "batch", "event", "processing", "batch", "event", "groups", "slices"]


def check(seed, folder):
    chance = random.Random(seed)
    kind = KINDS[seed % len(KINDS)]
    in_order = kind in ("processing", "slices")
    ties = not in_order and chance.random() < 0.4
    rows = random_rows(chance, ties)
    table = declare(chance, folder, rows, 1 if in_order else chance.randint(1, 3), not in_order)
    groups = {"groups": retracted_groups, "slices": merged_groups}
    query, expected = groups[kind](rows) if kind in groups else random_over(chance, kind, rows, ties)
    threads, block = chance.choice([(1, "512kb"), (4, "200b")])
    mode = "batch" if kind == "batch" else "streaming"
    output = run(table + query, mode, threads, block, "high" if seed % 13 == 0 else "low")
    assert kind in ("changes", "groups") or "\n-" not in output, f"seed {seed} retracts: {query}"
    got, expected = Counter(fold(output)), Counter(shown(*row) for row in expected)
    assert got == expected, f"seed {seed}: {query}\nlacks {expected - got}\nhas {got - expected}"


first = int(sys.argv[2])
for seed in range(first, first + int(sys.argv[3])):
    check(seed, Path(sys.argv[1]))
