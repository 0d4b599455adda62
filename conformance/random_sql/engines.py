"""Evaluates expressions over the table of edge values, many to a query."""

from __future__ import annotations

import hashlib
import json
import subprocess
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field
from pathlib import Path

from flink import Flink
from random_sql.inputs import json_lines, preamble

BATCH = 64


@dataclass
class Answer:
    type: str = ""
    values: list[str] = field(default_factory=list)  # one for each row
    error: str | None = None


def columns_of(lines: list[str]) -> list[list[str]]:
    """Takes changes whose first value is the row's id."""
    rows = sorted((line.split("\t")[1:] for line in lines), key=lambda row: int(row[0]))
    return [list(column) for column in zip(*rows, strict=True)][1:]


def select(items: list[str], source: str) -> str:
    return f"SELECT id, {', '.join(f'{item} AS e{n}' for n, item in enumerate(items))} FROM {source};"


class Engine(ABC):
    def __init__(self, folder: Path) -> None:
        (folder / "t.json").write_text(json_lines(), encoding="utf-8")
        self.preamble = preamble(str(folder / "t.json"))
        self.answers: dict[str, Answer] = {}
        self.queries = 0

    @abstractmethod
    def query(self, expressions: list[str]) -> list[Answer] | str:
        """An answer for each, or the message of a failure."""

    def learn(self, expression: str, answer: Answer) -> None:
        answer.type = answer.type.replace(" NOT NULL", "")
        self.answers[expression] = answer

    def evaluate(self, expressions: list[str], batch: int = BATCH) -> None:
        """Fills `answers`. A query that fails is cut up until the failure belongs to one expression."""
        new = [expression for expression in dict.fromkeys(expressions) if expression not in self.answers]
        for start in range(0, len(new), batch):
            group = new[start : start + batch]
            self.queries += 1
            result = self.query(group)
            if not isinstance(result, str):
                for expression, answer in zip(group, result, strict=True):
                    self.learn(expression, answer)
            elif len(group) == 1:
                self.learn(group[0], Answer(error=result))
            else:
                self.evaluate(group, (len(group) + 1) // 2)


class Headrace(Engine):
    def __init__(self, folder: Path, program: str, effort: str, source: str = "t") -> None:
        super().__init__(folder)
        self.script = folder / "query.sql"
        self.command = [program, "run", "--output", "changelog", "-D", f"headrace.compile.effort={effort}"]
        self.source = source

    def query(self, expressions: list[str]) -> list[Answer] | str:
        items = [item for expression in expressions for item in (f"TYPEOF({expression})", expression)]
        self.script.write_text(self.preamble + select(items, self.source), encoding="utf-8")
        done = subprocess.run([*self.command, str(self.script)], capture_output=True, timeout=120)
        message = done.stderr.decode(errors="replace").partition("\n")[0].rpartition("error: ")[2]
        if done.returncode != 0:
            return message if done.returncode == 1 else f"crash with status {done.returncode}: {message}"
        columns = columns_of(done.stdout.decode(errors="backslashreplace").split("\n")[1:-1])
        return [Answer(types[0], values) for types, values in zip(columns[::2], columns[1::2], strict=True)]


class CachedFlink(Engine):
    """Starts Flink only for an expression that it has never answered over this input."""

    def __init__(self, folder: Path, cache: Path) -> None:
        super().__init__(folder)
        self.flink = Flink("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx3g")
        cache.mkdir(parents=True, exist_ok=True)
        digest = hashlib.sha256((preamble("") + json_lines()).encode()).hexdigest()
        self.file = cache / f"{digest[:16]}.jsonl"
        self.file.touch()
        for line in self.file.read_text(encoding="utf-8").splitlines():
            expression, answer = json.loads(line)
            self.answers[expression] = Answer(**answer)

    def learn(self, expression: str, answer: Answer) -> None:
        super().learn(expression, answer)
        with self.file.open("a", encoding="utf-8") as file:
            print(json.dumps([expression, asdict(answer)]), file=file)

    def query(self, expressions: list[str]) -> list[Answer] | str:
        outcome = self.flink.run(self.preamble + select(expressions, "t"), 300)
        if outcome.error:
            return outcome.error[:300]
        types = outcome.lines[0].split("\t")[2:]
        return [Answer(*pair) for pair in zip(types, columns_of(outcome.lines[2:]), strict=True)]
