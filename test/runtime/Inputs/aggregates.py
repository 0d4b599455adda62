"""Runs nested aggregates over seeded random rows, and checks them against a plain recomputation."""

import random
import sys
from collections import defaultdict
from pathlib import Path

from changelogs import csv_table, fold, run, shown

QUERY = """
SELECT band, COUNT(*), SUM(total), MIN(last_word), MAX(total), COUNT(DISTINCT last_word)
FROM (SELECT k, MOD(COUNT(*), 7) AS band, SUM(n) AS total, MAX(word) AS last_word FROM t GROUP BY k)
GROUP BY band;
"""
FLOATING = "SELECT k, SUM(x) FROM t GROUP BY k;"


def present(function, values):
    values = [value for value in values if value is not None]
    return function(values) if values else None


def recompute(groups):
    bands = defaultdict(list)
    for rows in groups.values():
        _, numbers, words, _ = zip(*rows, strict=True)
        bands[len(rows) % 7].append((present(sum, numbers), present(max, words)))
    for band, members in bands.items():
        totals, words = zip(*members, strict=True)
        distinct = len(set(words) - {None})
        yield shown(
            band, len(members), present(sum, totals), present(min, words), present(max, totals), distinct
        )


def check(seed, path):
    chance = random.Random(seed)

    def sometimes(value):
        return None if chance.random() < 0.1 else value

    def text(choices):
        number = chance.randrange(choices)
        return f"{number}é".ljust(number % 40, "x")  # on both sides of the size that is stored inline

    keys = 10**seed
    rows = [
        (
            sometimes(text(keys)),
            sometimes(chance.randint(-50, 50)),
            sometimes(text(60)),
            chance.uniform(-1e3, 1e3),
        )
        for _ in range(4000)
    ]
    table = csv_table("t", "k STRING, n BIGINT, word STRING, x DOUBLE", path, rows)
    groups = defaultdict(list)
    for row in rows:
        groups[row[0]].append(row)

    for mode in ("streaming", "batch"):
        plain = run(table + QUERY, mode)
        assert fold(plain) == sorted(recompute(groups)), (seed, mode)
        assert run(table + QUERY, mode, 4, "1kb", "high") == plain, (seed, mode)
        assert run(table + QUERY, mode, 3, "100b") == plain, (seed, mode)

    in_order = defaultdict(float)
    for key, _, _, x in rows:
        in_order[shown(key)[0]] += x
    assert {key: float(total) for key, total in fold(run(table + FLOATING, "batch", 4, "1kb"))} == in_order, (
        seed
    )


for seed in range(4):
    check(seed, Path(sys.argv[1]))
