"""Stand-ins for the parts of PyFlink that are not built. Each can be imported, and refuses to be used."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn, TypeVar

from headrace import _native
from headrace.util.exceptions import NotSupportedYet

Class = TypeVar("Class", bound=type)


def located(message: str) -> str:
    """An error's text, in the engine's form."""
    return f"{_native.caller()}: error: {message}"


def refuse(what: str) -> NoReturn:
    raise NotSupportedYet(located(f"{what} is not supported yet"))


def refusal(what: str) -> Callable[..., NoReturn]:
    return lambda *_, **__: refuse(what)


def methods(names: str) -> Callable[[Class], Class]:
    """Gives a class these methods."""

    def add(owner: Class) -> Class:
        for name in names.split():
            assert name not in vars(owner), f"{name} is built"
            setattr(owner, name, refusal(f"{owner.__qualname__}.{name}"))
        return owner

    return add


class StandIn:
    """For a class, a function or a constant."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *_: object, **__: object) -> NoReturn:
        refuse(self.__name__)

    __mro_entries__ = __call__

    def __getitem__(self, _: object) -> StandIn:
        return self

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"{self.__name__}.{name}")


def names(module: str, unbuilt: str | None = None) -> Callable[[str], Any]:
    """A module's `__getattr__`, for these names or for every public one. `import *` gives these too."""
    if unbuilt is not None:
        sys.modules[module].__all__.extend(unbuilt.split())

    def find(name: str) -> StandIn:
        if name.startswith("_") or (unbuilt is not None and name not in unbuilt.split()):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return StandIn(name)

    return find


def modules(package: str, unbuilt: str) -> None:
    for name in unbuilt.split():
        module = ModuleType(f"{package}.{name}")
        vars(module).update(__getattr__=names(module.__name__), __path__=[])
        sys.modules[module.__name__] = module
