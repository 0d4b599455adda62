"""Checks seeded random queries over random changelogs: queries.py FILE_PREFIX FIRST_SEED COUNT [duckdb].

The folded streaming result and the batch result, with the optional passes on and off and on 1 and 4 threads,
must all be those of SQLite, or of DuckDB.
"""

import json
import random
import sqlite3
import sys
from itertools import count
from pathlib import Path

from changelogs import csv_table, fold, run, shown

COLUMNS = "a INT, b BIGINT, s STRING"
VALUES = ([None, 0, 1, 2, 3], [None, 0, 1, 2, 5], [None, "x", "y", "a text too long to be stored inline"])


class Queries:
    """Every query has the columns a and b, which are numbers, and s, which is text."""

    def __init__(self, chance, for_sqlite):
        self.chance = chance
        self.for_sqlite = for_sqlite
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
                f"{x}.a IN (1, 2)",
                f"{y}.s = 'x'",
                f"COALESCE({x}.a, 0) = 0",
            ]
        )

    def condition(self, x, y):
        first, second, third, fourth = (self.test(x, y) for _ in range(4))
        return self.pick(
            [
                first,
                f"{first} AND {second}",
                f"{x}.a = {y}.a AND {first}",
                f"({first} OR {second})",
                f"({first} AND {second} OR {third} AND {self.pick([first, fourth])})",
            ]
        )

    def many_joined(self):
        """The tests between the inputs come in no order."""
        names = [next(self.names) for _ in range(self.pick([3, 4]))]
        keys = [
            f"{name}.{self.pick('ab')} = {self.pick(names[:at])}.a" for at, name in enumerate(names) if at
        ]
        tests = [*keys[self.pick([0, 0, 1]) :], self.condition(*self.chance.sample(names, 2))]
        tests += [self.subquery(self.pick(names), 0)] if self.pick([True, False]) else []
        self.chance.shuffle(names)
        shown_columns = f"{names[0]}.a AS a, {names[1]}.b AS b, {names[2]}.s AS s"
        inputs = ", ".join(f"({self.query(0)}) AS {name}" for name in names)
        return f"SELECT {shown_columns} FROM {inputs} WHERE {' AND '.join(tests)}"

    def subquery(self, x, depth):
        y = next(self.names)
        rows = f"FROM ({self.query(depth)}) AS {y} WHERE {self.condition(self.pick([x, x, y]), y)}"
        return self.pick(
            [
                f"EXISTS (SELECT 1 {rows})",
                f"NOT EXISTS (SELECT 1 {rows})",
                f"{x}.b IN (SELECT {y}.b {rows})",
                f"{x}.b NOT IN (SELECT {y}.a {rows})",
                f"({x}.a, {x}.s) NOT IN (SELECT {y}.b, {y}.s {rows})"
                if self.for_sqlite
                else f"{x}.b > {self.pick(['ANY', 'ALL'])} (SELECT {y}.a {rows})",
                # As in Flink, an uncorrelated streaming count of no rows is NULL.
                f"{x}.b >= COALESCE((SELECT COUNT(*) {rows}), 0)",
                f"{x}.b >= (SELECT COUNT(*) {rows} AND {y}.a <= {x}.b)",
                f"{x}.a < (SELECT MAX({y}.b) {rows})",
                f"{x}.a = (SELECT {y}.b {rows} ORDER BY {y}.b LIMIT 1)",
                f"{x}.b < (SELECT MIN({y}.b) + {x}.a {rows})",
                f"{x}.a IN (SELECT {y}.a + {x}.b {rows})",
                f"EXISTS (SELECT 1 {rows} AND {self.subquery(y, 0) if depth else 'TRUE'})",
                f"EXISTS (SELECT 1 {rows} GROUP BY {y}.s HAVING COUNT(*) > 1)",
            ]
        )

    def query(self, depth):
        if depth == 0:
            table = self.pick("tuv")
            return self.pick(
                [
                    f"SELECT a, b, s FROM {table}",
                    f"SELECT a, b, s FROM {table}",
                    f"SELECT a, b, s FROM {table} WHERE {self.test(table, table)}",
                    f"SELECT a, COUNT(b) AS b, MAX(s) AS s FROM {table} GROUP BY a",
                    f"SELECT MIN(a) AS a, SUM(b) % 4 AS b, s FROM {table} GROUP BY s",
                ]
            )
        x, y = next(self.names), next(self.names)
        left, right = f"({self.query(depth - 1)}) AS {x}", f"({self.query(self.pick([0, depth - 1]))}) AS {y}"
        order = self.pick(["b, a, s", "s DESC, a, b", "a DESC NULLS FIRST, s NULLS LAST, b"])
        kind = self.pick(["INNER", "LEFT", "RIGHT", "FULL"])
        operations = ["UNION", "UNION ALL", "EXCEPT", "INTERSECT"]
        operation = self.pick(operations if self.for_sqlite else [*operations, "EXCEPT ALL", "INTERSECT ALL"])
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
                self.many_joined(),
                f"SELECT a, b, s FROM {left} WHERE {self.subquery(x, depth - 1)}",
                f"SELECT a, b, s FROM {left}"
                f" WHERE {self.subquery(x, 0)} {self.pick(['AND', 'OR'])} {self.test(x, x)}",
                f"SELECT a, SUM(CASE WHEN {self.subquery(x, 0)} THEN b END) AS b, s"
                f" FROM {left} GROUP BY a, s",
                f"{join} AND {self.subquery(self.pick([x, y]), 0)}"
                if self.for_sqlite
                else f"SELECT {x}.a, {y}.b, {y}.s FROM {left}, LATERAL (SELECT * FROM {right}"
                f" WHERE {self.condition(x, y)} ORDER BY {order} LIMIT 2) AS {y}",
                f"SELECT a, CASE {self.subquery(x, 0)} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END AS b, s"
                f" FROM {left}",
                f"SELECT * FROM {left} {operation} SELECT * FROM {right}",
                f"SELECT a, {self.pick('bn')} AS b, s FROM ({ranked}) WHERE n {rank}",
                f"SELECT a, b, s FROM {left} ORDER BY {order} LIMIT 4 OFFSET {self.pick([0, 2])}",
                f"SELECT a, SUM(b) % 4 AS b, MAX(s) AS s FROM ({ranked}) WHERE n {rank} GROUP BY a",
                f"SELECT b AS a, COUNT(DISTINCT a) AS b, MIN(s) AS s FROM {left} GROUP BY b",
            ]
        )


