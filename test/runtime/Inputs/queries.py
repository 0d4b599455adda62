"""Checks seeded random queries against SQLite: queries.py FILE_PREFIX FIRST_SEED COUNT."""

import random
import sqlite3
import sys
from itertools import count
from pathlib import Path

from changelogs import csv_table, fold, run, shown


class Queries:
    """Every query has the columns a and b, which are numbers, and s, which is text."""

    def __init__(self, chance):
        self.pick = chance.choice
        self.names = (f"q{number}" for number in count())

    def test(self, x, y):
        return self.pick(
            [
                f"{x}.a = {y}.a",
                f"{x}.a = {y}.b",
                f"{x}.s = {y}.s",
                f"{x}.a + 1 = {y}.a",
                f"{x}.b < {y}.b",
                f"{x}.a IS NOT DISTINCT FROM {y}.a",
                f"{x}.b > 1",
                f"{y}.s IS NOT NULL",
                f"{y}.a <> 2",
            ]
        )

    def condition(self, x, y):
        first, second = self.test(x, y), self.test(x, y)
        return self.pick(
            [first, f"{first} AND {second}", f"{x}.a = {y}.a AND {first}", f"({first} OR {second})"]
        )

    def subquery(self, x, depth):
        y = next(self.names)
        rows = f"FROM ({self.query(depth)}) AS {y} WHERE {self.condition(self.pick([x, x, y]), y)}"
        return self.pick(
            [
                f"EXISTS (SELECT 1 {rows})",
                f"NOT EXISTS (SELECT 1 {rows})",
                f"{x}.b IN (SELECT {y}.b {rows})",
                f"{x}.b NOT IN (SELECT {y}.a {rows})",
                f"({x}.a, {x}.s) NOT IN (SELECT {y}.b, {y}.s {rows})",
                f"{x}.b >= (SELECT COUNT(*) {rows})",
                f"{x}.a < (SELECT MAX({y}.b) {rows})",
                f"{x}.a = (SELECT {y}.b {rows} ORDER BY {y}.b LIMIT 1)",
                f"EXISTS (SELECT 1 {rows} GROUP BY {y}.s HAVING COUNT(*) > 1)",
            ]
        )

    def query(self, depth):
        if depth == 0:
            table = self.pick(["t", "u"])
            return self.pick(
                [
                    f"SELECT a, b, s FROM {table}",
                    f"SELECT a, COUNT(b) AS b, MAX(s) AS s FROM {table} GROUP BY a",
                    f"SELECT MIN(a) AS a, SUM(b) % 4 AS b, s FROM {table} GROUP BY s",
                ]
            )
        x, y = next(self.names), next(self.names)
        left, right = f"({self.query(depth - 1)}) AS {x}", f"({self.query(self.pick([0, depth - 1]))}) AS {y}"
        order = self.pick(["b, a, s", "s DESC, a, b", "a DESC NULLS FIRST, s NULLS LAST, b"])
        kind = self.pick(["INNER", "LEFT", "RIGHT", "FULL"])
        operation = self.pick(["UNION", "UNION ALL", "EXCEPT", "INTERSECT"])
        rank = self.pick(["= 1", "<= 2", "= 2", "> 1"])
        join = f"""SELECT COALESCE({x}.a, {y}.a) AS a, {y}.b AS b, {x}.s AS s
            FROM {left} {kind} JOIN {right} ON {self.condition(x, y)}"""
        ranked = (
            f"SELECT *, ROW_NUMBER() OVER (PARTITION BY {self.pick('abs')} ORDER BY {order}) AS n FROM {left}"
        )
        return self.pick(
            [
                join,
                join,
                f"{join} WHERE {self.test(x, y)}",
                f"SELECT a, b, s FROM {left} WHERE {self.subquery(x, depth - 1)}",
                f"SELECT a, CASE {self.subquery(x, 0)} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END AS b, s"
                f" FROM {left}",
                f"SELECT * FROM {left} {operation} SELECT * FROM {right}",
                f"SELECT a, {self.pick('bn')} AS b, s FROM ({ranked}) WHERE n {rank}",
                f"SELECT a, b, s FROM {left} ORDER BY {order} LIMIT 4 OFFSET {self.pick([0, 2])}",
                f"SELECT b AS a, COUNT(DISTINCT a) AS b, MIN(s) AS s FROM {left} GROUP BY b",
            ]
        )


def check(seed, prefix):
    chance = random.Random(seed)
    database = sqlite3.connect(":memory:")
    tables = ""
    for name in "tu":
        values = (
            [None, 0, 1, 2, 3],
            [None, 0, 1, 2, 5],
            [None, "x", "y", "a text too long to be stored inline"],
        )
        rows = [tuple(map(chance.choice, values)) for _ in range(chance.randint(1, 14))]
        database.execute(f"CREATE TABLE {name} (a INT, b INT, s TEXT)")
        database.executemany(f"INSERT INTO {name} VALUES (?, ?, ?)", rows)
        tables += csv_table(name, "a INT, b BIGINT, s STRING", Path(f"{prefix}.{name}.csv"), rows)
    query = Queries(chance).query(chance.randint(1, 2))
    expected = sorted(shown(*row) for row in database.execute(query))
    for mode in ("streaming", "batch"):
        threads, block = chance.choice([(1, "512kb"), (4, "16b")])
        got = fold(run(tables + query, mode, threads, block, "high" if seed % 25 == 0 else "low"))
        assert got == expected, f"seed {seed}, {mode}: {query}\nexpected {expected}\ngot {got}"


first = int(sys.argv[2])
for seed in range(first, first + int(sys.argv[3])):
    check(seed, sys.argv[1])
