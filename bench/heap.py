#!/usr/bin/env python3
"""Compares Headrace's peak memory on Nexmark with Flink's live heap. README.md gives the method."""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from bench import HERE, common_arguments, input_folder, run_flink, run_headrace, script
from figures import Report

from flink import Flink

SMALL_MIB = 100


def live_heap(flink: Flink, log: Path, text: str, pause: float) -> int:
    """The most MiB that a full collection left while the script ran."""
    assert flink.jvm
    before = log.stat().st_size
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_flink, flink, text)
        while wait([running], pause).not_done:
            subprocess.run(["jcmd", str(flink.jvm.pid), "GC.run"], stdout=subprocess.DEVNULL, check=True)
        running.result()
    return max(map(int, re.findall(r"Pause Full .*->(\d+)M", log.read_text()[before:])), default=0)


def main() -> int:
    parser = common_arguments(__doc__)
    parser.add_argument("--events", type=int, default=5_000_000)
    parser.add_argument("--pause", type=float, default=2, help="seconds between collections")
    parser.add_argument("--record", action="store_true", help="rewrite the table in docs/performance.md")
    options = parser.parse_args()
    data = input_folder(options.data, options.events, 1)
    report = Report("heap", ["Flink, MiB", "Headrace, MiB", "× less"], comparable=True)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "collections")
        flink = Flink("-Xms12g", "-Xmx12g", "-XX:+UseParallelGC", f"-Xlog:gc:file={log}")
        run_flink(flink, "SELECT 1")
        for query in sorted((HERE / "nexmark").glob("*.sql")):
            for form in ("csv", "json"):
                name = f"{query.stem}/{form}"
                if not re.search(options.only, name):
                    continue
                ours = run_headrace(options.command, script(query, form, data, f"{folder}/{name}"), 1)[1]
                if ours > SMALL_MIB:
                    theirs = live_heap(
                        flink, log, script(query, form, data, f"{folder}/{name}"), options.pause
                    )
                    report.add(name, {"Flink, MiB": theirs, "Headrace, MiB": ours, "× less": theirs / ours})
        flink.close()
    return report.finish(options.record)


if __name__ == "__main__":
    sys.exit(main())
