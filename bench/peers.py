"""The engines that the jobs on raw files are timed beside. Each is ready before its clock starts.

Polars and Hyper are given CSV only.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """A table of CSV or JSON lines, with its columns as in SQL: "id BIGINT, name STRING"."""

    name: str
    path: Path
    columns: str
    is_json: bool = False
    duckdb_view: str = ""  # where the columns alone do not say how to read it

    def types(self, spelt: dict[str, str]) -> dict[str, str]:
        pairs = (column.split() for column in self.columns.split(", "))
        return {name: spelt.get(kind, kind) for name, kind in pairs}

    def files(self) -> list[str]:
        return sorted(map(str, self.path.iterdir())) if self.path.is_dir() else [str(self.path)]


Write = Callable[[str, str], object]  # a query's rows, as CSV, to a file
Engine = Callable[[list[Source], int], AbstractContextManager[Write]]
SQL_TYPES = {"STRING": "TEXT", "TIMESTAMP(3)": "TIMESTAMP"}


def quoted(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def duckdb_view(source: Source) -> str:
    reader = "read_json" if source.is_json else "read_csv"
    how = "format = 'newline_delimited'" if source.is_json else "auto_detect = false"
    files = quoted(source.path / "*" if source.path.is_dir() else source.path)
    return f"CREATE VIEW {source.name} AS FROM {reader}({files}, {how}, columns = {source.types(SQL_TYPES)})"


@contextmanager
def duckdb(sources: list[Source], cores: int) -> Iterator[Write]:
    import duckdb

    with duckdb.connect(config={"threads": cores}) as database:
        database.execute("SET enable_progress_bar = false")
        for source in sources:
            database.execute(source.duckdb_view or duckdb_view(source))
        yield lambda query, out: database.execute(f"COPY ({query}) TO {quoted(out)} (HEADER false)")


@contextmanager
def polars(sources: list[Source], cores: int) -> Iterator[Write]:
    os.environ["POLARS_MAX_THREADS"] = str(cores)
    import polars as pl

    own = {"BIGINT": pl.Int64, "DOUBLE": pl.Float64, "STRING": pl.String, "TIMESTAMP(3)": pl.Datetime("ms")}

    def scan(source: Source) -> pl.LazyFrame:
        schema = {name: own[kind] for name, kind in source.types({}).items()}
        return pl.scan_csv(source.path, has_header=False, schema=schema)

    tables = pl.SQLContext({source.name: scan(source) for source in sources})
    yield lambda query, out: tables.execute(query).sink_csv(out, include_header=False)


@contextmanager
def hyper(sources: list[Source], cores: int) -> Iterator[Write]:
    from tableauhyperapi import Connection, HyperProcess, Telemetry

    settings = {"log_config": "", "hard_concurrent_query_thread_limit": str(cores)}
    with (
        HyperProcess(Telemetry.DO_NOT_SEND_USAGE_DATA_TO_TABLEAU, parameters=settings) as server,
        Connection(server.endpoint) as connection,
    ):
        for source in sources:
            types = source.types({**SQL_TYPES, "DOUBLE": "DOUBLE PRECISION"})
            connection.execute_command(
                f"CREATE TEMPORARY EXTERNAL TABLE {source.name} ({', '.join(map(' '.join, types.items()))}) "
                f"FOR {quoted(source.path)} WITH (FORMAT => 'csv')"
            )
        yield lambda query, out: connection.execute_command(
            f"COPY ({query}) TO {quoted(out)} WITH (FORMAT => 'csv')"
        )


ENGINES: dict[str, Engine] = {"duckdb": duckdb, "polars": polars, "hyper": hyper}


def seconds_for(engine: str, sources: list[Source], query: str, out: Path, cores: int) -> float:
    used = [source for source in sources if re.search(rf"\b{source.name}\b", query)]
    with ENGINES[engine](used, cores) as write:
        start = time.perf_counter()
        write(query, str(out))
        return time.perf_counter() - start