def history(chance):
    """Inserts, updates and deletes as (before, after), and the rows that they leave."""
    rows, changes = [], []
    for _ in range(chance.randint(1, 20)):
        before = rows.pop(chance.randrange(len(rows))) if rows and chance.random() < 0.35 else None
        after = tuple(map(chance.choice, VALUES)) if before is None or chance.random() < 0.6 else None
        changes.append((before, after))
        rows += [after] if after else []
    return changes, rows


def changelog_table(name, path, changes):
    def event(before, after):
        images = [row and dict(zip("abs", row, strict=True)) for row in (before, after)]
        return {"before": images[0], "after": images[1], "op": "c" if not before else "u" if after else "d"}

    path.write_text("".join(json.dumps(event(*change)) + "\n" for change in changes))
    return f"""CREATE TABLE {name} ({COLUMNS}) WITH (
      'connector' = 'filesystem', 'path' = '{path}', 'format' = 'debezium-json');"""


def check(seed, prefix, database):
    chance = random.Random(seed)
    tables = {"streaming": "", "batch": ""}
    for name in "tuv":
        changes, rows = history(chance)
        database.execute(f"DROP TABLE IF EXISTS {name}")
        database.execute(f"CREATE TABLE {name} (a INT, b BIGINT, s TEXT)")
        if rows:
            database.execute(
                f"INSERT INTO {name} VALUES {', '.join(['(?, ?, ?)'] * len(rows))}", sum(rows, ())
            )
        final = csv_table(name, COLUMNS, Path(f"{prefix}.{name}.csv"), rows)
        tables["batch"] += final
        changing = changelog_table(name, Path(f"{prefix}.{name}.json"), changes)
        tables["streaming"] += chance.choice([changing, changing, final])
    query = Queries(chance, isinstance(database, sqlite3.Connection)).query(chance.randint(1, 2))
    expected = sorted(shown(*row) for row in database.execute(query).fetchall())
    for mode, declared in tables.items():
        ways = [(1, "512kb"), (4, "16b")]
        chance.shuffle(ways)
        for improved, (threads, block) in zip((True, False), ways, strict=True):
            script = f"SET 'headrace.optimizer.enabled' = '{improved}'; {declared} {query}"
            got = fold(run(script, mode, threads, block, "high" if improved and seed % 25 == 0 else "low"))
            assert got == expected, f"seed {seed}, {mode}: {script}\nexpected {expected}\ngot {got}"


def connect(peer):
    if peer != ["duckdb"]:
        return sqlite3.connect(":memory:")
    import duckdb

    return duckdb.connect(config={"threads": 1, "default_null_order": "nulls_first_on_asc_last_on_desc"})


if __name__ == "__main__":
    first, oracle = int(sys.argv[2]), connect(sys.argv[4:])
    for number in range(first, first + int(sys.argv[3])):
        check(number, sys.argv[1], oracle)
