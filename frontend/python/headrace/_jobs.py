"""Waiting for jobs. The engine's calls return every few milliseconds, so that Python can raise Ctrl-C."""

from __future__ import annotations

import atexit
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar
from weakref import WeakSet

from headrace import _native
from headrace._unbuilt import located
from headrace.util.exceptions import JobCancellationException

if TYPE_CHECKING:
    from headrace.common.types import Row

Element = TypeVar("Element")

POLL_MILLIS = 50


def flush() -> None:
    """The print connector writes to the file descriptor, so what Python has printed must get there first."""
    with suppress(AttributeError, ValueError):  # there is no standard output, or it is closed
        sys.stdout.flush()


def write(text: str) -> None:
    print(text, end="", flush=True)


def stop(jobs: Iterable[_native.Job]) -> None:
    """Returns when they have removed their unfinished files."""
    jobs = list(jobs)
    for job in jobs:
        job.cancel()
    for job in jobs:
        with suppress(JobCancellationException):
            while not job.wait_for(POLL_MILLIS):
                pass


@contextmanager
def stopped_by_interrupt(jobs: Sequence[_native.Job]) -> Iterator[None]:
    """By Ctrl-C, or by a signal handler that exits."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        stop(jobs)
        raise


def wait_until(
    ready: Callable[[int], bool], jobs: Sequence[_native.Job], timeout_ms: int | None = None
) -> None:
    with stopped_by_interrupt(jobs):
        flush()
        deadline = time.monotonic() + timeout_ms / 1000 if timeout_ms else None
        while not ready(min(POLL_MILLIS, timeout_ms or POLL_MILLIS)):
            if deadline is not None and time.monotonic() >= deadline:
                raise TimeoutError(located(f"the job is still running after {timeout_ms} ms"))


def wait_for_all(jobs: Sequence[_native.Job]) -> None:
    """Raises the first failure, even while other jobs go on for ever."""
    wait_until(lambda millis: all([job.wait_for(millis) for job in jobs]), jobs)  # noqa: C419


class CloseableIterator(Generic[Element]):
    """The changes of a running query. Its job pauses while they are not taken, and `close` cancels it."""

    def __init__(self, rows: _native.Rows, convert: Callable[[Row], Element]) -> None:
        self._rows = rows
        self._convert = convert
        _open_iterators.add(self)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Element:
        try:
            while (row := self._rows.next_within(POLL_MILLIS)) is None:
                pass
        except (KeyboardInterrupt, SystemExit):
            self.close()
            raise
        return self._convert(row)

    def next(self) -> Element:
        return next(self)

    def close(self) -> None:
        self._rows.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The job may be waiting for the GIL, which `close` releases and a destructor does not.
    __del__ = close


_open_iterators: WeakSet[CloseableIterator[Any]] = WeakSet()


@atexit.register
def _finish() -> None:
    for iterator in list(_open_iterators):
        iterator.close()
    if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not hasattr(sys, "ps1"):
        for job in _native.unfinished_jobs():
            job.cancel()
    while jobs := _native.unfinished_jobs():
        try:
            wait_for_all(jobs)
        except KeyboardInterrupt:
            _native.set_exit_status(130)
        except JobCancellationException:
            pass
        except Exception as failure:
            print(failure, file=sys.stderr)
            _native.set_exit_status(1)
