"""Usage: change_data.py FOLDER FIRST_SEED COUNT"""

import json
import random
import sys
from pathlib import Path

from changelogs import csv_table, fold, run, shown

TEXTS = ["a", "b", "a text that is too long to lie in an entry", None]
COLUMNS = "id INT PRIMARY KEY NOT ENFORCED, k INT, s STRING"
MINI_BATCH = "SET 'table.exec.mini-batch.enabled' = 'true';"
# Each gives the columns of a sink, whose key is the first.
KEYED_QUERIES = [
    "SELECT id, s FROM a",
    "SELECT id, s FROM a WHERE k > 1",
    "SELECT k, s FROM a",
    "SELECT k, MAX(s) FROM a GROUP BY k HAVING COUNT(*) > 1",
    "SELECT CAST(COUNT(*) AS INT), MAX(s) FROM a GROUP BY k",
    "SELECT a.id, b.s FROM a JOIN b ON a.k = b.id",
    "SELECT a.id, b.s FROM a LEFT JOIN b ON a.k = b.id AND a.s < b.s",
    "SELECT b.id, a.s FROM a JOIN b ON a.k = b.id",
    "SELECT x.id, y.s FROM a x JOIN a y ON x.k = y.id",
    "SELECT id, s FROM a WHERE k IN (SELECT k FROM b)",
    "SELECT id, s FROM a UNION ALL SELECT id, s FROM b",
    "SELECT id, s FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY s, id) <= 2",
    "SELECT id, CAST(r AS STRING) FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY k, id) r FROM a) WHERE r < 4",
]
MERGED_QUERIES = [
    "SELECT k, COUNT(*), MIN(s), COUNT(DISTINCT s) FROM a GROUP BY k",
    "SELECT k, COUNT(*), MAX(s), SUM(n) FROM log GROUP BY k",
    "SELECT c, COUNT(*) FROM (SELECT k, COUNT(DISTINCT s) c FROM log GROUP BY k) GROUP BY c",
    "SELECT COUNT(*), MAX(s) FROM log",
    "SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY n) r FROM log) WHERE r <= 4",
    "SELECT * FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY n DESC) r FROM log) WHERE r BETWEEN 3 AND 6",
    "SELECT k, s FROM log QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY PROCTIME() DESC) = 1",
]


def random_events(rng, count):
    """Pairs of the row before and the row after. An update may change the key."""
    live, events = {}, []
    while len(events) < count:
        before = live.pop(rng.randrange(8), None)
        key = before["id"] if before and rng.random() < 0.9 else rng.randrange(8)
        deletes = key in live or (before and rng.random() < 0.25)
        after = None if deletes else {"id": key, "k": rng.randrange(5), "s": rng.choice(TEXTS)}
        if after:
            live[key] = after
        if before or after:
            events.append((before, after))
    return events


def change_table(name, columns, path, events):
    def record(before, after):
        op = "d" if not after else "u" if before else "c"
        return json.dumps({"before": before, "after": after, "op": op})

    path.write_text("".join(record(*event) + "\n" for event in events))
    return f"""CREATE TABLE {name} ({columns})
      WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = 'debezium-json');"""


def results(script, queries, **how):
    """The changelog of each query."""
    text = run(script + "".join(f"{query};" for query in queries), "streaming", **how)
    return ["op\t" + part for part in ("\n" + text).split("\nop\t")[1:]]


def check_keyed_sinks(tables, how, merges):
    sinks = "".join(
        f"""CREATE TABLE out{n} (id INT PRIMARY KEY NOT ENFORCED, s STRING)
        WITH ('connector' = 'print', 'print-identifier' = '{n}'); INSERT INTO out{n} {query};"""
        for n, query in enumerate(KEYED_QUERIES)
    )
    stored = [{} for _ in KEYED_QUERIES]
    for line in run(tables + (MINI_BATCH if merges else "") + sinks, "streaming", **how).splitlines():
        number, change = line.split("> ")
        key, value = change[3:-1].replace("null", "\\N").split(", ")
        if change[0] == "+":
            stored[int(number)][key] = value
        else:
            stored[int(number)].pop(key, None)
    for query, table, changes in zip(KEYED_QUERIES, stored, results(tables, KEYED_QUERIES), strict=True):
        rows = fold(changes)
        assert set(table) == {key for key, _ in rows} and set(table.items()) <= set(rows), query


