"""Runs clang-tidy in parallel, skipping the files that it has already found clean."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CLEAN = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "headrace-dev", "tidy")


@dataclass
class Compilation:
    compiler: str
    flags: list[str]
    output: str


def read_compilations(build: Path) -> dict[Path, Compilation]:
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # CMake writes: COMPILER FLAGS... -o OUTPUT -c SOURCE
        compiler, *flags, _, output, _, source = shlex.split(entry["command"])
        if source.endswith(".cpp"):
            found[Path(source)] = Compilation(compiler, flags, output)
    return found


@cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


class Tidy:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.build = root / "build"
        self.compilations = read_compilations(self.build)
        self.version = subprocess.check_output(["clang-tidy-19", "--version"], text=True)

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.build, capture_output=True, text=True, errors="replace")

    def generate_headers(self, files: list[Path]) -> bool:
        """Building the files' objects is the plain way to get whatever generated code they include."""
        done = self.run("ninja", *{self.nearest(file).output for file in files})
        if done.returncode:
            print(done.stdout + done.stderr, end="")
        return done.returncode == 0

    def nearest(self, file: Path) -> Compilation:
        return self.compilations[
            max(sorted(self.compilations), key=lambda other: len(os.path.commonpath([file, other])))
        ]

    def key(self, file: Path, make_rule: str, flags: list[str]) -> str:
        """Covers all that the verdict depends on, except where the clone is."""
        inputs = [self.build / name for name in shlex.split(make_rule.replace("\\\n", ""))[1:]]
        settings = [folder / ".clang-tidy" for folder in file.parents if folder.is_relative_to(self.root)]
        files = [*inputs, *filter(Path.exists, settings), Path(__file__).resolve()]
        text = "\n".join([self.version, *flags, *(f"{path} {digest(path)}" for path in files)])
        return hashlib.sha256(text.replace(str(self.root), "").encode()).hexdigest()

    def faults(self, file: Path) -> str | None:
        """What clang-tidy objects to, which may be nothing; None if the file was known to be clean."""
        compilation = self.nearest(file)
        flags = [*compilation.flags, "-xc++-header" if file.suffix == ".h" else "-xc++"]
        scan = self.run(compilation.compiler, *flags, "-M", file)
        if scan.returncode:
            return f"{file}: cannot be preprocessed\n{scan.stderr}"
        mark = CLEAN / self.key(file, scan.stdout, flags)
        if mark.exists():
            return None
        ours = f"--header-filter=^{re.escape(str(self.root))}/"
        generated = f"--exclude-header-filter=^{re.escape(str(self.build))}/"
        done = self.run("clang-tidy-19", "--quiet", ours, generated, file, "--", *flags)
        if done.returncode:
            return done.stdout or f"{file}: clang-tidy ended with status {done.returncode}\n{done.stderr}"
        mark.touch()
        return ""


def passes(root: Path, files: list[Path]) -> bool:
    tidy = Tidy(root)
    if not tidy.generate_headers(files):
        return False
    CLEAN.mkdir(parents=True, exist_ok=True)
    results = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for faults in pool.map(tidy.faults, files):
            print(faults or "", end="", flush=True)
            results.append(faults)
    print(
        f"clang-tidy: {len(files)} files, {results.count(None)} cached, {sum(map(bool, results))} with faults"
    )
    return not any(results)
