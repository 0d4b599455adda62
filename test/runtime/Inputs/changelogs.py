"""What the seeded tests of whole jobs share."""

import subprocess
from collections import Counter


def run(script, mode, threads=1, block="512kb", effort="low"):
    settings = {
        "execution.runtime-mode": mode,
        "parallelism.default": threads,
        "headrace.source.block-size": block,
        "headrace.compile.effort": effort,
    }
    flags = [word for key, value in settings.items() for word in ("-D", f"{key}={value}")]
    return subprocess.check_output(["headrace", "run", *flags, "-e", script], text=True)


def csv_table(name, columns, path, rows):
    """Writes the rows, and gives the statement that declares them."""
    lines = (",".join("" if value is None else str(value) for value in row) + "\n" for row in rows)
    path.write_text("".join(lines), "utf-8")
    return f"""CREATE TABLE {name} ({columns}) WITH (
      'connector' = 'filesystem', 'path' = '{path}', 'format' = 'csv', 'csv.null-literal' = '');"""


def fold(changelog):
    rows = Counter()
    for line in changelog.splitlines()[1:]:
        op, *row = line.split("\t")
        rows[tuple(row)] += 1 if op[0] == "+" else -1
        assert rows[tuple(row)] >= 0, f"retracts a row that is not there: {line}"
    return sorted(rows.elements())


def shown(*values):
    return tuple("\\N" if value is None else str(value) for value in values)
