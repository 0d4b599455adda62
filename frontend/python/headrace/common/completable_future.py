from collections.abc import Callable
from typing import Generic, TypeVar

from headrace import _unbuilt

__all__ = ["CompletableFuture"]

Result = TypeVar("Result")


@_unbuilt.methods("cancel cancelled")
class CompletableFuture(Generic[Result]):
    def __init__(self, result: Callable[[], Result], done: Callable[[], bool] = lambda: True) -> None:
        self.result = result
        self.done = done

    def exception(self) -> Exception | None:
        try:
            self.result()
        except Exception as failure:
            return failure
        return None
