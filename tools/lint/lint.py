#!/usr/bin/env python3
"""Checks or formats the project's C++ and Python. Run it through ./dev, which installs the tools."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

import tidy

ROOT = Path(__file__).resolve().parents[2]
UNTYPED = (ROOT / "test", ROOT / "conformance/python")


def project_files() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return sorted({ROOT / name for name in names if (ROOT / name).is_file()})


def passes(command: str, files: list[Path]) -> bool:
    names = [os.path.relpath(file, ROOT) for file in files]
    return not files or subprocess.run([*command.split(), *names], cwd=ROOT).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files or folders; by default the whole project")
    parser.add_argument("--format", action="store_true", help="rewrite the files instead of checking them")
    options = parser.parse_args()

    named = [path.resolve() for path in options.files]
    files = [file for file in project_files() if any(map(file.is_relative_to, named or [ROOT]))]
    for path in named:
        if not any(file.is_relative_to(path) for file in files):
            parser.error(f"not a file of the project: {path}")
    cpp = [file for file in files if file.suffix in (".cpp", ".h")]
    python = [file for file in files if file.suffix in (".py", ".pyi")]
    typed = [file for file in python if not any(map(file.is_relative_to, UNTYPED))]
    units = [file for file in cpp if file.suffix == ".cpp" or file in named]

    if options.format:
        results = {
            "clang-format": passes("clang-format-19 -i", cpp),
            "ruff check": passes("ruff check --quiet --fix-only", python),
            "ruff format": passes("ruff format --quiet", python),
        }
    else:
        results = {
            "clang-format": passes("clang-format-19 --dry-run --Werror", cpp),
            "ruff check": passes("ruff check --quiet", python),
            "ruff format": passes("ruff format --quiet --diff", python),
            "mypy": passes("mypy --no-error-summary", typed),
            "clang-tidy": not units or tidy.passes(ROOT, units),
        }
    failed = [tool for tool, passed in results.items() if not passed]
    if failed or not options.format:
        print(f"lint: faults from {', '.join(failed)}" if failed else "lint: clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
