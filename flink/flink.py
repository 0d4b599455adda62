#!/usr/bin/env python3
"""Runs SQL scripts on Apache Flink, the reference for results and the peer for speed.

FLINK_HOME names a folder whose lib/ holds Flink's jars. Without it, the installed Python package
apache-flink-libraries is used. As a command: flink.py SCRIPT.sql prints the last statement's rows.
"""

from __future__ import annotations

import importlib.util
import os
import re
import select
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

OPENED = ["lang", "util", "io", "net", "nio", "time", "text", "util.concurrent.atomic"]
TOKEN = re.compile(r"'(?:[^']|'')*'|`[^`]*`|--[^\n]*|/\*.*?\*/|;|[^'`;/-]+|.", re.S)


@dataclass
class Outcome:
    error: str | None
    lines: list[str]
    seconds: float = 0.0


def home() -> Path:
    if "FLINK_HOME" in os.environ:
        return Path(os.environ["FLINK_HOME"])
    spec = importlib.util.find_spec("pyflink")
    if not spec or not spec.submodule_search_locations:
        sys.exit("set FLINK_HOME, or install the package apache-flink-libraries")
    return Path(next(iter(spec.submodule_search_locations)))


def statements(script: str) -> list[str]:
    """Splits a script at its semicolons, keeping a statement set whole."""
    found, current = [], ""
    for token in TOKEN.findall(script + "\n;"):
        if not current.strip() and token.startswith(("--", "/*")):
            continue
        in_set = re.match(r"\s*EXECUTE\s+STATEMENT\s+SET", current, re.I)
        if token == ";" and (not in_set or re.search(r";\s*END\s*$", current, re.I)):
            found.append(current.strip())
            current = ""
        else:
            current += token
    return [statement for statement in found if statement]


class Flink:
    """One JVM that runs script after script, so that only the first pays for start-up."""

    def __init__(self, *jvm_options: str) -> None:
        self.command = [
            "java",
            *jvm_options,
            "-Duser.timezone=UTC",
            "-Dfile.encoding=UTF-8",
            *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENED),
            "-cp",
            f"{home()}/lib/*",
            str(Path(__file__).with_name("FlinkScripts.java")),
        ]
        self.jvm: subprocess.Popen[str] | None = None

    def run(self, script: str, seconds: float) -> Outcome:
        """Raises TimeoutError when the script has not ended in time."""
        self.jvm = self.jvm or subprocess.Popen(
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )
        assert self.jvm.stdin and self.jvm.stdout
        with tempfile.TemporaryDirectory() as folder:
            request = Path(folder, "script")
            request.write_text("\0".join(statements(script)), encoding="utf-8")
            print(request, file=self.jvm.stdin, flush=True)
            ready = select.select([self.jvm.stdout], [], [], seconds)[0]
            verdict, _, detail = (self.jvm.stdout.readline() if ready else "").strip().partition(" ")
            if verdict == "error":
                return Outcome(detail, [])
            if verdict != "ok":
                self.close()
                raise TimeoutError(f"no answer from Flink in {seconds} s")
            text = Path(f"{request}.out").read_text(encoding="utf-8")
            return Outcome(None, text.split("\n")[:-1], int(detail) / 1000)

    def close(self) -> None:
        if self.jvm:
            self.jvm.kill()
            self.jvm.wait()
            self.jvm = None


if __name__ == "__main__":
    flink = Flink("-XX:TieredStopAtLevel=1")
    outcome = flink.run(Path(sys.argv[1]).read_text(encoding="utf-8"), 600)
    flink.close()
    print("\n".join(outcome.lines))
    sys.exit(outcome.error)
