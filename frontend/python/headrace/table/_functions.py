"""One function for each of the engine's built-in ones. The build writes a stub that lists them."""

from __future__ import annotations

from collections.abc import Callable

from headrace.table._signatures import FUNCTIONS, Signature, arguments
from headrace.table.expression import Expression


def _function(signature: Signature) -> Callable[..., Expression]:
    def function(*given: object, **named: object) -> Expression:
        return Expression._call(signature.engine_name, *arguments(signature, given, named))

    function.__name__ = function.__qualname__ = signature.name
    return function


globals().update({signature.name: _function(signature) for signature in FUNCTIONS})
__all__ = [signature.name for signature in FUNCTIONS]
