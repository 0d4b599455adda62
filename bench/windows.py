#!/usr/bin/env python3
"""Shows that a row's cost does not grow with the overlap of windows, and that closed ones free memory."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bench import HERE, input_folder, run_headrace

from conformance import HEADRACE_RUN

HOUR = "INTERVAL '1' HOUR"
OVERLAPS = {
    "tumbling": f"TUMBLE(TABLE bid, DESCRIPTOR(ts), {HOUR})",
    "sliding each second": f"HOP(TABLE bid, DESCRIPTOR(ts), INTERVAL '1' SECOND, {HOUR})",
}
TOTALS = """
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT MOD(bidder, 16) AS k, window_end, COUNT(*) AS n, SUM(price) AS total, MAX(price) AS top
FROM {} GROUP BY MOD(bidder, 16), window_start, window_end;
"""
ENDLESS = """
CREATE TABLE t (k BIGINT, note STRING, ts AS LOCALTIMESTAMP, WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'datagen', 'rows-per-second' = '20000',
      'fields.k.min' = '0', 'fields.k.max' = '10000000');
CREATE TABLE sink (k BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
CREATE VIEW w AS SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '2' SECOND);
INSERT INTO sink
SELECT k, COUNT(DISTINCT note) FROM w GROUP BY k, window_start, window_end
UNION ALL SELECT k, COUNT(DISTINCT note)
  FROM HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND, INTERVAL '5' SECOND)
  GROUP BY k, window_start, window_end
UNION ALL SELECT k, CHAR_LENGTH(MAX(note)) FROM t GROUP BY k, SESSION(ts, INTERVAL '2' SECOND)
UNION ALL SELECT k, CHAR_LENGTH(note) FROM w
  QUALIFY ROW_NUMBER() OVER (PARTITION BY k, window_start, window_end ORDER BY note) <= 2
UNION ALL SELECT a.k, CHAR_LENGTH(a.note || b.note) FROM w a LEFT JOIN w b
  ON a.k = b.k + 1 AND a.window_start = b.window_start AND a.window_end = b.window_end;
"""


def time_overlaps(command: str, data: Path) -> None:
    tables = (HERE / "tables-csv.sql").read_text().replace("${data}", str(data))
    runs: dict[str, list[float]] = {name: [] for name in OVERLAPS}
    for _ in range(5):
        for name, windows in OVERLAPS.items():
            runs[name].append(run_headrace(command, tables + TOTALS.format(windows), 1)[0])
    for name, seconds in runs.items():
        print(f"one hour, {name}: {statistics.median(seconds):.3f} s")


def watch_memory(command: str, minutes: int) -> None:
    with subprocess.Popen([*shlex.split(command), "-e", ENDLESS]) as job:
        try:
            for minute in range(1, minutes + 1):
                time.sleep(60)
                heap = re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{job.pid}/status").read_text())[0]
                print(f"minute {minute}: {int(heap) // 1024} MiB of heap", flush=True)
        finally:
            job.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["overlap", "memory"])
    parser.add_argument("--command", default=HEADRACE_RUN)
    parser.add_argument("--events", type=int, default=5_000_000)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "headrace-bench"))
    parser.add_argument("--minutes", type=int, default=10)
    options = parser.parse_args()
    if options.what == "memory":
        watch_memory(options.command, options.minutes)
    else:
        data = input_folder(options.data, options.events, 1)
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        time_overlaps(options.command, data)


if __name__ == "__main__":
    main()
