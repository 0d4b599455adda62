#!/usr/bin/env python3
"""Runs PyFlink programs on the headrace package, and compares their output with PyFlink's."""

from __future__ import annotations

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from known_failures import KnownFailures

HERE = Path(__file__).resolve().parent
# How a known failure must end: by a refusal, or for want of a package that only its feature needs.
REFUSALS = re.compile(r"not supported yet|No module named '(pandas|numpy)'")


def fault(program: Path, options: argparse.Namespace) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, program.name)
        copy.write_text(
            re.sub(r"\bpyflink\b", options.package, program.read_text(encoding="utf-8")), encoding="utf-8"
        )
        try:
            done = subprocess.run(
                [options.python, copy],
                cwd=folder,
                env={**os.environ, "TZ": "UTC"},
                timeout=options.seconds,
                capture_output=True,
                stdin=subprocess.DEVNULL,
                encoding="utf-8",
                errors="replace",
            )
        except subprocess.TimeoutExpired:
            return f"no answer in {options.seconds} s"
    if done.returncode != 0:
        return f"status {done.returncode}: {done.stderr.strip()[-600:]}"
    expected = program.with_suffix(".out").read_text(encoding="utf-8")
    lines = list(difflib.unified_diff(expected.splitlines(), done.stdout.splitlines(), n=0, lineterm=""))
    return "\n    ".join(["output differs", *lines[2:10]]) if lines else None


def excused(reason: str | None) -> bool:
    return reason is not None and reason.startswith("status 1:") and REFUSALS.search(reason) is not None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[HERE / "python"])
    parser.add_argument("--only", default="", metavar="REGEX", help="programs whose name matches")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has the package")
    parser.add_argument("--package", default="headrace", help="pyflink checks the recordings themselves")
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument(
        "--known-failures",
        choices=["expect", "prune"],
        help="expect the listed programs to be refused, and with prune take those that pass off the list",
    )
    options = parser.parse_args()

    found = [program for folder in options.folders for program in sorted(folder.glob("*.py"))]
    chosen = [program for program in found if re.search(options.only, program.stem)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = dict(
            zip((p.stem for p in chosen), pool.map(lambda p: fault(p, options), chosen), strict=True)
        )

    if options.known_failures:
        names = {program.stem: [program.stem] for program in (HERE / "python").glob("*.py")}
        known = KnownFailures(HERE / "python/known-failures.txt", names)
        listed = [name for name in faults if known.reason(name) is not None]
        mended = {name for name in listed if faults[name] is None}
        if options.known_failures == "prune":
            known.remove(mended)
        else:
            faults |= dict.fromkeys(mended, "passes now; `--known-failures prune` takes it off the list")
        refused = [name for name in listed if excused(faults[name])]
        faults = {name: reason for name, reason in faults.items() if name not in refused}
        print(f"{len(refused)} known failures are not counted")

    failed = {name: reason for name, reason in faults.items() if reason}
    for name, reason in failed.items():
        print(f"FAIL {name}: {reason}")
    print(f"programs: {len(faults) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
