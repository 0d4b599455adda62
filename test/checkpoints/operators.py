"""A query for each kind of state, and input for them."""

import json
import random
from datetime import datetime, timedelta

EVENTS = "id INT, k STRING, v INT, note STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND"
TABLES = {
    "events": EVENTS,
    "others": EVENTS,
    "rates": "k STRING, rate INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts, PRIMARY KEY (k) NOT ENFORCED",
}


def window(kind, *seconds, table="events"):
    lengths = ", ".join(f"INTERVAL '{length}' SECOND(4)" for length in seconds)
    return f"TABLE({kind}(TABLE {table}{' PARTITION BY k' * (kind == 'SESSION')}, DESCRIPTOR(ts), {lengths}))"


def grouped(aggregates, windows):
    return f"SELECT k, window_end, {aggregates} FROM {windows} GROUP BY k, window_start, window_end"


def ranked(columns, rows, partition, order, most):
    numbered = f"SELECT *, ROW_NUMBER() OVER ({partition} ORDER BY {order}) AS n FROM {rows}"
    return f"SELECT {columns} FROM ({numbered}) WHERE n <= {most}"


SUMS = "(SELECT MOD(id, 37) AS g, SUM(v) AS total, MAX(note) AS note FROM events GROUP BY MOD(id, 37))"
QUERIES = {
    "plain": "SELECT id, note FROM events",
    "aggregate": "SELECT k, COUNT(*) AS n, SUM(v) AS s, AVG(v) AS a, MAX(note) AS m FROM events GROUP BY k",
    "distinct_values": "SELECT MOD(id, 2) AS g, COUNT(DISTINCT id) AS n,"
    " COUNT(DISTINCT note) AS m FROM events"
    " GROUP BY MOD(id, 2)",
    "holding": "SELECT k, FIRST_VALUE(note) AS f, CHAR_LENGTH(LISTAGG(note)) AS l,"
    " CARDINALITY(ARRAY_AGG(v)) AS c,"
    " PERCENTILE(v, 0.5) AS p FROM events GROUP BY k",
    "retracting": f"SELECT MOD(g, 3) AS h, MIN(total) AS low, MAX(note) AS m, COUNT(DISTINCT total)"
    f" AS n FROM {SUMS}"
    " GROUP BY MOD(g, 3)",
    "expiring": "SELECT /*+ STATE_TTL('events' = '20000d') */ v, COUNT(*) AS n FROM events GROUP BY v",
    "inner_join": "SELECT e.id, e.note, o.v FROM events e JOIN others o ON e.id = o.id",
    "outer_join": "SELECT e.id, o.note FROM events e FULL JOIN others o ON e.id = o.id + 7 AND e.v < o.v",
    "join_of_changes": f"SELECT s.g, s.total, r.rate FROM {SUMS} s LEFT JOIN rates r"
    " ON s.g = MOD(r.rate, 37)",
    "anti_join": "SELECT id FROM events WHERE NOT EXISTS (SELECT 1 FROM others o WHERE o.id = events.id * 2)",
    "top_n": ranked("k, id, note, n", "events", "PARTITION BY k", "v DESC, id", 3),
    "top_of_all": ranked("id, v", "events", "", "v DESC, id DESC", 5),
    "top_of_changes": ranked("g, total, n", SUMS, "", "total DESC, g", 4),
    "latest": ranked("k, id, note", "events", "PARTITION BY k", "ts DESC", 1),
    "earliest": ranked("v, id", "events", "PARTITION BY v", "ts", 1),
    "first_rows": "SELECT id FROM others LIMIT 100000",
    "tumble": grouped("COUNT(*) AS n, MAX(note) AS m", window("TUMBLE", 60)),
    "hop": grouped("SUM(v) AS s, MIN(note) AS m", window("HOP", 20, 60)),
    "long_hop": grouped("SUM(v) AS s", window("HOP", 10, 200)),
    "distinct_hop": grouped("COUNT(DISTINCT v) AS n", window("HOP", 10, 200)),
    "cumulate": grouped("COUNT(*) AS n", window("CUMULATE", 30, 120)),
    "sessions": grouped("COUNT(*) AS n, MAX(note) AS m", window("SESSION", 15)),
    "session_rows": f"SELECT id, window_end FROM {window('SESSION', 15)}",
    "window_top": ranked("id, n", window("TUMBLE", 60), "PARTITION BY window_start, window_end", "v, id", 2),
    "window_join": f"SELECT e.id, o.id AS other FROM {window('TUMBLE', 30)} e"
    f" LEFT JOIN {window('TUMBLE', 30, table='others')} o"
    " ON e.k = o.k AND e.window_start = o.window_start AND e.window_end = o.window_end",
    "interval_join": "SELECT e.id, o.note FROM events e FULL JOIN others o"
    " ON e.k = o.k AND o.ts BETWEEN e.ts - INTERVAL '10' SECOND AND e.ts + INTERVAL '20' SECOND",
    "temporal_join": "SELECT e.id, r.rate FROM events e LEFT JOIN rates FOR SYSTEM_TIME AS OF e.ts"
    " r ON e.k = r.k",
    "over_rows": "SELECT id, SUM(v) OVER (PARTITION BY k ORDER BY ts ROWS 5 PRECEDING) AS s FROM events",
    "over_range": "SELECT id, MAX(note) OVER (PARTITION BY k ORDER BY ts RANGE"
    " INTERVAL '1' MINUTE PRECEDING) AS m"
    " FROM events",
    "over_changes": "SELECT id, SUM(v) OVER (PARTITION BY k, MOD(id, 11) ORDER BY id) AS s FROM events",
    "in_order": "SELECT id FROM events ORDER BY ts",
    "patterns": "SELECT * FROM events MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES A.id AS a,"
    " C.note AS c,"
    " SUM(B.v) AS s PATTERN (A B+ C) DEFINE B AS B.v > A.v, C AS C.v <= A.v)",
    "normalized": "SELECT k, rate FROM rates",
    "materialized": f"SELECT MOD(total, 1000) * 37 + g AS id, note FROM {SUMS}",
}
KEYED_SINKS = {"materialized": "id INT, note STRING, PRIMARY KEY (id) NOT ENFORCED"}
SETTINGS = "SET 'table.exec.source.cdc-events-duplicate' = 'true';\n"


