from __future__ import annotations

from typing import Self

from headrace.common.configuration import Configuration

__all__ = ["EnvironmentSettings"]

_MODE = "execution.runtime-mode"
_CATALOG = "table.builtin-catalog-name"
_DATABASE = "table.builtin-database-name"


class EnvironmentSettings:
    class Builder:
        def __init__(self) -> None:
            self._settings = Configuration()

        def with_configuration(self, config: Configuration) -> Self:
            self._settings.add_all(config)
            return self

        def in_streaming_mode(self) -> Self:
            return self._with(_MODE, "STREAMING")

        def in_batch_mode(self) -> Self:
            return self._with(_MODE, "BATCH")

        def with_built_in_catalog_name(self, built_in_catalog_name: str) -> Self:
            return self._with(_CATALOG, built_in_catalog_name)

        def with_built_in_database_name(self, built_in_database_name: str) -> Self:
            return self._with(_DATABASE, built_in_database_name)

        def use_blink_planner(self) -> Self:
            return self

        def build(self) -> EnvironmentSettings:
            return EnvironmentSettings(Configuration(self._settings))

        def _with(self, key: str, value: str) -> Self:
            self._settings.set_string(key, value)
            return self

    def __init__(self, configuration: Configuration) -> None:
        self._settings = configuration

    @staticmethod
    def new_instance() -> EnvironmentSettings.Builder:
        return EnvironmentSettings.Builder()

    @staticmethod
    def in_streaming_mode() -> EnvironmentSettings:
        return EnvironmentSettings.Builder().in_streaming_mode().build()

    @staticmethod
    def in_batch_mode() -> EnvironmentSettings:
        return EnvironmentSettings.Builder().in_batch_mode().build()

    def is_streaming_mode(self) -> bool:
        return self._settings.get_string(_MODE, "STREAMING").upper() == "STREAMING"

    def get_built_in_catalog_name(self) -> str:
        return self._settings.get_string(_CATALOG, "default_catalog")

    def get_built_in_database_name(self) -> str:
        return self._settings.get_string(_DATABASE, "default_database")

    def get_configuration(self) -> Configuration:
        return self._settings
