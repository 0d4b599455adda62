import json
import random

import pytest
from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import NewPartitions

from cluster import PATIENCE, eventually

NULL = "\\N"
RAW = {"format": "raw"}
ENDLESS = {"scan.bounded.mode": None}


def flat(rows):
    return "".join(sorted(row[0] for row in rows))


def test_json_messages_are_framed(kafka):
    topic = kafka.topic(
        '{\n"a": 1,\n"b": "x"\n}', None, "", '[{"a": 2}, {"a": 3, "b": "y"}]', "[]", '{"b": "z"}'
    )
    rows = kafka.select("a INT, b STRING, o BIGINT METADATA FROM 'offset'", topic)
    assert rows == [["1", "x", "0"], ["2", NULL, "3"], ["3", "y", "3"], [NULL, "z", "5"]]


@pytest.mark.parametrize(
    ("format", "broken"),
    [
        ("json", '{"a": 2, "b": "open'),
        ("json", '{"a": 2, "b":'),
        ("json", '{"a": 2, "b": [['),
        ("json", "\0"),
        ("json", "["),
        ("json", '{"a": oops,\n"b":\n{"a": 9}\n}'),
        ("csv", '2,"open'),
        ("csv", "2,x,y"),
    ],
)
def test_a_broken_message_never_swallows_the_next(kafka, format, broken):
    good = {"json": ['{"a": 1, "b": "x"}', '{"a": 3, "b": "z"}'], "csv": ["1,x", '3,"z"']}[format]
    topic = kafka.topic(
        *({"value": value, "partition": 1} for value in (good[0], broken, good[1])), partitions=2
    )
    assert f"topic '{topic}', partition 1, offset 1: error: " in kafka.refusal(
        "a INT, b STRING", topic, {"format": format}
    )
    lenient = {"format": format, f"{format}.ignore-parse-errors": "true"}
    assert kafka.select("a INT, b STRING", topic, lenient) == [["1", "x"], ["3", "z"]]


@pytest.mark.parametrize(
    ("format", "sound"), [("json", '{{"n": {}, "s": "a\\"b", "l": [1, 2]}}'), ("csv", '{},"a""b",1;2')]
)
def test_random_damage_stays_in_its_message(kafka, format, sound):
    chance = random.Random(1)

    def damaged():
        text = bytearray(sound.format(-1).encode())
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(text) + 1)
            text[start : start + chance.choice([0, 1, 50])] = chance.choices(
                b'"\\\n\r\0{}[],:; \xff', k=chance.randrange(3)
            )
        return bytes(text)

    messages = [{"key": text, "value": text} for n in range(2000) for text in (damaged(), sound.format(n))]
    columns = (
        "n INT, s STRING, l ARRAY<INT>, k_n INT, k_s STRING, k_l ARRAY<INT>, o INT METADATA FROM 'offset'"
    )
    options = {
        "format": format,
        "key.format": format,
        "key.fields": "k_n;k_s;k_l",
        "key.fields-prefix": "k_",
        "value.fields-include": "EXCEPT_KEY",
    }
    options |= {f"{part}{format}.ignore-parse-errors": "true" for part in ("", "key.")}
    rows = kafka.select(columns, kafka.topic(*messages), options)
    assert [row[:-1] for row in rows if int(row[-1]) % 2] == [
        [str(n), 'a"b', "[1, 2]"] * 2 for n in range(2000)
    ]


def test_csv_has_no_header_and_may_hold_line_feeds(kafka):
    topic = kafka.topic("a;b", 'x;"two\nlines"', None, "y;z\n")
    options = {"format": None, "value.format": "csv", "value.csv.field-delimiter": ";"}
    assert kafka.select("a STRING, b STRING", topic, options) == [
        ["a", "b"],
        ["x", "two\\nlines"],
        ["y", "z"],
    ]


def test_a_raw_message_is_one_value(kafka):
    topic = kafka.topic("two\nlines\r\n", "", None, "\ufeffmarked")
    assert kafka.select("a STRING", topic, RAW) == [["two\\nlines\\r\\n"], [""], [NULL], ["\ufeffmarked"]]


