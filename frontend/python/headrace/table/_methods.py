"""Expression's methods for the engine's built-in functions. The build writes a stub that lists them."""

from __future__ import annotations

from collections.abc import Callable

from headrace import _unbuilt
from headrace.table._signatures import METHOD_PARAMETERS, METHODS, PROPERTIES, Signature, arguments


class BuiltInMethods:
    def _invoke(self, engine_name: str, operands: list[object]) -> object:
        raise NotImplementedError


def _method(signature: Signature) -> Callable[..., object]:
    def method(self: BuiltInMethods, /, *given: object, **named: object) -> object:
        return self._invoke(signature.engine_name, arguments(signature, given, named))

    method.__name__ = method.__qualname__ = signature.name
    return method


_methods: dict[str, Callable[..., object]] = {
    **{name: _unbuilt.refusal(f"Expression.{name}") for name in (*PROPERTIES, *METHOD_PARAMETERS)},
    **{signature.name: _method(signature) for signature in METHODS},
}
for _name, _body in _methods.items():
    setattr(BuiltInMethods, _name, property(_body) if _name in PROPERTIES else _body)
