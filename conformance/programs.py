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
from pathlib import Path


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
        return f"status {done.returncode}: {done.stderr.strip()[-300:]}"
    expected = program.with_suffix(".out").read_text(encoding="utf-8")
    lines = list(difflib.unified_diff(expected.splitlines(), done.stdout.splitlines(), n=0, lineterm=""))
    return "\n    ".join(["output differs", *lines[2:10]]) if lines else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[Path(__file__).resolve().parent / "python"])
    parser.add_argument("--only", default="", metavar="REGEX", help="programs whose name matches")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has the package")
    parser.add_argument("--package", default="headrace", help="pyflink checks the recordings themselves")
    parser.add_argument("--seconds", type=int, default=120)
    options = parser.parse_args()

    found = [program for folder in options.folders for program in sorted(folder.glob("*.py"))]
    chosen = [program for program in found if re.search(options.only, program.stem)]
    failed = 0
    for program in chosen:
        if reason := fault(program, options):
            failed += 1
            print(f"FAIL {program.stem}: {reason}", flush=True)
    print(f"programs: {len(chosen) - failed} passed, {failed} failed")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
