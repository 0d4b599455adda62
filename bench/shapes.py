"""One table in many shapes, for wide.py. DuckDB writes the files."""

from __future__ import annotations

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
from peers import Source, quoted

ROWS = 5_000_000
LETTERS = "substr(md5(i::TEXT), 1, 12 + (hash(i, 1) % 20)::INT)"
# The plain shape has 100,000 keys, each in a stretch of rows, as events that are about one thing.
PLAIN = {
    "k": ("BIGINT", "i * 100000 // {rows} + hash(i, 2) % 20"),
    "v": ("BIGINT", "hash(i, 3) % 1000000"),
    "x": ("DOUBLE", "(hash(i, 4) % 100000) / 100"),
    "ts": ("TIMESTAMP(3)", "strftime(TIMESTAMP '2026-01-01' + to_milliseconds(i), '%Y-%m-%d %H:%M:%S.%g')"),
    "note": ("STRING", LETTERS),
}
SCATTERED = "hash(i, 2) % 100000"


@dataclass(frozen=True)
class Shape:
    """How it differs from the plain one. A column is its type and DuckDB's expression of the row's number."""

    is_json: bool = False
    rows: int = ROWS
    columns: dict[str, tuple[str, str]] = field(default_factory=dict)
    undeclared: dict[str, str] = field(default_factory=dict)  # keys, and expressions of their JSON
    nulls: bool = False
    quotes: bool = False
    spaces: bool = False
    order: str = "{}"  # an expression of the list of fields
    line_end: str = ""
    files: int = 1

    def all_columns(self) -> dict[str, tuple[str, str]]:
        return {**PLAIN, **self.columns}

    def spelt(self, name: str, kind: str, value: str) -> str:
        text = f"({value.format(rows=self.rows)})::TEXT"
        if self.quotes or (self.is_json and kind in ("STRING", "TIMESTAMP(3)")):
            text = f"""'"' || {text} || '"'"""
        if self.nulls and name not in ("k", "ts"):
            text = f"if(hash(i, {quoted(name)}) % 2 = 0, {text}, '{'null' if self.is_json else ''}')"
        return text

    def line(self) -> str:
        values = {name: self.spelt(name, *column) for name, column in self.all_columns().items()}
        if not self.is_json:
            return f"concat_ws(',', {', '.join(values.values())}) || '{self.line_end}'"
        space = " " if self.spaces else ""
        pairs = ", ".join(
            f"{quoted(f'{json.dumps(name)}:{space}')} || {value}"
            for name, value in {**self.undeclared, **values}.items()
        )
        return f"'{{' || array_to_string({self.order.format(f'[{pairs}]')}, ',{space}') || '}}'"


def note(ending: str) -> dict[str, tuple[str, str]]:
    return {"note": ("STRING", f"{LETTERS} || {quoted(ending)}")}


SHAPES = {
    "CSV": Shape(),
    "CSV, scattered keys": Shape(columns={"k": ("BIGINT", SCATTERED)}),
    "CSV, long string keys": Shape(
        columns={"k": ("STRING", f"'https://example.com/items/' || md5(({SCATTERED})::TEXT)")}
    ),
    "CSV, 10 million keys": Shape(rows=10_000_000, columns={"k": ("BIGINT", "i * 7919 % 10000000")}),
    "CSV, one hot key": Shape(columns={"k": ("BIGINT", f"if(hash(i, 5) % 10 = 0, {SCATTERED}, 7)")}),
    "CSV, quoted": Shape(quotes=True),
    "CSV, CRLF": Shape(line_end="\r"),
    "CSV, not ASCII": Shape(columns=note(" größer 東京")),
    "CSV, many NULLs": Shape(nulls=True),
    "CSV, 200 columns": Shape(
        rows=400_000, columns={f"c{n}": ("BIGINT", f"(i * {2 * n + 1}) % 9973") for n in range(195)}
    ),
    "CSV, 10,000 files": Shape(files=10_000),
    "CSV, ten times the rows": Shape(rows=10 * ROWS),
    "CSV, 1,000 rows": Shape(rows=1000),
    "JSON": Shape(is_json=True),
    "JSON, spaces": Shape(is_json=True, spaces=True),
    "JSON, another key order": Shape(is_json=True, order="list_reverse({})"),
    "JSON, keys in any order": Shape(
        is_json=True, order="list_select({}, list_grade_up([hash(i, n) FOR n IN range(10, 15)]))"
    ),
    "JSON, unknown keys": Shape(
        is_json=True,
        undeclared={
            "agent": f"""'"' || {LETTERS} || '"'""",
            "origin": """'{"zone":' || i % 7 || ',"tags":["a","b"]}'""",
        },
    ),
    "JSON, escapes": Shape(is_json=True, columns=note(r" \"caf\u00e9\"\n")),
    "JSON, not ASCII": Shape(is_json=True, columns=note(" größer 東京")),
    "JSON, many NULLs": Shape(is_json=True, nulls=True),
}


def split(whole: Path, folder: Path, files: int, rows: int) -> None:
    folder.mkdir()
    with whole.open("rb") as lines:
        for number in range(files):
            (folder / f"{number:05}.csv").write_bytes(b"".join(next(lines) for _ in range(rows // files)))
    whole.unlink()


def source_of(name: str, root: Path) -> Source:
    """Writes the shape's files, unless they are there."""
    shape = SHAPES[name]
    folder = root / "shapes" / name.replace(",", "").replace(" ", "-")
    whole = folder / ("t.json" if shape.is_json else "t.csv")
    path = whole if shape.files == 1 else folder / "t"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        duckdb.execute("SET enable_progress_bar = false")
        duckdb.execute(
            f"COPY (SELECT {shape.line()} FROM range({shape.rows}) numbers(i)) TO {quoted(whole)} "
            "(FORMAT csv, HEADER false, QUOTE '', ESCAPE '')"
        )
        if shape.files > 1:
            split(whole, path, shape.files, shape.rows)
        (folder / "complete").touch()
    columns = ", ".join(f"{column} {kind}" for column, (kind, _) in shape.all_columns().items())
    return Source("t", path, columns, shape.is_json)
