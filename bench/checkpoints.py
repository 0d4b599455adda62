"""Times what checkpoints cost: in throughput on Nexmark, and in pauses and restarts with much state."""

from __future__ import annotations

import os
import select
import shlex
import statistics
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from bench import HERE, common_arguments, input_folder, pin, run_headrace, script, warm

QUERIES = ["q04", "q05", "q09", "q18"]
KEYS = 6_000_000
# Each key has about 180 bytes of state. Once all have come, rows go to them at random.
LARGE_STATE = f"""
CREATE TABLE numbers (n BIGINT, pick BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000',
  'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '100000000000',
  'fields.pick.min' = '0', 'fields.pick.max' = '{KEYS - 1}');
SELECT last_seen FROM (
  SELECT MAX(n) AS last_seen, MAX(RPAD(CAST(n AS STRING), 120, '.')) AS padding
  FROM numbers GROUP BY IF(n < {KEYS}, n, pick))
WHERE MOD(last_seen, 1000) = 0 AND last_seen >= {KEYS} AND CHAR_LENGTH(padding) > 0
"""


def flags_for(folder: str) -> list[str]:
    return [f"-Dexecution.checkpointing.dir={folder}", "-Dexecution.checkpointing.interval=1s"]


def cost(text: str, command: str, threads: int, runs: int) -> tuple[float, float]:
    plain, saved = [], []
    for _ in range(runs):
        plain.append(run_headrace(command, text, threads)[0])
        with tempfile.TemporaryDirectory() as folder:
            saved.append(run_headrace(command, text, threads, *flags_for(folder))[0])
    return min(plain), min(saved)


def watch(command: list[str], seconds: float) -> tuple[float, float, int]:
    """The time to the first output, the longest silence after it, and the MiB in use before the kill."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        assert job.stdout
        heard: list[float] = []
        while not heard or heard[-1] - heard[0] < seconds:
            select.select([job.stdout], [], [])
            if not os.read(job.stdout.fileno(), 1 << 20):
                raise RuntimeError("the job has ended")
            heard.append(time.perf_counter())
        pages = int(Path(f"/proc/{job.pid}/statm").read_text().split()[1])
        job.kill()
    silences = [later - earlier for earlier, later in pairwise(heard)]
    return heard[0] - began, max(silences, default=0), pages >> 8


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("part", choices=["throughput", "large"])
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    pin(options.cores)
    if options.part == "large":
        command = [*shlex.split(options.command), "-Dparallelism.default=1", "-e", LARGE_STATE]
        _, silence, mebibytes = watch(command, 5)
        print(f"without checkpoints: {mebibytes} MiB, longest pause {silence * 1000:.0f} ms")
        with tempfile.TemporaryDirectory() as folder:
            _, silence, mebibytes = watch(command + flags_for(folder), 20)
            print(f"with one each second: {mebibytes} MiB, longest pause {silence * 1000:.0f} ms")
            stored = sum(path.stat().st_size for path in Path(folder).glob("*/state-*")) >> 20
            restarts = [watch(command + flags_for(folder), 0)[0] for _ in range(options.runs)]
            print(
                f"output {statistics.median(restarts):.2f} s after a restart, with {stored} MiB on the disk"
            )
        return
    data = input_folder(options.data, options.events, 1)
    print(f"{'':10}{'without, s':>12}{'with, s':>10}{'cost':>8}")
    for name in (f"{query}/{form}" for query in QUERIES for form in ("csv", "json")):
        if options.only in name:
            text = script(HERE / f"nexmark/{name[:3]}.sql", name[4:], data, "")
            warm(data, text)
            plain, saved = cost(text, options.command, 1, options.runs)
            print(f"{name:10}{plain:12.2f}{saved:10.2f}{1 - plain / saved:8.0%}", flush=True)


if __name__ == "__main__":
    main()
