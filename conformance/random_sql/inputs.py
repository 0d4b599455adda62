"""The table of edge values that the expressions read."""

from __future__ import annotations

import base64
import json
import random
from dataclasses import dataclass

ROWS = 24
ZONE = "Europe/Berlin"
Value = bool | int | str | bytes | list["Value"] | dict[str, "Value"] | None


def words(text: str, separator: str = " ") -> list[Value]:
    return list(text.split(separator))


def integers(bits: int) -> list[Value]:
    return [0, 1, -1, 2, 7, -13, 100, 2 ** (bits - 1) - 1, -(2 ** (bits - 1)), 3 ** (bits // 2), -45]


MOMENTS = (
    "1970-01-01 00:00:00|1969-12-31 23:59:59.999|2024-02-29 13:05:09.123|2023-12-31 23:59:59.5|"
    "2024-03-31 02:30:00|2024-03-31 01:00:00|2024-10-27 02:30:00|2024-10-27 00:30:00|2021-01-03 12:00:00|"
    "1900-02-28 06:07:08|2000-01-31 00:00:00.001|2038-01-19 03:14:08"
)
TEXTS = (
    "|a|abc|Abc dEf|  pad |né|Straße|日本語|a😀b|a,b,,c|%a_|it's|banana|12|-7|1.50|1e3| 42 |true|2024-02-29|"
    '2024-10-27 02:30:00|13:05:09|k=1,j=2|a\\b"c'
)
DOCUMENTS = (
    '{"a":1,"b":"x"}|{"a":{"b":[1,2.50,null]},"b":true}|[1,"é",{"a":2}]|{"a":null}|{"a":[],"b":{}}|[]|"s"|7|'
    '{"a":"q\\"\\n","b":-1.5e3}|{"a":|| {"a" : [ {"b":1}, {"b":2} ] }|null'
)
URLS = "https://u:p@shop.example:8443/a/b.c?k=1&j=%C3%A9#top|http://x.example|ftp://h/p?k|a+b%20c|%zz|"
NINES = "9" * 38

# A sort is a family of types that the same forms accept.
EDGES: list[tuple[str, str, list[Value]]] = [
    ("bool", "BOOLEAN", [True, False]),
    ("small", "INT", [0, 1, -1, 2, 3, 5, -3, 12]),
    ("int", "INT", integers(32)),
    ("integer", "TINYINT", integers(8)),
    ("integer", "SMALLINT", integers(16)),
    ("integer", "BIGINT", integers(64)),
    ("decimal", "DECIMAL(5, 2)", words("0 1 -1 0.05 -0.5 2.5 999.99 -999.99 12.34")),
    ("decimal", "DECIMAL(18, 6)", words("0 1 -1 0.000001 -2.5 999999999999.999999 1234.56789")),
    ("decimal", "DECIMAL(38, 10)", words("0 1 -1 0.0000000005 -7.25 123456789012345678.0123456789")),
    ("wide", "DECIMAL(38, 0)", words(f"0 1 -1 {NINES} -{NINES} 18446744073709551616 97")),
    ("wide", "DECIMAL(38, 37)", words(f"0 1 -1 9.{NINES[1:]} -0.{'0' * 36}1 0.5")),
    ("float", "FLOAT", words("0 -0.0 1 -1 0.1 2.5 -1234.5 3.4028235E38 1.4E-45 NaN Infinity")),
    ("double", "DOUBLE", words("0 -0.0 1 -1 0.1 2.5 -3.5 1E7 1E-4 1.7976931348623157E308 NaN -Infinity")),
    ("double", "DOUBLE", words("0 1 -1 0.5 -0.75 1.005 123456.789 1E15 -2147483648.5 42")),
    ("text", "STRING", words(TEXTS, "|")[:13]),
    ("text", "STRING", words(TEXTS, "|")[:13]),
    ("text", "STRING", words(TEXTS, "|")[13:]),
    ("json", "STRING", words(DOCUMENTS, "|")),
    ("url", "STRING", words(URLS, "|")),
    ("bytes", "BYTES", [b"", b"\0", b"abc", "né".encode(), b"\xff\x80", b"ab"]),
    ("date", "DATE", words("1970-01-01 1969-12-31 2024-02-29 2023-01-31 2021-01-03 1900-03-01 2024-03-31")),
    ("time", "TIME(0)", words("00:00:00 23:59:59 12:00:00 02:30:00 13:05:09")),
    ("timestamp", "TIMESTAMP(3)", words(MOMENTS, "|")),
    ("timestamp", "TIMESTAMP(9)", words("2024-02-29 23:59:59.999999999|1999-12-31 00:00:00.000001", "|")),
    ("instant", "TIMESTAMP_LTZ(3)", [f"{moment}Z" for moment in MOMENTS.split("|")]),
    ("ints", "ARRAY<INT>", [[], [1], [3, 1, 3, 2], [None, 0, -1], [None], [2, 7, 2147483647]]),
    ("texts", "ARRAY<STRING>", [[], [""], ["b", "a", "b"], ["né", None, "abc"], ["a", "Z", "日本語"]]),
    ("map", "MAP<STRING, INT>", [{}, {"a": 1}, {"abc": None}, {"né": -1}]),
]


def literal(value: Value) -> str:
    match value:
        case None:
            return "NULL"
        case str():
            return "'" + value.replace("'", "''") + "'"
        case bytes():
            return f"x'{value.hex()}'"
        case list():
            return f"ARRAY[{', '.join(map(literal, value))}]"
        case dict():
            return f"MAP[{', '.join(literal(part) for entry in value.items() for part in entry)}]"
    return str(value).upper()


@dataclass
class Column:
    name: str
    sort: str
    type: str
    values: list[Value]

    def constant(self, row: int) -> str:
        """An expression without columns that has this column's type, and its value in the row."""
        value = self.values[row]
        if self.sort == "instant" and isinstance(value, str):
            return f"CAST(TIMESTAMP WITH LOCAL TIME ZONE '{value[:-1]}' AS {self.type})"
        if self.sort in ("ints", "texts") and value in ([], [None]):
            nulls = f"ARRAY[CAST(NULL AS {self.type[6:-1]})]"
            return nulls if value else f"ARRAY_EXCEPT({nulls}, {nulls})"
        if value == {}:
            keys = "ARRAY_REMOVE(ARRAY['a'], 'a')"
            return f"CAST(MAP_FROM_ARRAYS({keys}, ARRAY_REMOVE(ARRAY[1], 1)) AS {self.type})"
        return f"CAST({literal(value)} AS {self.type})"


def make_column(number: int, sort: str, type_name: str, edges: list[Value]) -> Column:
    values = [None, *(edges * ROWS)][:ROWS]
    random.Random(number).shuffle(values)
    return Column(f"{sort}{number}", sort, type_name, values)


COLUMNS = [make_column(number, *edges) for number, edges in enumerate(EDGES * 2)]


def json_lines() -> str:
    rows = [{"id": row, **{column.name: column.values[row] for column in COLUMNS}} for row in range(ROWS)]
    return "".join(json.dumps(row, default=lambda raw: base64.b64encode(raw).decode()) + "\n" for row in rows)


def preamble(path: str) -> str:
    """Sets the zone, and declares the table t over a file that holds json_lines()."""
    columns = ", ".join(f"{column.name} {column.type}" for column in COLUMNS)
    return (
        f"SET 'table.local-time-zone' = '{ZONE}';\n"
        f"CREATE TABLE t (id INT, {columns})\n"
        f"WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = 'json');\n"
    )
