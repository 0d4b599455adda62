from __future__ import annotations

import os
import time
from collections.abc import Sequence

from headrace import _jobs, _native, _unbuilt
from headrace.common.completable_future import CompletableFuture
from headrace.common.job_execution_result import JobExecutionResult
from headrace.common.job_status import JobStatus

__all__ = ["JobClient"]


@_unbuilt.methods("get_accumulators stop_with_savepoint trigger_savepoint")
class JobClient:
    """A running job; after `execute_async`, also the inserts that were running beside it."""

    def __init__(self, jobs: Sequence[_native.Job]) -> None:
        self._jobs = jobs
        self._id = os.urandom(16).hex()
        self._started = time.monotonic()
        self._cancelled = False

    def get_job_id(self) -> str:
        return self._id

    def get_job_status(self) -> CompletableFuture[JobStatus]:
        status = self._status()
        return CompletableFuture(lambda: status)

    def cancel(self) -> CompletableFuture[None]:
        """A bounded job commits nothing. One whose input never ends commits what it has read."""
        self._cancelled |= not self._ended()
        for job in self._jobs:
            job.cancel()
        return CompletableFuture(lambda: _jobs.stop(self._jobs), self._ended)

    def get_job_execution_result(self) -> CompletableFuture[JobExecutionResult]:
        return CompletableFuture(self._result, self._ended)

    def _result(self) -> JobExecutionResult:
        _jobs.wait_for_all(self._jobs)
        return JobExecutionResult(self._id, round((time.monotonic() - self._started) * 1000))

    def _ended(self) -> bool:
        return self._status() is not JobStatus.RUNNING

    def _status(self) -> JobStatus:
        try:
            if not all([job.wait_for(0) for job in self._jobs]):  # noqa: C419
                return JobStatus.RUNNING
        except Exception:
            return JobStatus.CANCELED if self._cancelled else JobStatus.FAILED
        return JobStatus.CANCELED if self._cancelled else JobStatus.FINISHED
