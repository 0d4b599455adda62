from __future__ import annotations

from collections.abc import Callable

from headrace import _jobs, _native
from headrace._jobs import CloseableIterator
from headrace.common.configuration import Configuration
from headrace.common.job_client import JobClient
from headrace.common.types import Row
from headrace.table.catalog import ResolvedSchema
from headrace.table.result_kind import ResultKind
from headrace.table.table_schema import TableSchema

__all__ = ["CloseableIterator", "TableResult"]


class TableResult:
    """What a statement gave. Its job runs in the background, and its rows can be taken once."""

    def __init__(self, start: Callable[[], _native.Result], settings: Configuration) -> None:
        _jobs.flush()
        self._native = start()
        job = self._native.job()
        self._jobs = [job] if job else []
        self._client = JobClient(self._jobs) if job else None
        if job and settings.get_boolean("table.dml-sync", False) and job in _native.unfinished_jobs():
            self.wait()

    def get_job_client(self) -> JobClient | None:
        return self._client

    def wait(self, timeout_ms: int | None = None) -> None:
        """For an insert's end or a query's first row. After a TimeoutError the job is still running."""
        _jobs.wait_until(self._native.wait_for, self._jobs, timeout_ms)

    def get_resolved_schema(self) -> ResolvedSchema:
        return ResolvedSchema(self._native.schema())

    def get_table_schema(self) -> TableSchema:
        return TableSchema(self.get_resolved_schema())

    def get_result_kind(self) -> ResultKind:
        return ResultKind.SUCCESS_WITH_CONTENT if self._jobs else ResultKind.SUCCESS

    def collect(self) -> CloseableIterator[Row]:
        return CloseableIterator(self._native.collect(), lambda row: row)

    def print(self) -> None:
        """Draws the rows as a table, on `sys.stdout`."""
        with _jobs.stopped_by_interrupt(self._jobs):
            self._native.print(_jobs.write)
