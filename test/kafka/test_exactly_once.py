import json
import os
import random
import signal
import sys
from collections import Counter

import pytest

from cluster import PATIENCE, ROOT, eventually

sys.path.insert(0, str(ROOT / "test/checkpoints"))
import jobs
import operators

KILLS = int(os.environ.get("KILLS", "40")) // 4
SEED = int(os.environ.get("SEED", "1"))
ENDLESS = {"scan.bounded.mode": None}


def exactly_once(kafka):
    return {"sink.delivery-guarantee": "exactly-once", "sink.transactional-id-prefix": kafka.name()}


def copy_script(kafka, source, sink, reading=None):
    return (
        kafka.table("numbers", "n INT", source, reading)
        + kafka.table("copy", "n INT", sink, exactly_once(kafka))
        + "INSERT INTO copy SELECT n FROM numbers"
    )


def numbers(span):
    return [b'{"n":%d}' % number for number in span]


def kafka_sources(kafka):
    tables = operators.SETTINGS
    for name, rows in [
        ("events", operators.events(SEED, 3000, 1)),
        ("others", operators.events(SEED + 1, 1000, 2)),
    ]:
        messages = [{"value": json.dumps(row), "partition": int(row["k"][4:]) % 2} for row in rows]
        tables += kafka.table(name, operators.TABLES[name], kafka.topic(*messages, partitions=2))
    changes = kafka.topic(*operators.rates(SEED, 300))
    return tables + kafka.table("rates", operators.TABLES["rates"], changes, {"format": "debezium-json"})


@pytest.mark.parametrize(("source", "sink"), [("kafka", "kafka"), ("kafka", "files"), ("files", "kafka")])
def test_every_operator_survives_kills(kafka, tmp_path, source, sink):
    chance, ends = random.Random(SEED), Counter()
    jobs.write_input(tmp_path, SEED, 3000)
    sources = kafka_sources(kafka) if source == "kafka" else jobs.SOURCES
    names = list(operators.QUERIES)
    chance.shuffle(names)
    while ends["kills"] < KILLS / 3:
        names = names[3:] + names[:3]
        queries = {name: operators.QUERIES[name] for name in names[:3]}
        into_files = sources + operators.statement_set(queries, lambda name: jobs.file_options(f"out/{name}"))
        expected = jobs.undisturbed(tmp_path, into_files)
        topics, prefix = {name: kafka.topic() for name in queries}, kafka.name()
        into_kafka = sources + operators.statement_set(
            queries,
            lambda name, topics=topics, prefix=prefix: (
                f"'connector' = 'kafka', 'topic' = '{topics[name]}', 'format' = 'debezium-json',"
                f" 'properties.bootstrap.servers' = '{kafka.broker.address()}',"
                f" 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '{prefix}'"
            ),
        )
        jobs.restart(tmp_path)
        (tmp_path / "job.sql").write_text(into_kafka if sink == "kafka" else into_files)
        faults = (
            chance.choice([f"kill {chance.randint(1, most)}", f"timer {chance.randint(1, most * 3000)}"])
            for most in range(15, 10_000, 3)
        )
        ends += jobs.until_finished(tmp_path, [[jobs.HEADRACE, "run", "job.sql"]], faults.__next__, chance)
        found = jobs.committed(tmp_path)
        if sink == "kafka":
            found = {
                name: [value.decode() for value in kafka.values(topic)] for name, topic in topics.items()
            }
        # Partitions and topics come in any order, and with them the changes on the way to a result.
        same = jobs.folded if source == "kafka" else list
        assert {name: same(found[name]) for name in queries} == {
            name: same(expected[name]) for name in queries
        }
    print(dict(ends))


@pytest.mark.parametrize("step", range(9, 17))
def test_a_kill_on_either_side_of_the_commit(kafka, tmp_path, step):
    sink = kafka.topic()
    script = copy_script(kafka, kafka.topic(*numbers(range(100))), sink)
    settings = {"execution.checkpointing.interval": "1 h"}
    jobs.run(tmp_path, script, settings, f"kill {step}", status=None)
    jobs.run(tmp_path, None, settings)
    assert kafka.values(sink) == numbers(range(100))


