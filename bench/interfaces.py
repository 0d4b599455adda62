#!/usr/bin/env python3
"""Times one job written in SQL, C++ and Python, and the list example. README.md gives the method."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import HERE, input_folder

BINARIES = HERE.parent / "build/bin"
COMMANDS: dict[str, list[str | Path]] = {
    "SQL": [BINARIES / "headrace", "run", HERE / "interfaces/sensors.sql"],
    "C++": [BINARIES / "interfaces-cpp"],
    "Python": [sys.executable, HERE / "interfaces/sensors.py"],
    "list example": [sys.executable, HERE.parent / "examples/upper_case.py"],
}


def seconds(command: list[str | Path], folder: Path) -> float:
    """Of the whole process, with an empty code cache."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "XDG_CACHE_HOME": cache}
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "headrace-bench"))
    options = parser.parse_args()

    folder = input_folder(options.data, options.events, 1)
    subprocess.run(
        ["cmake", "--build", BINARIES.parent, "--target", "headrace", "interfaces-cpp"],
        check=True,
        stdout=sys.stderr,
    )
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    # In turns, so that a slow spell of the machine falls on all of them.
    rounds = [{name: seconds(run, folder) for name, run in COMMANDS.items()} for _ in range(options.runs)]
    best = {name: min(times[name] for times in rounds) for name in COMMANDS}

    example = best.pop("list example")
    for name, taken in best.items():
        print(f"{name:14}{taken:7.3f} s{taken / best['SQL'] - 1:+8.1%}")
    print(f"{'list example':14}{example:7.3f} s")


if __name__ == "__main__":
    main()
