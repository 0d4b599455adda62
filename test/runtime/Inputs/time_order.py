"""Checks seeded interval joins, sorts and deduplications: time_order.py FILE_PREFIX FIRST_SEED COUNT."""

import random
import sys
from collections import Counter, namedtuple

from changelogs import run, shown
from shuffled import inserted, shuffled_table, stamp

Row = namedtuple("Row", "id k n second")
KEYS = [None, "x", "x", "y", "a text too long to be stored inline"]


def interval(seconds):
    return f"{'-' if seconds < 0 else '+'} INTERVAL '{abs(seconds)}' SECOND"


def joined(left, right, kind, are_partners):
    pairs = [(a, b) for a in left for b in right if are_partners(a, b)]
    if kind in ("LEFT", "FULL"):
        pairs += [(a, None) for a in left if not any(are_partners(a, b) for b in right)]
    if kind in ("RIGHT", "FULL"):
        pairs += [(None, b) for b in right if not any(are_partners(a, b) for a in left)]
    return pairs


def interval_join(chance, t, u):
    """Each of these gives a query, its rows, and whether their order counts."""
    least = chance.randint(-6, 3)
    most = least + chance.randint(-1, 8)
    lower = chance.choice(
        [f"b.ts >= a.ts {interval(least)}", f"b.ts {interval(1 - least)} - INTERVAL '0.999' SECOND > a.ts"]
    )
    upper = chance.choice([f"b.ts <= a.ts {interval(most)}", f"a.ts >= TIMESTAMPADD(SECOND, {-most}, b.ts)"])
    test, holds = chance.choice(
        [
            ("a.k = b.k", lambda a, b: a.k is not None and a.k == b.k),
            ("a.k IS NOT DISTINCT FROM b.k AND a.n < b.n", lambda a, b: a.k == b.k and a.n < b.n),
            ("a.n + 1 = b.n AND a.n > 0", lambda a, b: a.n + 1 == b.n and a.n > 0),
            ("b.n < 2", lambda a, b: b.n < 2),
        ]
    )
    kind = chance.choice(["INNER", "LEFT", "RIGHT", "FULL"])
    name, right = chance.choice([("t", t), ("u", u), ("u", u)])
    forms = [f"t a {kind} JOIN {name} b ON {test} AND {lower} AND {upper}"]
    if kind == "INNER":
        forms += [
            f"t a, {name} b WHERE {upper} AND {test} AND {lower}",
            f"t a {chance.choice(['INNER', 'FULL'])} JOIN {name} b ON {lower} WHERE {test} AND {upper}",
        ]
    pairs = joined(t, right, kind, lambda a, b: least <= b.second - a.second <= most and holds(a, b))
    if kind in ("INNER", "LEFT") and chance.random() < 0.5:
        # A sort drops whatever the join gives behind its watermark.
        query = f"SELECT a.id, b.id FROM {chance.choice(forms)} ORDER BY a.ts, a.id, b.id"
        pairs.sort(key=lambda pair: (pair[0].second, pair[0].id, pair[1] and pair[1].id))
        return query, [shown(a.id, b and b.id) for a, b in pairs], True
    query = f"SELECT a.id, a.k, b.id, b.k FROM {chance.choice(forms)}"
    return query, [shown(a and a.id, a and a.k, b and b.id, b and b.k) for a, b in pairs], False


def sort(_chance, t, _u):
    rows = sorted(t, key=lambda row: (row.second, -row.n, row.id))
    return "SELECT id, k FROM t ORDER BY ts, n DESC, id", [shown(row.id, row.k) for row in rows], True


def sort_without_ties(_chance, t, _u):
    return (
        "SELECT ts FROM t ORDER BY ts",
        [shown(stamp(second)) for second in sorted(row.second for row in t)],
        True,
    )


def earliest(_chance, t, _u):
    firsts = {(row.k, row.n): row.second for row in sorted(t, key=lambda row: -row.second)}
    query = """SELECT k, n, ts
      FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k, n ORDER BY ts) AS place FROM t) WHERE place = 1"""
    return query, [shown(*key, stamp(second)) for key, second in firsts.items()], False


def check(seed, prefix):
    chance = random.Random(seed)
    t, u = (
        [
            Row(n, chance.choice(KEYS), chance.randint(0, 3), chance.randint(0, 60))
            for n in range(chance.randint(1, 80))
        ]
        for _ in range(2)
    )
    tables = "".join(
        shuffled_table(chance, name, "id INT, k STRING, n INT", prefix, rows)
        for name, rows in (("t", t), ("u", u))
    )
    for make in (interval_join, interval_join, chance.choice([sort, sort_without_ties, earliest])):
        query, expected, ordered = make(chance, t, u)
        threads, block = chance.choice([(1, "512kb"), (1, "64b"), (4, "64b")])
        mode = chance.choice(["streaming", "streaming", "batch"]) if make is interval_join else "streaming"
        got = inserted(run(tables + query, mode, threads, block, "high" if seed % 30 == 0 else "low"))
        same = got == expected if ordered else Counter(got) == Counter(expected)
        assert same, f"seed {seed}: {query}\nexpected {expected}\ngot {got}"


first = int(sys.argv[2])
for seed in range(first, first + int(sys.argv[3])):
    check(seed, sys.argv[1])
