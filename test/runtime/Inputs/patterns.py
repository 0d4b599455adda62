"""Checks seeded random uses of MATCH_RECOGNIZE: patterns.py FILE_PREFIX FIRST_SEED COUNT."""

import random
import sys
from collections import namedtuple

from changelogs import run, shown
from shuffled import inserted, shuffled_table

Row = namedtuple("Row", "id k n s second")
Variable = namedtuple("Variable", "name quantifier least most greedy sql fits")
ANY = 10**9
NAMES = "ABCDE"
QUANTIFIERS = {
    "": (1, 1, False),
    "?": (0, 1, False),
    "{2}": (2, 2, False),
    "+?": (1, ANY, False),
    "*?": (0, ANY, False),
    "{2,}?": (2, ANY, False),
    "{1,3}?": (1, 3, False),
    "+": (1, ANY, True),
    "*": (0, ANY, True),
    "{0,2}": (0, 2, True),
}


def rows_of(path, variable):
    """A path is a list of (variable, row). None stands for every variable."""
    return [row for owner, row in path if variable in (None, owner)]


def condition(chance, number):
    """As SQL, and as a function of the path that ends in the row in question."""
    other = chance.choice([None, *range(number + 1)])
    q = "" if other is None else f"{NAMES[other]}."
    limit, back = chance.randint(1, 8), chance.randint(0, 2)

    def own(path):
        return path[-1][1].n

    def rows(path):
        return [row.n for row in rows_of(path, other)]

    plain = [
        ("TRUE", lambda path: True),
        ("n < 9", lambda path: own(path) < 9),
        (f"n > {limit}", lambda path: own(path) > limit),
        (f"n < {limit}", lambda path: own(path) < limit),
    ]
    looking_back = [
        (
            f"COALESCE(n + 5 >= LAST({q}n, {back}), TRUE)",
            lambda path: len(rows(path)) <= back or own(path) + 5 >= rows(path)[-1 - back],
        ),
        (
            f"n > LAST({q}n, {back})",
            lambda path: len(rows(path)) > back and own(path) > rows(path)[-1 - back],
        ),
        (f"n <> FIRST({q}n, {back})", lambda path: len(rows(path)) > back and own(path) != rows(path)[back]),
        (f"SUM({q}n) < {5 * limit}", lambda path: bool(rows(path)) and sum(rows(path)) < 5 * limit),
        (f"n >= MAX({q}n) - 3", lambda path: bool(rows(path)) and own(path) >= max(rows(path)) - 3),
    ]
    return chance.choice(plain if chance.random() < 0.7 else looking_back)


def random_pattern(chance):
    while True:
        quantifiers = [chance.choice([*QUANTIFIERS, "", "+?", "+"]) for _ in range(chance.randint(1, 4))]
        pattern = [
            Variable(NAMES[number], quantifier, *QUANTIFIERS[quantifier], *condition(chance, number))
            for number, quantifier in enumerate(quantifiers)
        ]
        weighty = [variable for variable in pattern if variable.least or variable.greedy]
        if weighty and not weighty[-1].greedy:
            return pattern


def successors(pattern, path, row):
    """Each path that the row continues this one in, and whether that is a match."""
    for number in range(path[-1][0] if path else 0, len(pattern)):
        variable, count, longer = pattern[number], len(rows_of(path, number)), [*path, (number, row)]
        if count < variable.most and variable.fits(longer):
            enough = count + 1 >= variable.least and not any(later.least for later in pattern[number + 1 :])
            yield longer, enough
        if count < variable.least or (variable.greedy and variable.fits(longer)):
            return


def match_from(pattern, rows, within):
    """The match from the first row, None if there is none, or [] if the rows end too soon to tell."""
    paths = [[]]
    for row in rows:
        if within and row.second - rows[0].second >= within:
            return None
        steps = [step for path in paths for step in successors(pattern, path, row)]
        for path, is_match in steps:
            if is_match:
                return path
        paths = [path for path, _ in steps]
        if not paths:
            return None
    return None if within else []


def matches(pattern, rows, within, skip):
    start = 0
    while start < len(rows) and (path := match_from(pattern, rows[start:], within)) != []:
        if path:
            yield path
        start += skip(path) if path else 1


def skips(pattern):
    found = {"PAST LAST ROW": len, "TO NEXT ROW": lambda path: 1}
    for number, variable in enumerate(pattern):
        if variable.least and any(earlier.least for earlier in pattern[:number]):
            found[f"TO FIRST {variable.name}"] = lambda path, v=number: sum(owner < v for owner, _ in path)
            found[f"TO LAST {variable.name}"] = lambda path, v=number: (
                sum(owner <= v for owner, _ in path) - 1
            )
    return found


def measured(pattern, path):
    values = [path[0][1].k, path[0][1].id, sum(row.n for _, row in path), max(row.s for _, row in path)]
    for number in range(len(pattern)):
        rows = rows_of(path, number)
        values += [len(rows), rows[-1].s if rows else None]
    return shown(*values)


def check(seed, prefix):
    chance = random.Random(seed)
    pattern = random_pattern(chance)
    within = chance.choice([None, 4, 12])
    after, skip = chance.choice([*skips(pattern).items(), ("TO NEXT ROW", lambda path: 1)])
    rows = []
    for number in range(chance.randint(1, 70)):
        n = rows[-1].n if rows and chance.random() < 0.5 else chance.randint(0, 9)
        text = chance.choice(["s", "a text too long to be stored inline "]) + str(number)
        rows.append(Row(number, chance.choice([1, 1, 1, None]), n, text, number * 2 // 3))
    measures = "".join(f", COUNT({v.name}.id) AS n{v.name}, {v.name}.s AS s{v.name}" for v in pattern)
    query = f"""SELECT * FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts, id
      MEASURES FIRST(id) AS began, SUM(n) AS total, MAX(s) AS top {measures} AFTER MATCH SKIP {after}
      PATTERN ({" ".join(v.name + v.quantifier for v in pattern)})
      {f"WITHIN INTERVAL '{within}' SECOND" if within else ""}
      DEFINE {", ".join(f"{v.name} AS {v.sql}" for v in pattern)})"""
    expected = [
        measured(pattern, path)
        for key in (1, None)
        for path in matches(pattern, [row for row in rows if row.k == key], within, skip)
    ]
    table = shuffled_table(chance, "t", "id INT, k INT, n INT, s STRING", prefix, rows)
    mode = chance.choice(["streaming", "streaming", "batch"])
    threads, block = chance.choice([(1, "512kb"), (4, "64b")])
    got = inserted(run(table + query, mode, threads, block, "high" if seed % 50 == 0 else "low"))
    got.sort(key=lambda row: row[0])
    assert got == expected, f"seed {seed}, {mode}: {query}\nexpected {expected}\ngot {got}"


first = int(sys.argv[2])
for seed in range(first, first + int(sys.argv[3])):
    check(seed, sys.argv[1])
