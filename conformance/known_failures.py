"""The list of cases that Headrace does not pass yet. README.md gives the rules."""

from __future__ import annotations

import sys
from pathlib import Path


def parse(line: str) -> tuple[str, str]:
    entry, _, reason = line.partition("#")
    return entry.strip(), reason.strip()


class KnownFailures:
    def __init__(self, path: Path, suites: dict[str, list[str]]) -> None:
        """`suites` holds each suite's cases, as SUITE/NAME."""
        self.path = path
        self.suites = suites
        self.lines = path.read_text(encoding="utf-8").splitlines()
        self.reasons = {entry: reason for entry, reason in map(parse, self.lines) if entry}
        if (
            unknown := self.reasons.keys()
            - suites.keys()
            - {name for names in suites.values() for name in names}
        ):
            sys.exit(f"{path}: no such suite or case: {', '.join(sorted(unknown))}")

    def reason(self, name: str) -> str | None:
        """None if the case is not listed."""
        return self.reasons.get(name, self.reasons.get(name.partition("/")[0]))

    def remove(self, passing: set[str]) -> None:
        """Rewrites the file without these cases. A suite that holds one gives way to its other cases."""
        kept = []
        for line in self.lines:
            entry, reason = parse(line)
            names = self.suites.get(entry, [entry])
            if passing.isdisjoint(names):
                kept.append(line)
            else:
                rest = [name for name in names if name not in passing and name not in self.reasons]
                kept += [f"{name}  # {reason}" if reason else name for name in rest]
        self.path.write_text("".join(line + "\n" for line in kept), encoding="utf-8")
