import os
import signal
import subprocess
import sys

import pytest

from cluster import HEADRACE, ROOT, eventually

RAW = {"format": "raw"}
RAW_KEY = {"key.format": "raw", "key.fields": "k", "value.fields-include": "EXCEPT_KEY"}


def insert(kafka, columns, topic, options, values):
    kafka.run(kafka.table("t", columns, topic, options) + f"INSERT INTO t VALUES {values}")


@pytest.mark.parametrize(
    ("format", "expected"),
    [("json", [b'{"n":1,"v":"a\\nb"}', b'{"n":2,"v":null}']), ("csv", [b'1,"a\nb"', b"2,"])],
)
def test_a_row_is_a_message_in_a_topic_that_the_broker_creates(kafka, format, expected):
    topic = kafka.name()
    insert(kafka, "n INT, v STRING", topic, {"format": format}, "(1, 'a\nb'), (2, NULL)")
    assert [(message.key(), message.value()) for message in kafka.read(topic)] == [
        (None, value) for value in expected
    ]


def test_a_raw_null_is_a_tombstone(kafka):
    topic = kafka.topic()
    insert(kafka, "k STRING, v STRING", topic, {**RAW, **RAW_KEY}, "('a', NULL), (NULL, ''), ('', 'b')")
    assert [(message.key(), message.value()) for message in kafka.read(topic)] == [
        (b"a", None),
        (None, b""),
        (b"", b"b"),
    ]


def test_keys_and_metadata(kafka):
    topic = kafka.topic()
    columns = """ts TIMESTAMP(3) METADATA FROM 'timestamp', a INT, o BIGINT METADATA FROM 'offset' VIRTUAL,
        b STRING, headers MAP<STRING, BYTES> METADATA"""
    options = {"key.format": "csv", "key.fields": "b;a", "key.csv.field-delimiter": ";"}
    values = (
        "(TIMESTAMP '2020-01-01 00:00:00.5', 1, 'x', MAP['h', x'01', 'none', NULL]), (NULL, 2, 'y', NULL)"
    )
    insert(kafka, columns, topic, options, values)
    first, second = kafka.read(topic)
    assert (first.key(), first.value()) == (b"x;1", b'{"a":1,"b":"x"}')
    assert (first.timestamp()[1], first.headers()) == (1_577_836_800_500, [("h", b"\1"), ("none", None)])
    assert second.timestamp()[1] > first.timestamp()[1] and not second.headers()


def test_a_key_goes_where_javas_producer_sends_it(kafka, tmp_path):
    keys = ["", "a", "ab", "abc", "abcd", "héllo wörld", *(f"customer-{n}" for n in range(30))]
    program = tmp_path / "Partitions.java"
    listed = ", ".join(f'"{key}"' for key in keys)
    program.write_text(f"""
        import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
        class Partitions {{ public static void main(String[] none) throws Exception {{
          for (String key : new String[] {{{listed}}})
            System.out.println(BuiltInPartitioner.partitionForKey(key.getBytes("UTF-8"), 7));
        }} }}""")
    printed = subprocess.check_output([*kafka.broker.java, "-Dfile.encoding=UTF-8", program], text=True)
    topic = kafka.topic(partitions=7)
    insert(
        kafka, "k STRING, v STRING", topic, {**RAW, **RAW_KEY}, ", ".join(f"('{key}', 'v')" for key in keys)
    )
    ours = {message.key().decode(): message.partition() for message in kafka.read(topic)}
    assert ours == dict(zip(keys, map(int, printed.split()), strict=True))


def test_the_fixed_partitioner(kafka):
    topic = kafka.topic(partitions=3)
    options = {**RAW, **RAW_KEY, "sink.partitioner": "fixed"}
    insert(kafka, "k STRING, v STRING", topic, options, ", ".join(f"('{n}', 'v')" for n in range(9)))
    assert [message.partition() for message in kafka.read(topic)] == [0] * 9


