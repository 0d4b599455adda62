"""Tables described as data rather than by CREATE TABLE."""

from __future__ import annotations

from typing import Self

from headrace import _native, _unbuilt
from headrace.common.configuration import option_text
from headrace.table.schema import Schema

__all__ = ["FormatDescriptor", "TableDescriptor"]


class FormatDescriptor:
    class Builder:
        def __init__(self, name: str) -> None:
            self._name = name
            self._options: dict[str, str] = {}

        def option(self, key: str, value: object) -> Self:
            """The key is without the format's name: "field-delimiter"."""
            self._options[key] = option_text(value)
            return self

        def build(self) -> FormatDescriptor:
            return FormatDescriptor(self._name, self._options)

    def __init__(self, name: str, options: dict[str, str]) -> None:
        self._name = name
        self._options = dict(options)

    @staticmethod
    def for_format(format: str) -> FormatDescriptor.Builder:
        return FormatDescriptor.Builder(format)

    def get_format(self) -> str:
        return self._name

    def get_options(self) -> dict[str, str]:
        return dict(self._options)


@_unbuilt.methods("get_comment")
class TableDescriptor:
    class Builder:
        def __init__(self, connector: str) -> None:
            self._native = _native.TableDescriptor(connector)

        def schema(self, schema: Schema) -> Self:
            self._native.schema = schema._native
            return self

        def option(self, key: str, value: object) -> Self:
            self._native.option(key, option_text(value))
            return self

        def format(self, format: FormatDescriptor | str, format_option: str | None = None) -> Self:
            """`format_option` may be "key.format" or "value.format"."""
            described = FormatDescriptor(format, {}) if isinstance(format, str) else format
            self._native.format(described.get_format(), described.get_options(), format_option or "format")
            return self

        def partitioned_by(self, *partition_keys: str) -> Self:
            self._native.partition_keys = [*self._native.partition_keys, *partition_keys]
            return self

        def comment(self, comment: str) -> Self:
            return self

        def build(self) -> TableDescriptor:
            return TableDescriptor(self._native.build())

    def __init__(self, native: _native.TableDescriptor) -> None:
        self._native = native

    @staticmethod
    def for_connector(connector: str) -> TableDescriptor.Builder:
        return TableDescriptor.Builder(connector)

    def get_options(self) -> dict[str, str]:
        return self._native.options

    def get_partition_keys(self) -> list[str]:
        return self._native.partition_keys

    def get_schema(self) -> Schema | None:
        schema = self._native.schema
        return None if schema is None else Schema(schema)
