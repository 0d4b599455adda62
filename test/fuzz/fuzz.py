"""Runs libFuzzer on each reader of untrusted bytes. What it finds is kept in the build folder."""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "conformance"), str(ROOT / "test/checkpoints")]
import jobs  # noqa: E402
import operators  # noqa: E402

from conformance import Suite  # noqa: E402

LINES = {
    "csv": [
        "text\n",
        'a,"b ""c""\nd",é\r\n',
        "12,-1.5e3,text,2030-01-02 03:04:05.678,true\n",
        '1.25,1;2;3,"x;2030-01-02",YWJj,10:20:30,7\n',
    ],
    "json": [
        '{"a":"x\\n\\u00e9","b":null,"other":[1,{}]}\n',
        '{"a": 12, "b": -1.5e3, "c": "text", "d": "2030-01-02 03:04:05.678", "e": true}\n',
        '{"a":1.25,"b":[{"x":1,"y":"z"},null],"c":{"x":"é","y":{"z":7}},"d":"YWJj"}\n',
        '{"a":7,"b":{"k":[1.5,2]},"c":"2030-01-02"}\n',
    ],
}


def scripts():
    for path in (ROOT / "conformance/cases").glob("*.cases"):
        suite = Suite.read(path)
        yield from ((suite.setup.text("sql") + case.text("sql")).encode() for case in suite.cases)


def plans():
    for path in (ROOT / "test/ir").rglob("*.ir"):
        yield from re.findall(rb"^plan @.*?^}\n", path.read_bytes(), re.M | re.S)


def texts(form):
    for choice in range(20):
        for size in (3, 200):
            yield bytes([choice, size]) + (LINES[form][choice % 4] * 5).encode()


def checkpoints():
    for name in ("plain", "aggregate", "inner_join", "tumble", "top_n"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            jobs.write_input(folder, count=600)
            script = jobs.script_for({name: operators.QUERIES[name]})
            jobs.stop_midway(folder, script, {"pipeline.max-parallelism": 1}, step=5)
            (path,) = folder.glob("checkpoints/job-1/checkpoint-*")
            contents = path.read_bytes()[12:-8]
            yield (
                struct.pack("<I", len(contents))
                + contents
                + b"".join(map(Path.read_bytes, path.parent.glob("state-*")))
            )


SEEDS = {
    "sql": scripts,
    "ir": plans,
    "csv": lambda: texts("csv"),
    "json": lambda: texts("json"),
    "checkpoint": checkpoints,
}


def fuzz(name, options):
    folder = options.build / "fuzz" / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[name]()):
        (folder / f"corpus/seed-{number}").write_bytes(seed)
    command = [
        options.build / f"bin/fuzz-{name}",
        "corpus",
        f"-max_total_time={options.seconds}",
        "-timeout=20",
    ]
    with (folder / "log").open("w") as log:
        status = subprocess.call(command, cwd=folder, stdout=log, stderr=log)
    last = (folder / "log").read_text(errors="replace").splitlines()[-1]
    print(f"{name}: {last if status == 0 else f'FAILED; see {folder}/log'}", flush=True)
    return status


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="|".join(SEEDS), default=list(SEEDS))
    parser.add_argument("--seconds", type=int, default=600, help="for each")
    options = parser.parse_args()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return any(list(pool.map(lambda name: fuzz(name, options), options.names)))


if __name__ == "__main__":
    sys.exit(main())
