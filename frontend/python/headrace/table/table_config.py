from __future__ import annotations

from datetime import timedelta
from typing import Self

from headrace import _unbuilt
from headrace.common.configuration import Configuration, Default

__all__ = ["TableConfig"]


@_unbuilt.methods(
    """get_max_generated_code_length set_max_generated_code_length get_sql_dialect set_sql_dialect
    get_python_executable get_default"""
)
class TableConfig:
    """A table environment's settings. They lie over those of its stream environment."""

    def __init__(self, configuration: Configuration) -> None:
        self._settings = configuration

    def get(self, key: str, default_value: Default) -> str | Default:
        return self._settings.get_string(key, default_value)

    def set(self, key: str, value: str) -> Self:
        self._settings.set_string(key, value)
        return self

    def get_configuration(self) -> Configuration:
        return self._settings

    def add_configuration(self, configuration: Configuration) -> None:
        self._settings.add_all(configuration)

    def to_map(self) -> dict[str, str]:
        return self._settings.to_dict()

    def get_local_timezone(self) -> str:
        return self.get("table.local-time-zone", "default")

    def set_local_timezone(self, timezone_id: str) -> None:
        self.set("table.local-time-zone", timezone_id)

    def get_idle_state_retention(self) -> timedelta:
        return timedelta(milliseconds=self._settings._get_millis("table.exec.state.ttl", 0))

    def set_idle_state_retention(self, duration: timedelta) -> None:
        self.set("table.exec.state.ttl", f"{duration // timedelta(milliseconds=1)} ms")

    def set_python_executable(self, python_exec: str) -> None:
        self.set("python.executable", python_exec)