def test_keys(kafka):
    topic = kafka.topic(
        {"key": '{"id": 1, "name": "a\\tb"}', "value": '[{"id": 10}, {"id": 11}]'},
        {"key": None, "value": '{"id": 20}'},
        {"key": '{"id": "x"}', "value": '{"id": 30}'},
    )
    columns = "k_name STRING, id INT, k_id INT"
    options = {
        "key.format": "json",
        "key.fields": "k_id;k_name",
        "key.fields-prefix": "k_",
        "value.fields-include": "EXCEPT_KEY",
    }
    assert "offset 2, key: error: cannot read 'x' as INT" in kafka.refusal(columns, topic, options)
    assert kafka.select(columns, topic, {**options, "key.json.ignore-parse-errors": "true"}) == [
        ["a\\tb", "10", "1"],
        ["a\\tb", "11", "1"],
        [NULL, "20", NULL],
        [NULL, "30", NULL],
    ]
    assert "offset 1: error: column 'id' is NOT NULL" in kafka.refusal(columns + " NOT NULL", topic, options)
    assert kafka.select("id INT", topic, {"key.format": "json", "key.fields": "id"}) == [
        ["10"],
        ["11"],
        ["20"],
        ["30"],
    ]


def test_a_raw_key_may_be_a_number(kafka):
    topic = kafka.topic({"key": (258).to_bytes(8, "big"), "value": "a"}, "b")
    options = {**RAW, "key.format": "raw", "key.fields": "k", "value.fields-include": "EXCEPT_KEY"}
    assert kafka.select("k BIGINT, v STRING", topic, options) == [["258", "a"], [NULL, "b"]]


def test_metadata(kafka):
    headers = [("h", b"1"), ("none", None), ("h", b"2")]
    topic = kafka.topic(
        {"value": "a", "partition": 1, "timestamp": 1_700_000_000_123, "headers": headers},
        {"value": "b", "partition": 1, "timestamp": 5},
        partitions=2,
    )
    columns = """topic STRING METADATA VIRTUAL, v STRING, p BIGINT METADATA FROM 'partition',
        `offset` STRING METADATA, ts TIMESTAMP(3) METADATA FROM 'timestamp', `timestamp-type` STRING METADATA,
        `leader-epoch` INT METADATA, headers MAP<STRING, BYTES> METADATA"""
    assert kafka.select(columns, topic, RAW) == [
        [topic, "a", "1", "0", "2023-11-14 22:13:20.123", "CreateTime", "0", "{h=x'32', none=NULL}"],
        [topic, "b", "1", "1", "1970-01-01 00:00:00.005", "CreateTime", "0", "{}"],
    ]
    assert kafka.rows(kafka.table("t", columns, topic, RAW) + "SELECT v FROM t WHERE `offset` = '1'") == [
        ["b"]
    ]


@pytest.fixture(scope="module")
def letters(kafka):
    """a b c in partition 0, and x y z in partition 1, at times 1000, 2000 and 3000; partition 2 is empty."""
    messages = [
        {"value": letter, "partition": partition, "timestamp": 1000 * (offset + 1)}
        for partition, word in enumerate(["abc", "xyz"])
        for offset, letter in enumerate(word)
    ]
    topic = kafka.topic(*messages, partitions=3)
    stops = scan(
        "bounded", "specific-offsets", "partition:0,offset:1;partition:1,offset:2;partition:2,offset:0"
    )
    group = {
        "properties.group.id": "halfway",
        "scan.startup.mode": None,
        "properties.auto.offset.reset": "earliest",
    }
    kafka.select("v STRING", topic, {**RAW, **stops, **group})
    assert kafka.committed("halfway", topic, 3) == [1, 2, 0]
    return topic


def scan(end, mode, argument=None):
    extra = {"timestamp": "timestamp-millis", "specific-offsets": "specific-offsets"}.get(mode)
    return {f"scan.{end}.mode": mode, **({f"scan.{end}.{extra}": argument} if extra else {})}