def events(seed, count, seconds_apart):
    """No two have one time, and none is late."""
    chance = random.Random(seed)
    for number in range(count):
        time = timedelta(seconds=number * seconds_apart + chance.randrange(4), milliseconds=number % 997)
        note = "".join(chance.choices('abc, "\né', k=chance.choice([1, 5, 40])))
        row = {
            "id": number,
            "k": f"key {chance.randrange(12)}",
            "v": chance.randrange(100),
            "note": f"<{note}>",
        }
        yield {**row, "ts": (datetime(2030, 1, 1) + time).isoformat(" ", "milliseconds")}


def rates(seed, count):
    chance, current = random.Random(seed), {}
    for row in events(seed, count, 9):
        after = {"k": row["k"], "rate": row["v"], "ts": row["ts"]}
        before, current[row["k"]] = current.get(row["k"]), after
        yield from [
            json.dumps({"before": before, "after": after, "op": "u" if before else "c"})
        ] * chance.choice([1, 1, 2])


def statement_set(queries, sink_options):
    """`sink_options` gives the WITH list of the sink of a name."""
    tables, inserts = "", ""
    for name, query in queries.items():
        if name in KEYED_SINKS:
            tables += f"CREATE TABLE {name} ({KEYED_SINKS[name]}) WITH ({sink_options(name)});\n"
            inserts += f"INSERT INTO {name} {query};\n"
        else:
            columns = ", ".join(f"c{index} STRING" for index in range(width_of(query)))
            tables += f"CREATE TABLE {name} ({columns}) WITH ({sink_options(name)});\n"
            names = [f"c{index}" for index in range(width_of(query))]
            casts = ", ".join(f"CAST({column} AS STRING)" for column in names)
            inserts += f"INSERT INTO {name} SELECT {casts} FROM ({query}) AS q({', '.join(names)});\n"
    return f"{tables}EXECUTE STATEMENT SET BEGIN\n{inserts}END;\n"


def width_of(query):
    if "MATCH_RECOGNIZE" in query:
        return 4
    depth, commas = 0, 0
    for character in query[: query.index(" FROM ")]:
        depth += (character == "(") - (character == ")")
        commas += character == "," and depth == 0
    return commas + 1
