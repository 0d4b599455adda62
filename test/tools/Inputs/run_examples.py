"""Runs a file of examples, each an expression, a tab and its result, as one query."""

import subprocess
import sys
from pathlib import Path

examples = [line.split("\t") for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
query = "SELECT\n" + ",\n".join(expression for expression, _ in examples)
command = ["headrace", "run", "--output", "changelog", "-D", "table.local-time-zone=UTC", "-"]
output = subprocess.run(command, input=query, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
cells = output.splitlines()[1].split("\t")[1:]

wrong = 0
for (expression, expected), cell in zip(examples, cells, strict=True):
    actual = "NULL" if cell == r"\N" else cell.replace("\\\\", "\\")
    if actual != expected:
        wrong += 1
        print(f"{expression} is {actual!r}, not {expected!r}")
sys.exit(wrong > 0)