def test_a_column_chooses_the_topic(kafka):
    first, second = kafka.topic(), kafka.topic()
    columns, topics = "topic STRING METADATA, v STRING", f"{first};{second}"
    insert(kafka, columns, topics, RAW, f"('{first}', 'a'), ('{second}', 'b'), ('{first}', 'c')")
    assert (kafka.values(first), kafka.values(second)) == ([b"a", b"c"], [b"b"])
    assert "'other', is not one of the table's" in kafka.refusal(
        columns, topics, RAW, "INSERT INTO t VALUES ('other', 'a')"
    )


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_compression_and_a_small_buffer(kafka, codec):
    topic, count = kafka.topic(), 5000
    options = {"properties.compression.type": codec, "properties.buffer.memory": 8192, "properties.acks": 1}
    numbers = f"""CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000',
        'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{count}');"""
    script = (
        numbers
        + kafka.table("t", "n INT", topic, options)
        + "INSERT INTO t SELECT n FROM numbers; SELECT n FROM t"
    )
    assert kafka.rows(script) == [[str(n + 1)] for n in range(count)]


def test_a_write_that_fails_fails_the_job_and_commits_no_offset(kafka):
    source, sink = kafka.topic("x" * 5000), kafka.topic(config={"max.message.bytes": "1000"})
    reader = kafka.table("s", "v STRING", source, {**RAW, "properties.group.id": source})
    statement = reader + "INSERT INTO t SELECT v FROM s"
    assert f"cannot write to topic '{sink}': Message size too large" in kafka.refusal(
        "v STRING", sink, RAW, statement
    )
    for limit in ("max.request.size", "buffer.memory"):
        refusal = kafka.refusal("v STRING", sink, {**RAW, f"properties.{limit}": 2000}, statement)
        assert f"5000 bytes is more than 'properties.{limit}' allows" in refusal
    assert kafka.committed(source, source) == [None]


def sql_example(_folder):
    return [HEADRACE, "run", "examples/kafka.sql", "-D", "brokers={}"]


def compiled_example(folder):
    subprocess.run([HEADRACE, "compile", ROOT / "examples/kafka.sql", "-o", folder / "job"], check=True)
    needed = subprocess.check_output(["ldd", folder / "job"], text=True)
    assert not any(library in needed for library in ("kafka", "ssl", "crypto", "sasl", "libz", "stdc++"))
    return [str(folder / "job"), "-D", "brokers={}"]


def python_example(_folder):
    if "ASAN_OPTIONS" in os.environ:
        pytest.skip("the Python package is not built with sanitizers")
    return [sys.executable, "examples/kafka_to_kafka.py", "{}"]


@pytest.fixture(scope="module")
def payments(kafka):
    kafka.topic(name="large-payments")
    return kafka.topic('{"id": 0, "customer": "too early", "amount": 999}', name="payments")


@pytest.mark.parametrize("example", [sql_example, compiled_example, python_example])
def test_examples(kafka, payments, example, tmp_path):
    name = example.__name__

    def comes_through():
        job.rows()
        kafka.send(
            payments, *(f'{{"id": 1, "customer": "{name}", "amount": {amount}}}' for amount in (5, 250.5))
        )
        return [value for value in kafka.values("large-payments") if name.upper().encode() in value]

    with kafka.running([word.format(kafka.broker.address()) for word in example(tmp_path)]) as job:
        assert set(eventually(comes_through)) == {
            f'{{"id":1,"customer":"{name.upper()}","amount":250.5}}'.encode()
        }
        job.stop()
    assert not any(b"TOO EARLY" in value for value in kafka.values("large-payments"))


def test_a_broker_restart_loses_and_repeats_nothing(kafka):
    source, sink, count = kafka.topic(), kafka.topic(), 4000
    reader = kafka.table("s", "n INT", source, {"scan.bounded.mode": None, "properties.group.id": source})
    writers = (
        kafka.table("s", "n INT", source)
        + f"""
        CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000',
          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{count}');
        INSERT INTO s SELECT n FROM numbers"""
    )
    with (
        kafka.running(reader + kafka.table("t", "n INT", sink) + "INSERT INTO t SELECT n FROM s") as copier,
        kafka.running(writers) as writer,
    ):
        eventually(lambda: kafka.values(sink))
        kafka.broker.stop(signal.SIGTERM)
        kafka.broker.start()
        assert writer.process.wait(60) == 0, writer.errors.read_text()
        eventually(lambda: copier.rows() or len(kafka.values(sink)) >= count)
        assert copier.stop() == 0
        assert "trying again" in copier.errors.read_text()
    assert kafka.values(sink) == [b'{"n":%d}' % (n + 1) for n in range(count)]
    assert kafka.committed(source, source) == [count]