def check_mini_batch(tables, how):
    merged = results(tables + MINI_BATCH, MERGED_QUERIES, **how)
    assert merged == results(tables + MINI_BATCH, MERGED_QUERIES, block=how["block"])
    for query, few, every in zip(MERGED_QUERIES, merged, results(tables, MERGED_QUERIES), strict=True):
        assert fold(few) == fold(every) and len(few.splitlines()) < len(every.splitlines()), query


def check_repeated_events(rng, folder, events, how):
    repeated = [event for event in events for _ in range(rng.choice([1, 1, 2]))]
    tables = change_table("once", COLUMNS, folder / "once", events)
    tables += change_table("again", COLUMNS, folder / "again", repeated)
    tables += "SET 'table.exec.source.cdc-events-duplicate' = 'true';"
    once, again, merged = results(tables, ["TABLE once", "TABLE again", MINI_BATCH + "TABLE again"], **how)
    assert once == again and fold(merged) == fold(once)


def check_lookups(tables, how):
    joins = ["JOIN log {} ON p.k = log.k", "LEFT JOIN log {} ON p.k + 1 = log.n AND log.s <> p.s"]
    queries = [
        f"SELECT id, p.s, log.s, n FROM (SELECT *, PROCTIME() AS now FROM a) p {join.format(as_of)}"
        for join in joins
        for as_of in ("FOR SYSTEM_TIME AS OF p.now", "")
    ]
    rows = [fold(changes) for changes in results(tables, queries, **how)]
    assert rows[0] == rows[1] and rows[2] == rows[3]


def check_temporal_joins(rng, folder, events, how):
    def timed(ordinal):
        return ordinal + rng.randrange(20)  # out of order, within the watermark's delay

    time = "t INT, ts AS TO_TIMESTAMP_LTZ(t, 0), WATERMARK FOR ts AS ts - INTERVAL '20' SECOND"
    changes = [
        ({**before, "t": t} if before else None, {**after, "t": t} if after else None)
        for t, (before, after) in ((timed(n), event) for n, event in enumerate(events))
    ]
    probes = [(n, rng.choice([*range(9), None]), timed(n)) for n in range(len(events))]
    tables = change_table("versions", f"{COLUMNS}, {time}", folder / "versions", changes)
    tables += csv_table("probes", f"n INT, id BIGINT, {time}", folder / "probes", probes)

    def version(key, at):
        history = []
        for before, after in changes:
            if before and before["id"] == key:
                history.append((before["t"], len(history), None))
            if after and after["id"] == key:
                history.append((after["t"], len(history), after))
        return max((entry for entry in history if entry[0] <= at), default=(0, 0, None))[2]

    query = "SELECT n, v.k, v.s FROM probes p {} versions FOR SYSTEM_TIME AS OF p.ts v"
    query += " ON p.id = v.id AND v.k > 0"
    inner, outer = results(tables, [query.format("JOIN"), query.format("LEFT JOIN")], **how)
    found = [(n, row if (row := version(key, t)) and row["k"] > 0 else {}) for n, key, t in probes]
    assert fold(inner) == sorted(shown(n, row["k"], row["s"]) for n, row in found if row)
    assert fold(outer) == sorted(shown(n, row.get("k"), row.get("s")) for n, row in found)


def check(folder, seed):
    rng = random.Random(seed)
    how = {"threads": rng.choice([2, 4]), "block": rng.choice(["300", "1kb", "512kb"])}
    events = random_events(rng, 200)
    log = [(rng.randrange(5), rng.choice(TEXTS), rng.randrange(30)) for _ in range(300)]
    tables = change_table("a", COLUMNS, folder / "a", events)
    tables += change_table("b", COLUMNS, folder / "b", random_events(rng, 100))
    tables += csv_table("log", "k INT, s STRING, n INT", folder / "log", log)
    check_keyed_sinks(tables, how, merges=seed % 2)
    check_mini_batch(tables, how)
    check_repeated_events(rng, folder, events, how)
    check_lookups(tables, how)
    check_temporal_joins(rng, folder, events, how)


if __name__ == "__main__":
    scratch, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    scratch.mkdir(exist_ok=True)
    for number in range(first, first + count):
        print("seed", number, flush=True)
        check(scratch, number)
