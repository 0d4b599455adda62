"""The tables of docs/performance.md, which a new run is compared with and `--record` rewrites."""

from __future__ import annotations

import re
import statistics
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs/performance.md"
CHART = PAGE.with_suffix(".svg")
# Runs of the same code differ by less.
TOLERATED_FALL = 0.2

Row = dict[str, float]
Table = dict[str, Row]


def is_ratio(column: str) -> bool:
    return column.startswith("×")


def shown(column: str, value: float | None) -> str:
    if value is None:
        return ""
    if column.endswith(", s"):
        return f"{value:.3f}" if value < 0.1 else f"{value:.2f}"
    if column == "× one core":
        return f"{value:.2f}"
    return f"{value:.1f}" if is_ratio(column) or column.startswith("Per byte") else f"{value:.0f}"


def line(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def place_of(suite: str, page: str) -> re.Match[str]:
    place = re.search(rf"(?<=<!-- {suite} -->\n)(\|.*\n)*", page)
    assert place, f"{PAGE} has no table for {suite}"
    return place


def recorded(suite: str) -> Table:
    lines = place_of(suite, PAGE.read_text())[0].splitlines()
    rows = [[cell.strip() for cell in text.split("|")[1:-1]] for text in lines]
    return {
        name: {column: float(cell) for column, cell in zip(rows[0][1:], cells, strict=True) if cell}
        for name, *cells in rows[2:]
    }


def with_means(table: Table, columns: list[str]) -> Table:
    ratios = {
        column: [row[column] for row in table.values() if column in row]
        for column in filter(is_ratio, columns)
    }
    means = {column: statistics.geometric_mean(values) for column, values in ratios.items() if values}
    return {**table, "geometric mean": means}


class Report:
    """Prints a suite's rows as they come, and flags each ratio that is well below the recorded one."""

    def __init__(self, suite: str, columns: list[str], comparable: bool) -> None:
        self.suite, self.columns = suite, columns
        self.before = recorded(suite) if comparable else {}
        self.table: Table = {}
        self.faults = 0
        self.print_cells("", columns)

    def print_cells(self, name: str, cells: list[str], remark: str = "") -> None:
        padded = [cell.rjust(len(column)) for cell, column in zip(cells, self.columns, strict=True)]
        print(f"{name:30}", *padded, remark, sep="  ", flush=True)

    def cells_of(self, row: Row) -> list[str]:
        return [shown(column, row.get(column)) for column in self.columns]

    def add(self, name: str, row: Row) -> None:
        self.table[name] = row
        fallen = [
            f"FELL BACK from {old} {column}"
            for column, old in self.before.get(name, {}).items()
            if is_ratio(column) and row.get(column, old) < old * (1 - TOLERATED_FALL)
        ]
        self.faults += bool(fallen)
        self.print_cells(name, self.cells_of(row), "; ".join(fallen))

    def fail(self, name: str, error: Exception) -> None:
        self.faults += 1
        print(f"{name:30}  FAIL {error}", flush=True)

    def finish(self, record: bool) -> int:
        """Recording keeps the rows that were not run. Gives the exit status."""
        self.print_cells(
            "geometric mean", self.cells_of(with_means(self.table, self.columns)["geometric mean"])
        )
        print(f"{self.suite}: {self.faults} failed or fell back")
        if record:
            kept = {name: row for name, row in self.before.items() if name != "geometric mean"}
            rows = with_means({**kept, **self.table}, self.columns)
            lines = [line(["", *self.columns]), line(["---"] * (len(self.columns) + 1))]
            lines += [line([name, *self.cells_of(row)]) for name, row in rows.items()]
            page = PAGE.read_text()
            place = place_of(self.suite, page)
            PAGE.write_text(page[: place.start()] + "\n".join(lines) + "\n" + page[place.end() :])
            draw_chart()
        return 1 if self.faults else 0


def panel(suite: str, column: str, title: str, top: int) -> list[str]:
    """A pair of upright bars, CSV and JSON, for each query."""
    table = {name: row[column] for name, row in recorded(suite).items() if column in row}
    mean = table.pop("geometric mean", 0)
    queries = list(dict.fromkeys(name.split("/")[0] for name in table))
    floor, height, width = top + 170, 130, 860 / max(len(queries), 1)
    shapes = [
        f'<text x="10" y="{top + 14}" class="title">{escape(title)}: {mean} in the geometric mean</text>'
    ]
    for name, ratio in table.items():
        query, form = name.split("/")
        middle = 10 + width * (queries.index(query) + 0.5)
        left, bar = middle - (17 if form == "csv" else 0), height * ratio / max(table.values())
        label = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}"
        shapes += [
            f'<rect x="{left:.0f}" y="{floor - bar:.0f}" width="16" height="{bar:.0f}" class="{form}"/>',
            f'<text x="{left + 8:.0f}" y="{floor - bar - 3:.0f}">{label}</text>',
        ]
        if form == "csv":
            shapes.append(f'<text x="{middle:.0f}" y="{floor + 14}">{escape(query)}</text>')
    return shapes


def draw_chart() -> None:
    shapes = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 410">',
        "<style>text{font:10px sans-serif;fill:#222;text-anchor:middle}"
        ".title{font:bold 14px sans-serif;text-anchor:start}.csv{fill:#1f5fa8}.json{fill:#e08a1e}</style>",
        '<rect width="880" height="410" fill="#fff"/>',
        '<rect x="770" y="12" width="10" height="10" class="csv"/><text x="795" y="21">CSV</text>',
        '<rect x="820" y="12" width="10" height="10" class="json"/><text x="848" y="21">JSON</text>',
        *panel("nexmark", "× Flink", "Nexmark on one core, times Flink's speed", 8),
        *panel("files", "× DuckDB", "Raw files on one core, times DuckDB's speed", 212),
        "</svg>",
    ]
    CHART.write_text("\n".join(shapes) + "\n")
