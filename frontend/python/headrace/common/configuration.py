from __future__ import annotations

from typing import Self, TypeVar

from headrace import _native, _unbuilt
from headrace.util.exceptions import ValidationException

__all__ = ["Configuration"]

Default = TypeVar("Default")


def option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@_unbuilt.methods("get_bytearray set_bytearray parse_list_value")
class Configuration:
    """Settings under Flink's keys. A value is checked when a job is planned with it."""

    def __init__(self, other: Configuration | None = None) -> None:
        self._native = _native.Configuration()
        if other is not None:
            self.add_all(other)

    @staticmethod
    def _of(native: _native.Configuration) -> Configuration:
        configuration = Configuration()
        configuration._native = native
        return configuration

    def _set(self, key: str, value: object) -> Self:
        self._native.set(key, option_text(value))
        return self

    def set_string(self, key: str, value: str) -> Self:
        return self._set(key, value)

    def set_integer(self, key: str, value: int) -> Self:
        return self._set(key, value)

    def set_boolean(self, key: str, value: bool) -> Self:
        return self._set(key, value)

    def set_float(self, key: str, value: float) -> Self:
        return self._set(key, float(value))

    def get_string(self, key: str, default_value: Default) -> str | Default:
        text = self._native.get(key)
        return default_value if text is None else text

    def get_integer(self, key: str, default_value: int) -> int:
        return int(self.get_string(key, default_value))

    def get_float(self, key: str, default_value: float) -> float:
        return float(self.get_string(key, default_value))

    def get_boolean(self, key: str, default_value: bool) -> bool:
        text = self._native.get(key)
        if text is not None and text.lower() not in ("true", "false"):
            raise ValidationException(_unbuilt.located(f"'{key}' is '{text}'; expected true or false"))
        return default_value if text is None else text.lower() == "true"

    def _get_millis(self, key: str, default_value: int) -> int:
        millis = self._native.get_millis(key)
        return default_value if millis is None else millis

    def contains_key(self, key: str) -> bool:
        return self._native.get(key) is not None

    def remove_config(self, key: str) -> bool:
        return self._native.remove(key)

    def add_all(self, other: Configuration, prefix: str | None = None) -> Self:
        if prefix:
            for key, value in other.to_dict().items():
                self._set(prefix + key, value)
        else:
            self._native.add_all(other._native)
        return self

    def to_dict(self) -> dict[str, str]:
        return self._native.to_dict()

    def key_set(self) -> set[str]:
        return set(self.to_dict())

    def add_all_to_dict(self, target_dict: dict[str, str]) -> None:
        target_dict.update(self.to_dict())

    def __deepcopy__(self, _: object) -> Configuration:
        return Configuration(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Configuration) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(frozenset(self.to_dict().items()))

    def __str__(self) -> str:
        return "{" + ", ".join(f"{key}={value}" for key, value in self.to_dict().items()) + "}"
