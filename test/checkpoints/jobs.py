"""Jobs over files in a test's own folder, and the faults that end them."""

import csv
import json
import os
import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import operators

ROOT = Path(__file__).resolve().parents[2]
HEADRACE = os.environ.get("HEADRACE", str(ROOT / "build/bin/headrace"))
FAULTS = Path(HEADRACE).parents[1] / "test/libfaults.so"
PATIENCE = 120
# Small blocks and no pause, so that there are many checkpoints, each in the middle of things.
EAGER = {
    "execution.checkpointing.dir": "checkpoints",
    "execution.checkpointing.interval": "1 ms",
    "headrace.source.block-size": "1 kb",
    "pipeline.max-parallelism": "4",
}


def run(folder, script=None, settings=(), fault="", status=0, command=None):
    """Runs job.sql. With a `status` of None, any will do."""
    if script is not None:
        (folder / "job.sql").write_text(script)
    chosen = {"table.local-time-zone": "UTC", "headrace.compile.effort": "low", **EAGER, **dict(settings)}
    flags = [f"-D{key}={value}" for key, value in chosen.items() if value is not None]
    preload = {"LD_PRELOAD": str(FAULTS), "FAULT": fault} if fault else {}
    done = subprocess.run(
        [*(command or [HEADRACE, "run", "job.sql"]), *flags],
        cwd=folder,
        env={**os.environ, **preload},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert status in (None, done.returncode), done.stderr
    return done


def stop_midway(folder, script=None, settings=(), step=25, command=None):
    done = run(folder, script, settings, f"term {step}", 130, command)
    assert "stopped with a savepoint" in done.stderr
    return done


def write_input(folder, seed=1, count=1500):
    for table, files, rows in [
        ("events", 3, operators.events(seed, count, 1)),
        ("others", 1, operators.events(seed + 1, count // 3, 2)),
    ]:
        (folder / table).mkdir()
        rows = [row.values() for row in rows]
        for number in range(files):
            with (folder / table / f"{number}.csv").open("w", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(rows[number::files])
    (folder / "rates").write_text("\n".join(operators.rates(seed, count // 10)))


def file_table(name, columns, path, form):
    return f"CREATE TABLE {name} ({columns}) WITH ({file_options(path, form)});\n"


def file_options(path, form="debezium-json"):
    return f"'connector' = 'filesystem', 'path' = '{path}', 'format' = '{form}'"


SOURCES = operators.SETTINGS + "".join(
    file_table(name, columns, name, "debezium-json" if name == "rates" else "csv")
    for name, columns in operators.TABLES.items()
)


def script_for(queries):
    return SOURCES + operators.statement_set(queries, lambda name: file_options(f"out/{name}"))


def restart(folder):
    for name in ("out", "checkpoints"):
        shutil.rmtree(folder / name, ignore_errors=True)


def committed(folder):
    """Each sink's lines, in order."""
    return {
        sink.name: [
            line for part in sorted(sink.glob("part-*")) for line in part.read_text().split("\n")[:-1]
        ]
        for sink in folder.glob("out/*")
    }


def undisturbed(folder, script, settings=()):
    (folder / "reference").mkdir(exist_ok=True)
    place = Path(tempfile.mkdtemp(dir=folder / "reference"))
    for name in operators.TABLES:
        (place / name).symlink_to(folder / name)
    run(place, script, {**dict(settings), "execution.checkpointing.dir": None})
    return committed(place)


def folded(lines):
    """The rows that Debezium's changes come to. A change too many or too few leaves its mark."""
    rows = Counter()
    for change in map(json.loads, lines):
        rows[json.dumps(change["after"] or change["before"])] += 1 if change["after"] else -1
    return {row: count for row, count in rows.items() if count}


def until_finished(folder, commands, next_fault, chance, after_each=lambda: None):
    """Runs a job again and again, each time with a fault. Gives the count of kills, and of failures."""
    ends = Counter()
    while True:
        fault = next_fault()
        chosen = {"parallelism.default": chance.choice([1, 2, 3])}
        done = run(folder, None, chosen, fault, None, chance.choice(commands))
        after_each()
        if done.returncode == 0:
            return ends
        expected = {"full": "No space left on device", "sync": "Input/output error", "term": "savepoint"}
        cause = expected.get(fault.split()[0])
        assert cause in done.stderr if cause else done.returncode == -signal.SIGKILL, (fault, done.stderr)
        ends["failures" if cause else "kills"] += 1
