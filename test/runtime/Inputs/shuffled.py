"""Tables with a watermark, whose rows are out of order by less than its delay."""

import shutil
from datetime import datetime, timedelta
from pathlib import Path

DELAY = 5


def stamp(second):
    return f"{datetime(1969, 12, 31, 23, 59, 30) + timedelta(seconds=second)}.000"


def shuffled_table(chance, name, columns, prefix, rows):
    """Each row ends in its second, which becomes the column ts. Gives the statement that declares them."""
    folder = Path(f"{prefix}.{name}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    files = [[] for _ in range(chance.randint(1, 3))]
    for *values, second in sorted(rows, key=lambda row: row[-1] + chance.uniform(0, DELAY - 1)):
        cells = ["" if value is None else str(value) for value in values]
        chance.choice(files).append(",".join([*cells, stamp(second)]) + "\n")
    for number, lines in enumerate(files):
        (folder / f"{number}.csv").write_text("".join(lines), "utf-8")
    return f"""CREATE TABLE {name} (
      {columns}, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '{DELAY}' SECOND)
      WITH ('connector' = 'filesystem', 'path' = '{folder}', 'format' = 'csv', 'csv.null-literal' = '');"""


def inserted(changelog):
    """The rows in their order, all of which must be +I."""
    changes = [line.split("\t") for line in changelog.splitlines()[1:]]
    assert all(op == "+I" for op, *_ in changes), changelog
    return [tuple(row) for _, *row in changes]