HALFWAY = {"properties.group.id": "halfway", "properties.commit.offsets.on.checkpoint": "false"}
NEW_GROUP = {**HALFWAY, "properties.group.id": "new", "scan.startup.mode": None}
FAR = scan("startup", "specific-offsets", "partition:0,offset:9")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "abcxyz"),
        (scan("startup", "latest-offset"), ""),
        (scan("startup", "timestamp", 1500), "bcyz"),
        (scan("startup", "timestamp", 9000), ""),
        (scan("startup", "specific-offsets", "partition:1,offset:2"), "abcz"),
        ({**scan("startup", "specific-offsets", "partition:1,offset:0"), **HALFWAY}, "bcxyz"),
        ({**scan("startup", "group-offsets"), **HALFWAY}, "bcz"),
        ({**NEW_GROUP, "properties.auto.offset.reset": "earliest"}, "abcxyz"),
        ({**NEW_GROUP, "properties.auto.offset.reset": "LATEST"}, ""),
        ({**FAR, "properties.auto.offset.reset": "earliest"}, "abcxyz"),
        (scan("bounded", "timestamp", 2000), "ax"),
        (scan("bounded", "timestamp", 9000), "abcxyz"),
        (scan("bounded", "specific-offsets", "partition:0,offset:2"), "ab"),
        ({**scan("bounded", "group-offsets"), **HALFWAY}, "axy"),
    ],
)
def test_where_reading_starts_and_stops(kafka, letters, options, expected):
    assert flat(kafka.select("v STRING", letters, {**RAW, **options})) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (NEW_GROUP, "partition 0, group 'new' has no offset to start at"),
        (FAR, "offset 9 is out of range"),
        ({**FAR, **ENDLESS}, "offset 9 is out of range"),
        (scan("startup", "specific-offsets", "partition:3,offset:0"), "names partition 3"),
    ],
)
def test_offsets_that_are_not_there(kafka, letters, options, expected):
    assert expected in kafka.refusal("v STRING", letters, {**RAW, **options})


def test_a_partition_that_is_left_out_gets_no_offset(kafka, letters):
    options = {
        **RAW,
        **scan("bounded", "specific-offsets", "partition:0,offset:2"),
        "properties.group.id": "part",
    }
    kafka.select("v STRING", letters, options)
    assert kafka.committed("part", letters, 3) == [2, None, None]


def test_transactions_end_in_markers(kafka):
    topic = kafka.topic()
    producer = Producer({**kafka.settings, "transactional.id": topic})
    producer.init_transactions(PATIENCE)
    for value, end in [("a", producer.commit_transaction), ("b", producer.abort_transaction)]:
        producer.begin_transaction()
        producer.produce(topic, value)
        producer.flush(PATIENCE)
        end(PATIENCE)
    with kafka.consumer() as consumer:
        eventually(lambda: consumer.get_watermark_offsets(TopicPartition(topic, 0), PATIENCE) == (0, 4))
    assert flat(kafka.select("v STRING", topic, RAW)) == "ab"
    committed = {**RAW, "properties.isolation.level": "read_committed", "properties.group.id": topic}
    assert flat(kafka.select("v STRING", topic, committed)) == "a"
    assert kafka.committed(topic, topic) == [4]


def test_a_stop_in_a_compacted_gap(kafka):
    config = {"cleanup.policy": "compact", "segment.ms": "1", "min.cleanable.dirty.ratio": "0"}
    topic = kafka.topic(*({"key": key, "value": key, "timestamp": 1} for key in "abbb"), config=config)
    kafka.send(topic, {"key": "c", "value": "c"})
    eventually(lambda: kafka.values(topic) == [b"a", b"b", b"c"])
    options = {**RAW, **scan("bounded", "specific-offsets", "partition:0,offset:3")}
    assert flat(kafka.select("v STRING", topic, options)) == "a"


@pytest.mark.parametrize(
    "flag", ["parallelism.default=1", "parallelism.default=4", "headrace.source.block-size=1"]
)
def test_each_partition_keeps_its_order(kafka, flag):
    count = 6000
    topic = kafka.topic(
        *({"value": json.dumps({"n": n}), "partition": n % 3} for n in range(count)), partitions=3
    )
    options = {"properties.max.partition.fetch.bytes": 2000, "properties.queued.min.messages": 100}
    numbers = [
        int(n)
        for [n] in kafka.rows(kafka.table("t", "n INT", topic, options) + "SELECT n FROM t", "-D", flag)
    ]
    for partition in range(3):
        assert [n for n in numbers if n % 3 == partition] == list(range(partition, count, 3))


