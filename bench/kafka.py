#!/usr/bin/env python3
"""JSON from one Kafka topic to another, beside Flink on the same broker. docs/kafka.md gives the method."""

from __future__ import annotations

import argparse
import gc
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

ROOT = Path(__file__).resolve().parents[1]
sys.dont_write_bytecode = True
sys.path[:0] = [str(ROOT / "flink"), str(ROOT / "tools/kafka")]
from broker import Broker, fetch_jars  # noqa: E402
from flink import Flink, statements  # noqa: E402

FLINK_CONNECTOR = "org.apache.flink:flink-sql-connector-kafka:5.0.0-2.2"
PATIENCE_SECONDS = 90
TICK_SECONDS = 0.001
CLIENT = {"socket.nagle.disable": True, "log_level": 0}
JOB = """
SET 'pipeline.object-reuse' = 'true';
CREATE TABLE payments (id BIGINT, sent BIGINT, customer STRING, amount DOUBLE, note STRING) WITH (
  'connector' = 'kafka', 'properties.bootstrap.servers' = '{brokers}', 'topic' = '{name}-in',
  'properties.group.id' = '{name}', 'scan.startup.mode' = 'earliest-offset', 'format' = 'json'{properties});
CREATE TABLE taxed (id BIGINT, sent BIGINT, customer STRING, total DOUBLE, note STRING) WITH (
  'connector' = 'kafka', 'properties.bootstrap.servers' = '{brokers}', 'topic' = '{name}-out',
  'format' = 'json'{properties});
INSERT INTO taxed SELECT id, sent, UPPER(customer), amount * 1.25, note FROM payments WHERE amount >= 0;
"""


@dataclass
class Figures:
    microseconds: float  # of the engine's CPU time, for each message
    median: float  # milliseconds from input to output
    tail: float


def payment(number: int, sent: int) -> str:
    return (
        f'{{"id":{number},"sent":{sent},"customer":"customer-{number % 1000}",'
        f'"amount":{number % 977}.5,"note":"paid by card at the counter"}}'
    )


def send(brokers: str, topic: str, numbers: range, rate: int | None) -> None:
    """Sends what is due each millisecond, or everything at once."""
    producer = Producer(
        {
            **CLIENT,
            "bootstrap.servers": brokers,
            "linger.ms": 0 if rate else 20,
            "queue.buffering.max.messages": 0,
        }
    )
    producer.list_topics(topic, PATIENCE_SECONDS)
    start, done = time.monotonic(), 0
    while done < len(numbers):
        due = int((time.monotonic() - start) * rate) if rate else len(numbers)
        now = time.monotonic_ns()
        for number in numbers[done:due]:
            producer.produce(topic, payment(number, now))
        done = due
        producer.poll(0)
        time.sleep(TICK_SECONDS - (time.monotonic() - start) % TICK_SECONDS)
    producer.flush(PATIENCE_SECONDS)


def receive(consumer: Consumer, count: int) -> list[tuple[int, bytes]]:
    arrivals: list[tuple[int, bytes]] = []
    while len(arrivals) < count:
        message = consumer.poll(PATIENCE_SECONDS)
        if message is None or message.error():
            sys.exit(f"only {len(arrivals)} of {count} messages came through")
        arrivals.append((time.monotonic_ns(), message.value() or b""))
    return arrivals


def checked_delays(arrivals: list[tuple[int, bytes]], numbers: range) -> list[float]:
    delays = []
    for number, (arrived, value) in zip(numbers, arrivals, strict=True):
        row = json.loads(value)
        expected = json.loads(payment(number, row["sent"]))
        expected.update(customer=expected["customer"].upper(), total=expected.pop("amount") * 1.25)
        if row != expected:
            sys.exit(f"wrong result: {row}, not {expected}")
        delays.append((arrived - row["sent"]) / 1e6)
    return sorted(delays)


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def started(engine: str, script: str, folder: Path) -> Iterator[int]:
    if engine == "headrace":
        command = [str(ROOT / "build/bin/headrace"), "run", "-D", "parallelism.default=1", "-e", script]
    else:
        command = Flink().command
        command[command.index("-cp") + 1] += f":{fetch_jars('copy', f'-Dartifact={FLINK_CONNECTOR}')}/*"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            if engine != "headrace":
                (folder / "job").write_text("\0".join(statements(script)))
                print(folder / "job", file=process.stdin, flush=True)
            yield process.pid
        finally:
            process.kill()


def measure(name: str, engine: str, properties: str, broker: Broker, options: argparse.Namespace) -> str:
    brokers = broker.address()
    admin = AdminClient({"bootstrap.servers": brokers})
    for creation in admin.create_topics([NewTopic(f"{name}-in", 1), NewTopic(f"{name}-out", 1)]).values():
        creation.result(PATIENCE_SECONDS)
    consumer = Consumer(
        {
            **CLIENT,
            "bootstrap.servers": brokers,
            "group.id": "timer",
            "enable.auto.commit": False,
            "fetch.queue.backoff.ms": 1,
        }
    )
    consumer.assign([TopicPartition(f"{name}-out", 0, 0)])
    sent = 0

    def phase(count: int, rate: int | None) -> Figures:
        nonlocal sent
        numbers, sent = range(sent, sent + count), sent + count
        sender = multiprocessing.get_context("spawn").Process(
            target=send, args=(brokers, f"{name}-in", numbers, rate)
        )
        before = cpu_seconds(pid)
        sender.start()
        arrivals = receive(consumer, count)
        spent = cpu_seconds(pid) - before
        sender.join()
        delays = checked_delays(arrivals, numbers)
        return Figures(spent / count * 1e6, delays[count // 2], delays[count * 99 // 100])

    with started(
        engine, JOB.format(brokers=brokers, name=name, properties=properties), broker.log.parent
    ) as pid:
        phase(options.burst, None)
        phase(options.rate * options.warm_up, options.rate)
        steady = phase(options.rate * options.seconds, options.rate)
        burst = phase(options.burst, None)
    consumer.close()
    figures = "".join(f"{figure:12.1f}" for figure in (steady.microseconds, steady.median, steady.tail))
    return f"{name:18}{figures}{burst.microseconds:18.2f}"


def main() -> None:
    engines = {
        "headrace": ("headrace", ""),
        "flink": ("flink", ""),
        "headrace-eager": ("headrace", ", 'properties.fetch.interval.ms' = '0'"),
        "flink-eager": ("flink", ", 'properties.linger.ms' = '0'"),
    }
    parser = argparse.ArgumentParser(prog="./dev bench kafka", description=__doc__)
    parser.add_argument("--rate", type=int, default=10_000, help="messages a second")
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument(
        "--warm-up", type=int, default=15, help="seconds at that rate before the measured ones"
    )
    parser.add_argument(
        "--burst", type=int, default=300_000, help="messages that are sent at once, before and after"
    )
    parser.add_argument("--only", nargs="+", choices=engines, default=engines)
    options = parser.parse_args()
    gc.disable()  # its pauses would count as the engine's
    print(f"{'':18}{'CPU µs/msg':>12}{'median ms':>12}{'p99 ms':>12}{'burst CPU µs/msg':>18}")
    with tempfile.TemporaryDirectory() as folder, Broker(Path(folder), jvm_options=[]).running() as broker:
        # The broker's own JVM must be warm for the first engine too.
        measure(
            "warm-up",
            *engines["headrace-eager"],
            broker,
            argparse.Namespace(**vars(options) | {"seconds": 1}),
        )
        for name in options.only:
            print(measure(name, *engines[name], broker, options), flush=True)


if __name__ == "__main__":
    main()
