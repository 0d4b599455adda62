"""Runs a file of examples, each an expression, its result and its family, in a query for each kind."""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROWS = "FROM UNNEST(ARRAY[3, 1, 3, 9]) AS x"
CLAUSES = {"Aggregates": ROWS, "Window functions": f"{ROWS} ORDER BY x"}

by_clause = defaultdict(list)
for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
    expression, expected, family = line.split("\t")
    by_clause[CLAUSES.get(family, "")].append((expression, expected))

wrong = 0
for clause, examples in by_clause.items():
    query = "SELECT\n" + ",\n".join(expression for expression, _ in examples) + "\n" + clause
    command = ["headrace", "run", "--output", "changelog", "-D", "table.local-time-zone=UTC", "-"]
    command += ["-D", "execution.runtime-mode=batch"] if clause else []
    output = subprocess.run(command, input=query, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    columns = zip(*(line.split("\t")[1:] for line in output.splitlines()[1:]), strict=True)
    for (expression, expected), cells in zip(examples, columns, strict=True):
        actual = " ".join("NULL" if cell == r"\N" else cell.replace("\\\\", "\\") for cell in cells)
        if actual != expected:
            wrong += 1
            print(f"{expression} is {actual!r}, not {expected!r}")
sys.exit(wrong > 0)
