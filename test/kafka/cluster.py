"""One real broker for all of these tests, on loopback, with a listener for each way to log in."""

import itertools
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/kafka"))
from broker import Broker  # noqa: E402

HEADRACE = os.environ.get("HEADRACE", str(ROOT / "build/bin/headrace"))
PASSWORD = "hunter2-secret"
PATIENCE = 60
QUIET = {"log_level": 0, "enable.metrics.push": False}
MODULES = "org.apache.kafka.common.security"


def make_stores(folder):
    """A certificate for 127.0.0.1 that signs itself and serves both sides, in each of its forms."""
    commands = [
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem",
        f"openssl pkcs12 -export -inkey key.pem -in certificate.pem -passout pass:{PASSWORD} -out keys.p12",
        f"keytool -importcert -noprompt -file certificate.pem -storepass {PASSWORD} -keystore trust.p12",
        f"keytool -importcert -noprompt -file certificate.pem -storepass {PASSWORD} -keystore trust.jks"
        " -storetype JKS",
    ]
    for command in commands:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    (folder / "keys.pem").write_text(
        (folder / "key.pem").read_text() + (folder / "certificate.pem").read_text()
    )


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Job:
    def __init__(self, command, folder):
        self.output, self.errors = folder / "output", folder / "errors"
        with self.output.open("w") as output, self.errors.open("w") as errors:
            self.process = subprocess.Popen(command, stdout=output, stderr=errors, cwd=ROOT)

    def rows(self):
        assert self.process.poll() in (None, 0), self.errors.read_text()
        return rows_of(self.output.read_text())

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)


def rows_of(changelog):
    return [line.split("\t")[1:] for line in changelog.split("\n")[1:-1]]


class Cluster:
    def __init__(self, broker, folder):
        self.broker, self.folder = broker, folder
        self.settings = {"bootstrap.servers": broker.address(), **QUIET}
        self.admin = AdminClient(self.settings)
        self.numbers = itertools.count()

    def name(self):
        return f"t{next(self.numbers)}"

    def topic(self, *messages, partitions=1, name=None, config=None):
        name = name or self.name()
        self.admin.create_topics([NewTopic(name, partitions, config=config or {})])[name].result(PATIENCE)
        eventually(lambda: name in self.admin.list_topics(timeout=PATIENCE).topics)
        self.send(name, *messages)
        return name

    def send(self, topic, *messages):
        """Each is a value, or the arguments of `produce`."""
        failures = []
        producer = Producer(
            {**self.settings, "enable.idempotence": False, "max.in.flight": 1, "linger.ms": 1}
        )
        producer.list_topics(topic, PATIENCE)  # or it may wait a second before it asks
        for message in messages:
            arguments = {"partition": 0, **(message if isinstance(message, dict) else {"value": message})}
            producer.produce(
                topic, **arguments, on_delivery=lambda error, _: error and failures.append(error)
            )
        assert producer.flush(PATIENCE) == 0 and not failures

    @contextmanager
    def consumer(self, group="reader"):
        consumer = Consumer(
            {
                **self.settings,
                "group.id": group,
                "enable.auto.commit": False,
                "enable.partition.eof": True,
                "fetch.wait.max.ms": 5,
            }
        )
        try:
            yield consumer
        finally:
            consumer.close()

    def read(self, topic):
        with self.consumer() as consumer:
            partitions = consumer.list_topics(topic, PATIENCE).topics[topic].partitions
            consumer.assign([TopicPartition(topic, partition, 0) for partition in partitions])
            messages, unfinished = [], set(partitions)
            while unfinished:
                message = consumer.poll(PATIENCE)
                if message.error():
                    assert message.error().code() == KafkaError._PARTITION_EOF
                    unfinished.discard(message.partition())
                else:
                    messages.append(message)
            return messages

    def values(self, topic):
        return [message.value() for message in self.read(topic)]

    def committed(self, group, topic, partitions=1):
        with self.consumer(group) as consumer:
            asked = [TopicPartition(topic, partition) for partition in range(partitions)]

            def answers():
                with suppress(KafkaException):  # a new broker is not yet the coordinator
                    return consumer.committed(asked, PATIENCE)

            return [answer.offset if answer.offset >= 0 else None for answer in eventually(answers)]

    def table(self, name, columns, topic, options=None):
        """By default it is JSON, read from end to end. An option that is None is left out."""
        chosen = {
            "connector": "kafka",
            "topic": topic,
            "properties.bootstrap.servers": self.broker.address(),
            "scan.startup.mode": "earliest-offset",
            "scan.bounded.mode": "latest-offset",
            "format": "json",
            **(options or {}),
        }
        listed = ", ".join(f"'{key}' = '{value}'" for key, value in chosen.items() if value is not None)
        return f"CREATE TABLE {name} ({columns}) WITH ({listed});\n"

    def command(self, script, *flags):
        return [
            HEADRACE,
            "run",
            "-D",
            "table.local-time-zone=UTC",
            "-D",
            "headrace.compile.effort=low",
            *flags,
            "-e",
            script,
        ]

    def run(self, script, *flags, status=0):
        done = subprocess.run(self.command(script, *flags), capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == status, done.stderr
        assert PASSWORD not in done.stdout + done.stderr
        return done

    def rows(self, script, *flags):
        return rows_of(self.run(script, *flags).stdout)

    def select(self, columns, topic, options=None):
        return self.rows(self.table("t", columns, topic, options) + "SELECT * FROM t")

    def refusal(self, columns, topic, options=None, statement="SELECT * FROM t"):
        return self.run(self.table("t", columns, topic, options) + statement, status=1).stderr

    @contextmanager
    def running(self, command):
        folder = self.folder / self.name()
        folder.mkdir()
        job = Job(self.command(command) if isinstance(command, str) else command, folder)
        try:
            yield job
        finally:
            job.process.kill()
            job.process.wait()


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kafka")
    make_stores(folder)
    settings = {
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
        "ssl.keystore.type": "PKCS12",
        "ssl.keystore.location": folder / "keys.p12",
        "ssl.keystore.password": PASSWORD,
        "ssl.truststore.location": folder / "trust.jks",
        "ssl.truststore.password": PASSWORD,
        "listener.name.ssl.ssl.client.auth": "required",
        "log.cleaner.backoff.ms": "100",
        "log.cleaner.dedupe.buffer.size": "2000000",
    }
    for listener in ("sasl_plaintext", "sasl_ssl"):
        prefix = f"listener.name.{listener}"
        settings[f"{prefix}.plain.sasl.jaas.config"] = (
            f'{MODULES}.plain.PlainLoginModule required user_ann="{PASSWORD}";'
        )
        for size in (256, 512):
            settings[f"{prefix}.scram-sha-{size}.sasl.jaas.config"] = (
                f"{MODULES}.scram.ScramLoginModule required;"
            )
    broker = Broker(folder, protocols=["SSL", "SASL_PLAINTEXT", "SASL_SSL"], settings=settings)
    broker.format(*(f"--add-scram=SCRAM-SHA-{size}=[name=ann,password={PASSWORD}]" for size in (256, 512)))
    with broker.running():
        yield Cluster(broker, folder)