def test_lists_and_patterns(kafka):
    for name, value in [("logs-1", "a"), ("logs-2", "b"), ("logs-2-old", "c")]:
        kafka.topic(value, name=name)
    assert flat(kafka.select("v STRING", "logs-1; logs-2-old;logs-1", RAW)) == "ac"
    assert flat(kafka.select("v STRING", None, {**RAW, "topic-pattern": "logs-\\d"})) == "ab"
    assert "no topic matches 'logs'" in kafka.refusal("v STRING", None, {**RAW, "topic-pattern": "logs"})
    assert "topic 'lgos-1' does not exist; did you mean 'logs-1'?" in kafka.refusal("v STRING", "lgos-1")
    assert "lgos-1" not in kafka.admin.list_topics(timeout=PATIENCE).topics


def test_new_partitions_and_topics_are_read_from_their_start(kafka):
    kafka.topic("a", name="grows-1")
    options = {
        **RAW,
        **ENDLESS,
        "topic-pattern": "grows-.*",
        "scan.topic-partition-discovery.interval": "100 ms",
    }
    with kafka.running(kafka.table("t", "v STRING", None, options) + "SELECT v FROM t") as job:
        eventually(job.rows)
        kafka.admin.create_partitions([NewPartitions("grows-1", 2)])["grows-1"].result(PATIENCE)
        kafka.topic("b", name="grows-2")
        kafka.send("grows-1", {"value": "c", "partition": 1})
        eventually(lambda: flat(job.rows()) == "abc")
        assert job.stop() == 0


def test_two_sources(kafka):
    first, second = kafka.topic("a"), kafka.topic()
    tables = "".join(kafka.table(name, "v STRING", name, {**RAW, **ENDLESS}) for name in (first, second))
    with kafka.running(tables + f"SELECT v FROM {first} UNION ALL SELECT v FROM {second}") as job:
        eventually(job.rows)
        kafka.send(second, "b")
        eventually(lambda: flat(job.rows()) == "ab")
        assert job.stop() == 0


def test_a_job_goes_on_from_its_clean_stop(kafka):
    topic = kafka.topic("a", "b")
    options = {
        **RAW,
        "scan.startup.mode": None,
        "properties.group.id": topic,
        "properties.auto.offset.reset": "earliest",
    }
    with kafka.running(
        kafka.table("t", "v STRING", topic, {**options, **ENDLESS}) + "SELECT v FROM t"
    ) as job:
        eventually(lambda: flat(job.rows()) == "ab")
        assert job.stop() == 0
    assert kafka.committed(topic, topic) == [2]
    kafka.send(topic, "c")
    assert flat(kafka.select("v STRING", topic, options)) == "c"


def test_a_job_that_fails_or_has_a_limit_commits_no_offset(kafka):
    topic = kafka.topic("1", "x")
    options = {**RAW, "properties.group.id": topic}
    assert "'x'" in kafka.refusal("v STRING", topic, options, "SELECT CAST(v AS INT) FROM t")
    assert kafka.rows(kafka.table("t", "v STRING", topic, options) + "SELECT v FROM t LIMIT 1") == [["1"]]
    assert kafka.committed(topic, topic) == [None]


def test_the_older_spelling(kafka):
    topic = kafka.topic('1,"a,b"')
    script = f"""CREATE TABLE t (n INT, v STRING) WITH (
        'connector.type' = 'kafka', 'connector.version' = 'universal',
        'connector.topic' = '{topic}', 'connector.startup-mode' = 'earliest-offset', 'format.type' = 'csv',
        'connector.properties.zookeeper.connect' = 'unused',
        'connector.properties.bootstrap.servers' = '{kafka.broker.address()}');
        SELECT * FROM t LIMIT 1"""
    assert kafka.rows(script) == [["1", "a,b"]]