def test_latest_offset_is_pinned_and_a_stop_goes_on_later(kafka, tmp_path):
    source, sink = kafka.topic(*numbers(range(5))), kafka.topic()
    reading = {**ENDLESS, "scan.startup.mode": "latest-offset", "properties.group.id": source}
    flags = [f"-Dexecution.checkpointing.dir={tmp_path}", "-Dexecution.checkpointing.interval=1 h"]
    command = kafka.command(copy_script(kafka, source, sink, reading), *flags)
    with kafka.running(command):
        eventually(lambda: list(tmp_path.glob("job-1/checkpoint-*")))
    for begin in (5, 10):
        kafka.send(source, *numbers(range(begin, begin + 5)))
        with kafka.running([*command, "-Dexecution.checkpointing.interval=20 ms"]) as job:
            eventually(lambda begin=begin: kafka.values(sink) == numbers(range(5, begin + 5)))
            assert job.stop() == 0
            assert "resuming from" in job.errors.read_text() and "savepoint" in job.errors.read_text()
    assert kafka.committed(source, source) == [15]


def test_without_checkpoints_a_bounded_job_is_one_transaction(kafka):
    sink = kafka.topic()
    kafka.run(copy_script(kafka, kafka.topic(*numbers(range(50)), b"bad"), sink), status=1)
    kafka.run(copy_script(kafka, kafka.topic(*numbers(range(5))), sink))
    assert kafka.values(sink) == numbers(range(5))
    report = kafka.run(copy_script(kafka, kafka.topic(), sink, ENDLESS), status=1).stderr
    assert "needs checkpoints; set 'execution.checkpointing.dir'" in report


def test_a_broker_restart(kafka, tmp_path):
    sink, count = kafka.topic(), 3000
    script = (
        "CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000',"
        f" 'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '{count - 1}');"
        + kafka.table("copy", "n INT", sink, exactly_once(kafka))
        + "INSERT INTO copy SELECT n FROM numbers"
    )
    command = kafka.command(
        script, f"-Dexecution.checkpointing.dir={tmp_path}", "-Dexecution.checkpointing.interval=5 ms"
    )
    with kafka.running(command) as job:
        eventually(lambda: kafka.values(sink))
        kafka.broker.stop(signal.SIGKILL)
        kafka.broker.start()
        assert job.process.wait(120) == 0, job.errors.read_text()
    assert kafka.values(sink) == numbers(range(count))


def test_a_message_that_is_too_large_stays_out_of_the_checkpoint(kafka, tmp_path):
    sink = kafka.topic()
    script = kafka.table("copy", "s STRING", sink, exactly_once(kafka))
    script += "INSERT INTO copy SELECT REPEAT('x', n) FROM (VALUES (1), (2000000)) AS t(n)"
    assert "'properties.max.request.size' allows" in jobs.run(tmp_path, script, status=1).stderr
    jobs.run(tmp_path, script + " WHERE n < 5")
    assert kafka.values(sink) == [b'{"s":"x"}']


def test_a_topic_that_was_made_anew_is_noticed(kafka, tmp_path):
    source = kafka.topic(*numbers(range(3)))
    script = kafka.table("t", "n INT", source, ENDLESS) + "SELECT n FROM t"
    command = kafka.command(script, f"-Dexecution.checkpointing.dir={tmp_path}")
    with kafka.running(command) as job:
        eventually(lambda: len(job.rows()) == 3)
        job.stop()
    kafka.admin.delete_topics([source])[source].result(PATIENCE)
    eventually(lambda: source not in kafka.admin.list_topics(timeout=PATIENCE).topics)
    kafka.topic(*numbers(range(10, 15)), name=source)
    assert (
        "has been made anew"
        in kafka.run(script, f"-Dexecution.checkpointing.dir={tmp_path}", status=1).stderr
    )
    with kafka.running([*command, "-Dexecution.state-recovery.ignore-unclaimed-state=true"]) as job:
        eventually(lambda: len(job.rows()) == 5)
