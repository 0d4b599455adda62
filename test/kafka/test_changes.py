import json

import pytest

UPSERTS = {
    "connector": "upsert-kafka",
    "format": None,
    "scan.startup.mode": None,
    "key.format": "json",
    "value.format": "json",
}
KEYED = "id INT PRIMARY KEY NOT ENFORCED, v STRING"


def upsert(key, value, **more):
    return {"key": json.dumps({"id": key}), "value": value and json.dumps({"id": key, "v": value}), **more}


def changes(kafka, script):
    return [line.replace("\t", " ") for line in kafka.run(script).stdout.splitlines()[1:]]


def pairs(kafka, topic):
    return [(message.key(), message.value()) for message in kafka.read(topic)]


@pytest.mark.parametrize("included", ["ALL", "EXCEPT_KEY"])
def test_upserts_become_a_full_changelog(kafka, included):
    messages = [(1, "a"), (2, None), (1, "a"), (1, "b"), (2, "c"), (1, None), (1, "d")]
    topic = kafka.topic(*(upsert(*message) for message in messages))
    table = kafka.table("t", KEYED + " NOT NULL", topic, {**UPSERTS, "value.fields-include": included})
    expected = ["+I 1 a", "-U 1 a", "+U 1 b", "+I 2 c", "-D 1 b", "+I 1 d"]
    assert changes(kafka, table + "TABLE t") == expected
    assert changes(kafka, table + "SELECT id FROM t WHERE v = 'b'") == ["+U 1", "-D 1"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT k, MAX(v) FROM rows_in GROUP BY k", [(1, "a"), (1, "b"), (2, "c")]),
        ("SELECT k, MAX(v) FROM rows_in GROUP BY k HAVING MAX(v) <> 'b'", [(1, "a"), (1, None), (2, "c")]),
        (
            "SELECT CAST(COUNT(*) AS INT), MAX(v) FROM rows_in GROUP BY k",
            [(1, "a"), (1, None), (2, "b"), (1, "c")],
        ),
    ],
)
def test_only_a_key_that_is_gone_gets_a_tombstone(kafka, query, expected):
    topic = kafka.topic()
    view = "CREATE VIEW rows_in (k, v) AS VALUES (1, 'a'), (1, 'b'), (2, 'c');"
    options = {**UPSERTS, "key.format": "csv", "value.format": "raw", "value.fields-include": "EXCEPT_KEY"}
    kafka.run(kafka.table("t", KEYED, topic, options) + view + f"INSERT INTO t {query}")
    assert pairs(kafka, topic) == [(str(key).encode(), value and value.encode()) for key, value in expected]


def test_an_upsert_topic_has_versions(kafka):
    messages = [(1, "a", 1000), (1, "b", 3000), (1, None, 5000)]
    rates = kafka.topic(*(upsert(key, value, timestamp=time) for key, value, time in messages))
    orders = kafka.topic(*({"value": '{"id": 1}', "timestamp": time} for time in (2000, 4000, 6000)))
    time = ", ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts"
    tables = kafka.table("r", KEYED + time, rates, UPSERTS) + kafka.table("o", "id INT" + time, orders)
    query = "SELECT v FROM o LEFT JOIN r FOR SYSTEM_TIME AS OF o.ts ON o.id = r.id"
    assert kafka.rows(tables + query) == [["a"], ["b"], ["\\N"]]


def test_debezium_messages_with_their_metadata(kafka):
    source = {"table": "cars", "ts_ms": 1500}
    update = {"before": {"id": 1, "v": "a"}, "after": {"id": 1, "v": "b"}, "op": "u", "source": source}
    topic = kafka.topic(json.dumps(update), {"key": "k", "value": None})
    columns = """id INT, v STRING, origin STRING METADATA FROM 'value.source.table' VIRTUAL,
        changed TIMESTAMP(3) METADATA FROM 'value.source.timestamp' VIRTUAL"""
    copy = kafka.topic()
    options = {"format": "debezium-json"}
    tables = kafka.table("t", columns, topic, options) + kafka.table("c", columns, copy, options)
    assert changes(kafka, tables + "INSERT INTO c SELECT id, v FROM t; TABLE t") == [
        "-U 1 a cars 1970-01-01 00:00:01.500",
        "+U 1 b cars 1970-01-01 00:00:01.500",
    ]
    assert [json.loads(value)["op"] for value in kafka.values(copy)] == ["d", "c"]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ("id INT", {}, "needs a PRIMARY KEY"),
        (KEYED, {"key.format": None}, "needs the option 'key.format'"),
        (KEYED, {"value.format": "canal-json"}, "a format of plain rows"),
        (KEYED, {"scan.startup.mode": "latest-offset"}, "has no option 'scan.startup.mode'"),
    ],
)
def test_a_faulty_upsert_table_is_refused(kafka, columns, options, message):
    assert message in kafka.refusal(columns, "unused", {**UPSERTS, **options})
