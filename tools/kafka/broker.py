#!/usr/bin/env python3
"""Runs one Apache Kafka broker, in KRaft mode on loopback, for tests, benchmarks and trying things out.

Maven fetches its jars the first time. As a command it serves until interrupted, and keeps nothing.
"""

from __future__ import annotations

import argparse
import signal
import socket
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path.home() / ".cache/headrace-dev"  # the tests point XDG_CACHE_HOME at an empty folder
MAVEN = ["mvn", "--quiet", "--batch-mode", "--file", str(HERE / "pom.xml")]
MAVEN_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
STARTS_QUICKLY = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
LONGEST_START_SECONDS = 120


def fetch_jars(goal: str, *options: str) -> Path:
    """The folder that a goal of Maven's dependency plugin has filled."""
    request = (HERE / "pom.xml").read_text() + repr((goal, options))
    folder = CACHE / f"jars-{zlib.crc32(request.encode())}"
    if not (folder / "complete").exists():
        command = [*MAVEN, f"{MAVEN_PLUGIN}:{goal}", f"-DoutputDirectory={folder}", *options]
        subprocess.run(command, check=True, stdout=sys.stderr)
        (folder / "complete").touch()
    return folder


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Broker:
    """`protocols` are listeners beside PLAINTEXT. Its data outlives `stop`, so it can start again."""

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        protocols: Sequence[str] = (),
        settings: Mapping[str, str] | None = None,
        jvm_options: Sequence[str] = STARTS_QUICKLY,
    ) -> None:
        names = ["CONTROLLER", "PLAINTEXT", *protocols]
        self.ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.ports["PLAINTEXT"] = port or self.ports["PLAINTEXT"]
        self.log = folder / "broker.log"
        self.process: subprocess.Popen[bytes] | None = None
        self._properties = folder / "server.properties"
        self.java = ["java", "-Xmx1g", *jvm_options, "-cp", f"{fetch_jars('copy-dependencies')}/*"]
        self._storage = folder / "data"
        chosen = {
            "process.roles": "broker,controller",
            "node.id": "1",
            "controller.quorum.voters": f"1@{self.address('CONTROLLER')}",
            "controller.listener.names": "CONTROLLER",
            "listeners": ",".join(f"{name}://{self.address(name)}" for name in names),
            "listener.security.protocol.map": ",".join(
                ["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in names[1:])]
            ),
            "log.dirs": str(self._storage),
            "offsets.topic.num.partitions": "1",
            "offsets.topic.replication.factor": "1",
            "transaction.state.log.num.partitions": "1",
            "transaction.state.log.replication.factor": "1",
            "transaction.state.log.min.isr": "1",
            "group.initial.rebalance.delay.ms": "0",
            **(settings or {}),
        }
        self._properties.write_text("".join(f"{key}={value}\n" for key, value in chosen.items()))

    def address(self, protocol: str = "PLAINTEXT") -> str:
        return f"127.0.0.1:{self.ports[protocol]}"

    def format(self, *options: str) -> None:
        command = ["kafka.tools.StorageTool", "format", "--cluster-id", "headrace-test-cluster0", "--config"]
        with self.log.open("a") as log:
            subprocess.run(
                [*self.java, *command, self._properties, *options], check=True, stdout=log, stderr=log
            )

    def start(self) -> None:
        if not self._storage.exists():
            self.format()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.java, "kafka.Kafka", self._properties],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + LONGEST_START_SECONDS
        while "Kafka Server started" not in self.log.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(signal.SIGKILL)
                raise RuntimeError(f"the broker did not start:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.05)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait()
            self.process = None

    @contextmanager
    def running(self) -> Iterator[Broker]:
        try:
            self.start()
            yield self
        finally:
            self.stop(signal.SIGKILL)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev kafka", description=__doc__)
    parser.add_argument("topics", nargs="*", help="topics to create, each with one partition")
    parser.add_argument("--port", type=int, default=9092)
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory() as folder,
        Broker(Path(folder), arguments.port).running() as broker,
    ):
        for topic in arguments.topics:  # asking for a topic makes the broker create it
            subprocess.run(
                ["kcat", "-b", broker.address(), "-L", "-t", topic], check=True, capture_output=True
            )
        print(f"Kafka is listening on {broker.address()}; Ctrl-C stops it", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
